/* Structs, unions and enumerations (C99 6.7.2.1 to 6.7.2.3), and the layout of members. */
#include "compiler/frontend/parse/parser.h"

/* A record whose members are being read. Attributes after its braces still affect the layout. */
struct draft {
    struct record *record;
    struct attributes *member_attributes;
    size_t count;
};

static const struct type *new_tagged_type(struct parser *parser, enum token_kind keyword,
                                          const char *tag) {
    struct arena *arena = parser->checker.arena;
    if (keyword == TOKEN_ENUM) {
        struct type *type = copy_type(arena, scalar_of(ELEMENT_INT));
        type->alias = tag ? arena_format(arena, "enum %s", tag) : NULL;
        return type;
    }
    struct record *record = ARENA_NEW(arena, struct record);
    record->tag = tag;
    record->is_union = keyword == TOKEN_UNION;
    return copy_type(
        arena, &(struct type){
                   .kind = TYPE_RECORD, .element = ELEMENT_OTHER, .width = 1, .record = record});
}

static enum token_kind keyword_of(const struct type *type) {
    if (!type->record)
        return TOKEN_ENUM;
    return type->record->is_union ? TOKEN_UNION : TOKEN_STRUCT;
}

/* Reads up to the braces, if there are any. */
static struct symbol *parse_tag(struct parser *parser, struct attributes *attributes) {
    enum token_kind keyword = parser->token++->kind;
    parse_attributes(parser, attributes);
    if (peek(parser, TOKEN_OPEN_BRACE)) {
        struct symbol *unnamed = ARENA_NEW(parser->checker.compilation->scratch, struct symbol);
        unnamed->type = new_tagged_type(parser, keyword, NULL);
        return unnamed;
    }
    const struct token *tag = expect_token(parser, TOKEN_IDENTIFIER);
    struct symbol *symbol = tag->name->tag;
    bool declares = peek(parser, TOKEN_OPEN_BRACE) || peek(parser, TOKEN_SEMICOLON);
    if (!symbol || (declares && !is_in_this_scope(parser, symbol))) {
        symbol = declare_symbol(parser, SYMBOL_TAG, tag->name, tag->at);
        symbol->type = new_tagged_type(parser, keyword, tag->name->text);
    }
    if (keyword_of(symbol->type) != keyword)
        fail(parser->checker.diagnostics, tag->at, "'%s' is the tag of another kind of type",
             tag->name->text);
    return symbol;
}

static void add_member(struct parser *parser, struct draft *draft,
                       const struct declarator *declarator) {
    struct checker *checker = &parser->checker;
    struct record *record = draft->record;
    const struct type *type = declarator->type;
    struct member member = {declarator->name ? declarator->name->text : NULL, type, declarator->at,
                            0};
    if (peek(parser, TOKEN_COLON))
        fail(checker->diagnostics, parser->token->at, "OpenCL C does not have bit-fields");
    if (type->is_unsized)
        fail(checker->diagnostics, member.at, "OpenCL C does not have flexible array members");
    if (!is_complete(type) || is_opaque(innermost_type(type)) || type->qualifiers.space)
        fail(checker->diagnostics, member.at, "a member cannot have the type '%s'",
             show_type(checker, type));
    if (member.name && find_member(record, member.name))
        fail(checker->diagnostics, member.at, "two members are named '%s'", member.name);
    ARENA_PUSH(checker->arena, record->members, record->member_count, member);
    ARENA_PUSH(checker->compilation->scratch, draft->member_attributes, draft->count,
               declarator->attributes);
    check_limit(checker->diagnostics, member.at, LIMIT_MEMBERS, record->member_count);
}

static void parse_member_declaration(struct parser *parser, struct draft *draft) {
    struct location at = parser->token->at;
    struct specifiers specifiers = parse_specifiers(parser);
    const struct type *type = specifiers.type;
    if (specifiers.storage)
        fail(parser->checker.diagnostics, at, "a member cannot have a storage class");
    if (accept_token(parser, TOKEN_SEMICOLON)) {
        if (type->record && !type->record->tag && !type->alias)
            add_member(parser, draft, &(struct declarator){NULL, at, type, specifiers.attributes});
        return;
    }
    do {
        struct declarator declarator = parse_declarator(parser, &specifiers);
        if (!declarator.name && !peek(parser, TOKEN_COLON))
            fail_expected(parser, "the name of a member");
        add_member(parser, draft, &declarator);
    } while (accept_token(parser, TOKEN_COMMA));
    if (!peek(parser, TOKEN_CLOSE_BRACE))
        expect_token(parser, TOKEN_SEMICOLON);
}

static void summarise_member(struct record *record, const struct type *type) {
    const struct record *inner = innermost_type(type)->record;
    record->has_const_member |= type->qualifiers.is_const || (inner && inner->has_const_member);
    record->depends_on_device |= depends_on_device(type);
    record->depth = (unsigned)larger_of(record->depth, type_depth(type) + 1);
    record->scalar_count += scalar_count(type);
}

static void lay_out(const struct draft *draft, const struct attributes *attributes) {
    struct record *record = draft->record;
    record->alignment = larger_of(attributes->alignment, 1);
    for (size_t i = 0; i < draft->count; i++) {
        struct member *member = &record->members[i];
        const struct attributes *own = &draft->member_attributes[i];
        bool is_packed = attributes->is_packed || own->is_packed;
        uint64_t alignment =
            larger_of(is_packed ? 1 : alignment_of_type(member->type), own->alignment);
        member->offset = record->is_union ? 0 : round_up(record->size, alignment);
        record->size = larger_of(record->size, member->offset + size_of_type(member->type));
        record->alignment = larger_of(record->alignment, alignment);
        summarise_member(record, member->type);
    }
    record->size = round_up(record->size, record->alignment);
    /* A union is copied in words. */
    if (record->is_union)
        record->scalar_count = record->size / smaller_of(record->alignment, sizeof(uint32_t));
    record->is_complete = true;
}

const struct type *parse_record(struct parser *parser) {
    struct checker *checker = &parser->checker;
    struct location at = parser->token->at;
    struct attributes attributes = {0};
    const struct type *type = parse_tag(parser, &attributes)->type;
    if (!type->record || !accept_token(parser, TOKEN_OPEN_BRACE))
        return type;
    struct draft draft = {.record = type->record};
    if (draft.record->has_definition)
        fail(checker->diagnostics, at, "'%s' is already defined", show_type(checker, type));
    draft.record->has_definition = true;
    while (!accept_token(parser, TOKEN_CLOSE_BRACE))
        if (!accept_token(parser, TOKEN_SEMICOLON) && !accept_static_assertion(parser))
            parse_member_declaration(parser, &draft);
    parse_attributes(parser, &attributes);
    lay_out(&draft, &attributes);
    check_limit(checker->diagnostics, at, LIMIT_TYPE_SIZE, draft.record->size);
    check_limit(checker->diagnostics, at, LIMIT_NESTING, draft.record->depth);
    return type;
}

/* C99 has only int. As in GNU C, a value that needs a wider type gets one. */
static enum element_kind enumerator_element(int64_t value, bool is_huge) {
    if (is_huge)
        return ELEMENT_ULONG;
    if (value < INT32_MIN || value > UINT32_MAX)
        return ELEMENT_LONG;
    return value > INT32_MAX ? ELEMENT_UINT : ELEMENT_INT;
}

static const struct symbol *parse_enumerator(struct parser *parser, const struct symbol *previous) {
    struct checker *checker = &parser->checker;
    const struct token *name = expect_token(parser, TOKEN_IDENTIFIER);
    parse_attributes(parser, &(struct attributes){0});
    int64_t value = previous ? (int64_t)(previous->bits + 1) : 0;
    bool is_unsigned = previous && !is_signed(previous->type);
    if (accept_token(parser, TOKEN_ASSIGN)) {
        struct expression *expression = parse_assignment(parser);
        value = require_integer(checker, expression);
        is_unsigned = !is_signed(expression->type);
    }
    enum element_kind element = enumerator_element(value, is_unsigned && value < 0);
    struct symbol *symbol = declare_symbol(parser, SYMBOL_ENUMERATOR, name->name, name->at);
    symbol->type = scalar_of(element == ELEMENT_LONG && is_unsigned ? ELEMENT_ULONG : element);
    symbol->bits = (uint64_t)value;
    return symbol;
}

const struct type *parse_enumeration(struct parser *parser) {
    struct attributes ignored = {0};
    struct symbol *tag = parse_tag(parser, &ignored);
    if (!accept_token(parser, TOKEN_OPEN_BRACE))
        return tag->type;
    struct type *type = copy_type(parser->checker.arena, tag->type);
    const struct symbol *enumerator = NULL;
    do {
        enumerator = parse_enumerator(parser, enumerator);
        type->element = larger_of(type->element, enumerator->type->element);
    } while (accept_token(parser, TOKEN_COMMA) && !peek(parser, TOKEN_CLOSE_BRACE));
    expect_token(parser, TOKEN_CLOSE_BRACE);
    parse_attributes(parser, &ignored);
    return tag->type = type;
}
