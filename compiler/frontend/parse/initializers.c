/* Initialisers (C99 6.7.8), flattened into values at offsets. */
#include "compiler/frontend/parse/parser.h"

struct reader {
    struct parser *parser;
    struct initializer result;
    struct expression *pending; /* read, but not yet matched with an object */
    bool has_designators;
    uint64_t extent;
};

/* An object, or part of one, that is being initialised. */
struct target {
    const struct type *type;
    uint64_t offset;
};

static uint64_t read_object(struct reader *reader, struct target target);

static void add_part(struct reader *reader, struct target target, struct expression *value) {
    struct checker *checker = &reader->parser->checker;
    ARENA_PUSH(checker->arena, reader->result.parts, reader->result.count,
               ((struct initial_part){target.offset, target.type, value}));
    check_limit(checker->diagnostics, reader->parser->token->at, LIMIT_TOKENS,
                reader->result.count);
    reader->extent = larger_of(reader->extent, target.offset + size_of_type(target.type));
}

/* A compound literal is replaced by its own parts, so that it can stand in a constant initialiser.
 */
static void add_value(struct reader *reader, struct target target, struct expression *value) {
    bool is_literal = value->kind == EXPRESSION_VARIABLE || value->kind == EXPRESSION_LITERAL;
    if (!is_literal || !value->variable->is_literal || !is_aggregate(target.type) ||
        !types_equal(value->type, target.type)) {
        add_part(reader, target, check_conversion(&reader->parser->checker, value, target.type));
        return;
    }
    const struct initializer *literal = &value->variable->initializer;
    if (literal->has_gaps)
        add_part(reader, target, NULL);
    for (size_t i = 0; i < literal->count; i++) {
        const struct initial_part *part = &literal->parts[i];
        add_part(reader, (struct target){part->type, target.offset + part->offset}, part->value);
    }
}

static uint64_t child_count(const struct type *type) {
    if (type->record)
        return type->record->member_count;
    /* So that no offset wraps. */
    return type->is_unsized ? (1ULL << 48) / larger_of(size_of_type(type->target), 1) : type->count;
}

static struct target child_of(struct target target, uint64_t index) {
    const struct type *type = target.type;
    if (!type->record)
        return (struct target){type->target, target.offset + index * size_of_type(type->target)};
    const struct member *member = &type->record->members[index];
    return (struct target){member->type, target.offset + member->offset};
}

static bool is_designator(const struct token *token) {
    return token->kind == TOKEN_DOT || token->kind == TOKEN_OPEN_BRACKET ||
           (token->kind == TOKEN_IDENTIFIER && token[1].kind == TOKEN_COLON); /* GNU's old form */
}

/* A name in an unnamed member gives that member, and is left to be read again inside it. GNU's
 * [first ... last] sets `*more` to how many elements follow the first. */
static uint64_t read_designator(struct reader *reader, const struct type *type, uint64_t *more) {
    struct parser *parser = reader->parser;
    const struct token *start = parser->token++;
    reader->has_designators = reader->result.has_gaps = true;
    if (start->kind == TOKEN_OPEN_BRACKET && type->kind == TYPE_ARRAY) {
        uint64_t index = (uint64_t)parse_integer_constant(parser);
        uint64_t last =
            accept_token(parser, TOKEN_ELLIPSIS) ? (uint64_t)parse_integer_constant(parser) : index;
        expect_token(parser, TOKEN_CLOSE_BRACKET);
        *more = last - index;
        if (index <= last && last < child_count(type))
            return index;
    } else if (start->kind != TOKEN_OPEN_BRACKET && type->record) {
        const struct token *name =
            start->kind == TOKEN_DOT ? expect_token(parser, TOKEN_IDENTIFIER) : start;
        const struct member *member = find_member(type->record, name->name->text);
        if (member && !member->name)
            parser->token = start;
        if (member)
            return (uint64_t)(member - type->record->members);
    }
    fail(parser->checker.diagnostics, start->at, "'%s' has no such element or member",
         show_type(&parser->checker, type));
}

/* Moves past a comma if another item for this level follows. */
static bool continues(struct parser *parser, bool owns_braces, bool has_room) {
    if (!peek(parser, TOKEN_COMMA) || parser->token[1].kind == TOKEN_CLOSE_BRACE)
        return false;
    if (!owns_braces && (!has_room || is_designator(parser->token + 1)))
        return false;
    parser->token++;
    return true;
}

static uint64_t read_children(struct reader *reader, struct target target, bool owns_braces);

static void read_designated(struct reader *reader, struct target child) {
    struct parser *parser = reader->parser;
    if (is_designator(parser->token) && is_aggregate(child.type)) {
        read_children(reader, child, false);
        return;
    }
    if (parser->token[-1].kind == TOKEN_CLOSE_BRACKET)
        accept_token(parser, TOKEN_ASSIGN);
    else if (!accept_token(parser, TOKEN_COLON))
        expect_token(parser, TOKEN_ASSIGN);
    read_object(reader, child);
}

/* Gives `count` more elements the parts from `first` on, whose values are evaluated only once. */
static void repeat_parts(struct reader *reader, size_t first, uint64_t count, uint64_t stride) {
    struct checker *checker = &reader->parser->checker;
    size_t end = reader->result.count;
    for (uint64_t copy = 1; copy <= count && first < end; copy++) {
        for (size_t i = first; i < end; i++) {
            struct initial_part *original = &reader->result.parts[i];
            struct initial_part part = original[(copy - 1) * (end - first)];
            if (copy == 1 && part.value)
                part.value = save_value(checker, &original->value);
            add_part(reader, (struct target){part.type, part.offset + stride}, part.value);
        }
    }
    if (checker->function)
        checker->function->footprint.operations += reader->result.count - end;
}

/* Returns the index of the last child that it gives a value. */
static uint64_t read_designation(struct reader *reader, struct target target) {
    uint64_t more = 0, index = read_designator(reader, target.type, &more);
    size_t first_part = reader->result.count;
    struct target child = child_of(target, index);
    read_designated(reader, child);
    repeat_parts(reader, first_part, more, size_of_type(child.type));
    return index + more;
}

static void skip_spare_values(struct reader *reader, const struct type *type) {
    struct parser *parser = reader->parser;
    warn(parser->checker.diagnostics, parser->token->at,
         "too many values for '%s'; the rest are dropped", show_type(&parser->checker, type));
    do
        skip_item(parser);
    while (peek(parser, TOKEN_COMMA) && !is_designator(parser->token + 1) &&
           accept_token(parser, TOKEN_COMMA));
}

/* Reads at least one item. Returns one more than the highest index given a value. */
static uint64_t read_children(struct reader *reader, struct target target, bool owns_braces) {
    struct parser *parser = reader->parser;
    const struct type *type = target.type;
    bool is_union = type->record && type->record->is_union;
    uint64_t index = 0, end = 0, count = child_count(type);
    enter_nesting(parser);
    do {
        if (!reader->pending && is_designator(parser->token)) {
            index = read_designation(reader, target);
        } else if (index < count) {
            read_object(reader, child_of(target, index));
        } else if (owns_braces) {
            skip_spare_values(reader, type);
        } else {
            fail(parser->checker.diagnostics, parser->token->at, "'%s' has room for no value",
                 show_type(&parser->checker, type));
        }
        end = larger_of(end, ++index);
        if (is_union)
            index = count;
    } while (continues(parser, owns_braces, index < count));
    leave_nesting(parser);
    reader->result.has_gaps |= is_union || (end < count && !type->is_unsized);
    return end;
}

static bool takes_string(const struct type *type) {
    return type->kind == TYPE_ARRAY && !is_vector(type->target) &&
           (type->target->element == ELEMENT_CHAR || type->target->element == ELEMENT_UCHAR);
}

/* A string that is the whole item, and not the start of an expression such as "abc"[1]. */
static bool is_lone_string(const struct token *token) {
    const struct token *end = token;
    while (end->kind == TOKEN_STRING)
        end++;
    return end != token && (end->kind == TOKEN_COMMA || end->kind == TOKEN_CLOSE_BRACE ||
                            end->kind == TOKEN_SEMICOLON);
}

static uint64_t read_characters(struct reader *reader, struct target target) {
    struct checker *checker = &reader->parser->checker;
    struct location at = reader->parser->token->at;
    struct text string = parse_strings(reader->parser);
    uint64_t room = child_count(target.type), count = smaller_of(string.length + 1, room);
    if (string.length > room)
        warn(checker->diagnostics, at, "the string is too long for '%s'",
             show_type(checker, target.type));
    const struct type *character = scalar_of(target.type->target->element);
    for (uint64_t i = 0; i < count; i++) {
        int value = is_signed(character) ? (int8_t)string.data[i] : (uint8_t)string.data[i];
        add_part(reader, child_of(target, i),
                 new_constant(checker, character, (uint32_t)value, at));
    }
    reader->result.has_gaps |= count < room && !target.type->is_unsized;
    return count;
}

static void read_components(struct reader *reader, struct target target) {
    struct parser *parser = reader->parser;
    struct checker *checker = &parser->checker;
    struct location at = parser->token->at;
    struct expression **parts = NULL;
    size_t count = 0;
    if (!peek(parser, TOKEN_CLOSE_BRACE)) {
        do
            ARENA_PUSH(checker->arena, parts, count, parse_assignment(parser));
        while (continues(parser, true, true));
    }
    add_part(reader, target, check_vector(checker, target.type, parts, count, true, at));
}

static uint64_t read_braces(struct reader *reader, struct target target) {
    struct parser *parser = reader->parser;
    const struct type *type = target.type;
    struct location at = expect_token(parser, TOKEN_OPEN_BRACE)->at;
    uint64_t end = 0;
    enter_nesting(parser);
    /* Braces replace all that earlier designators may have given. */
    if (reader->has_designators && is_aggregate(type))
        add_part(reader, target, NULL);
    if (is_vector(type))
        read_components(reader, target);
    else if (peek(parser, TOKEN_CLOSE_BRACE) && is_aggregate(type))
        reader->result.has_gaps = true;
    else if (peek(parser, TOKEN_CLOSE_BRACE))
        add_value(reader, target, new_constant(&parser->checker, scalar_of(ELEMENT_INT), 0, at));
    else if (!is_aggregate(type) || (takes_string(type) && is_lone_string(parser->token)))
        end = read_object(reader, target);
    else
        end = read_children(reader, target, true);
    leave_nesting(parser);
    if (accept_token(parser, TOKEN_COMMA) && !peek(parser, TOKEN_CLOSE_BRACE))
        skip_spare_values(reader, type);
    expect_token(parser, TOKEN_CLOSE_BRACE);
    return end;
}

/* For an array, returns one more than the highest index given a value. */
static uint64_t read_object(struct reader *reader, struct target target) {
    struct parser *parser = reader->parser;
    const struct type *type = target.type;
    if (!reader->pending) {
        if (peek(parser, TOKEN_OPEN_BRACE))
            return read_braces(reader, target);
        if (is_lone_string(parser->token) && is_aggregate(type))
            return takes_string(type) ? read_characters(reader, target)
                                      : read_children(reader, target, false);
        reader->pending = parse_assignment(parser);
    }
    struct expression *value = reader->pending;
    if (type->kind == TYPE_ARRAY || (type->record && !types_equal(value->type, type)))
        return read_children(reader, target, false);
    reader->pending = NULL;
    add_value(reader, target, value);
    return 0;
}

void parse_initializer(struct parser *parser, struct variable *variable, struct expression *value) {
    struct reader reader = {.parser = parser};
    struct target whole = {variable->type, 0};
    uint64_t end = 0;
    if (value)
        add_value(&reader, whole, value);
    else if (peek(parser, TOKEN_OPEN_BRACE) ||
             (takes_string(whole.type) && is_lone_string(parser->token)))
        end = read_object(&reader, whole);
    else if (whole.type->kind == TYPE_ARRAY)
        fail_expected(parser, "'{'");
    else
        add_value(&reader, whole, parse_assignment(parser));
    if (whole.type->is_unsized)
        variable->type = checked_array_type(parser, whole.type->target, end, variable->at);
    if (reader.extent > size_of_type(variable->type) && variable->space != SPACE_CONSTANT)
        fail(parser->checker.diagnostics, variable->at,
             "only in constant memory can a flexible array have an initialiser");
    variable->extent = reader.extent;
    variable->initializer = reader.result;
    evaluate_initializer(&parser->checker, variable);
}
