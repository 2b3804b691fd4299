/* Tags, structs and unions (C99 6.7.2.1, 6.7.2.3), and the layout of members. */
#include "compiler/frontend/parse/parser.h"

/* A record whose members are being read. Attributes after its braces still affect the layout. */
struct record_builder {
    struct record *record;
    struct attributes *member_attributes;
    size_t count;
    struct record_layout layout;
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

static struct symbol *parse_tag_name(struct parser *parser, enum token_kind keyword) {
    if (peek(parser, TOKEN_OPEN_BRACE) || (keyword == TOKEN_ENUM && peek(parser, TOKEN_COLON))) {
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

struct symbol *parse_tag(struct parser *parser) {
    enum token_kind keyword = parser->token++->kind;
    struct attributes given = {0};
    parse_tag_attributes(parser, &given);
    struct symbol *symbol = parse_tag_name(parser, keyword);
    if (!symbol->attributes)
        symbol->attributes = ARENA_NEW(parser->checker.compilation->scratch, struct attributes);
    symbol->attributes->alignment = larger_of(symbol->attributes->alignment, given.alignment);
    symbol->attributes->is_packed |= given.is_packed;
    symbol->attributes->is_ms_struct |= given.is_ms_struct;
    return symbol;
}

static void add_member(struct parser *parser, struct record_builder *builder,
                       const struct declarator *declarator) {
    struct checker *checker = &parser->checker;
    struct record *record = builder->record;
    const struct type *type = declarator->type;
    struct member member = {.name = declarator->name ? declarator->name->text : NULL,
                            .type = type,
                            .at = declarator->at};
    if (peek(parser, TOKEN_COLON))
        fail(checker->diagnostics, parser->token->at, "OpenCL C does not have bit-fields");
    if (record->member_count && record->members[record->member_count - 1].type->is_unsized)
        fail(checker->diagnostics, member.at, "a flexible array must be the last member");
    if ((!is_complete(type) && !type->is_unsized) || is_opaque(innermost_type(type)) ||
        type->qualifiers.space)
        fail(checker->diagnostics, member.at, "a member cannot have the type '%s'",
             show_type(checker, type));
    if (member.name && find_member(record, member.name))
        fail(checker->diagnostics, member.at, "two members are named '%s'", member.name);
    ARENA_PUSH(checker->arena, record->members, record->member_count, member);
    ARENA_PUSH(checker->compilation->scratch, builder->member_attributes, builder->count,
               declarator->attributes);
    check_limit(checker->diagnostics, member.at, LIMIT_MEMBERS, record->member_count);
}

static void parse_member_declaration(struct parser *parser, struct record_builder *builder) {
    struct location at = parser->token->at;
    struct specifiers specifiers = parse_specifiers(parser);
    const struct type *type = specifiers.type;
    if (specifiers.storage)
        fail(parser->checker.diagnostics, at, "a member cannot have a storage class");
    if (accept_token(parser, TOKEN_SEMICOLON)) {
        if (type->record && !type->record->tag && !type->alias)
            add_member(parser, builder,
                       &(struct declarator){NULL, at, type, specifiers.attributes});
        return;
    }
    do {
        struct declarator declarator = parse_declarator(parser, &specifiers);
        if (!declarator.name && !peek(parser, TOKEN_COLON))
            fail_expected(parser, "the name of a member");
        add_member(parser, builder, &declarator);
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

/* `aligned` on a member overrides `packed`, and #pragma pack overrides both. */
static uint64_t member_alignment(const struct record_builder *builder, size_t index,
                                 const struct attributes *attributes) {
    const struct type *type = builder->record->members[index].type, *inner = innermost_type(type);
    const struct attributes *own = &builder->member_attributes[index];
    uint64_t alignment = alignment_of_type(type);
    /* Without bit-fields, all that ms_struct does is undo a typedef that lowers an alignment. */
    if ((attributes->is_ms_struct || builder->layout.is_ms_struct) && inner->kind == TYPE_BASIC &&
        !is_vector(inner))
        alignment = larger_of(alignment, size_of_type(inner));
    alignment = larger_of(attributes->is_packed || own->is_packed ? 1 : alignment, own->alignment);
    return builder->layout.packing ? smaller_of(alignment, builder->layout.packing) : alignment;
}

static void lay_out(const struct record_builder *builder, const struct attributes *attributes) {
    struct record *record = builder->record;
    record->alignment = larger_of(attributes->alignment, 1);
    for (size_t i = 0; i < builder->count; i++) {
        struct member *member = &record->members[i];
        member->alignment = member_alignment(builder, i, attributes);
        member->offset = record->is_union ? 0 : round_up(record->size, member->alignment);
        record->size = larger_of(record->size, member->offset + size_of_type(member->type));
        record->alignment = larger_of(record->alignment, member->alignment);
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
    const struct symbol *tag = parse_tag(parser);
    const struct type *type = tag->type;
    struct record_builder builder = {.record = type->record, .layout = parser->token->layout};
    if (!type->record || !accept_token(parser, TOKEN_OPEN_BRACE))
        return type;
    struct attributes attributes = *tag->attributes;
    if (builder.record->has_definition)
        fail(checker->diagnostics, at, "'%s' is already defined", show_type(checker, type));
    builder.record->has_definition = true;
    while (!accept_token(parser, TOKEN_CLOSE_BRACE))
        if (!accept_token(parser, TOKEN_SEMICOLON) && !accept_static_assertion(parser))
            parse_member_declaration(parser, &builder);
    parse_tag_attributes(parser, &attributes);
    lay_out(&builder, &attributes);
    check_limit(checker->diagnostics, at, LIMIT_TYPE_SIZE, builder.record->size);
    check_limit(checker->diagnostics, at, LIMIT_NESTING, builder.record->depth);
    return type;
}
