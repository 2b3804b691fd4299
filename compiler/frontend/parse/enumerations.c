/* Enumerations (C99 6.7.2.2). C99 has only int. As in GNU C, larger values get a wider type. */
#include "compiler/frontend/parse/parser.h"

struct range {
    int64_t least;     /* at most 0 */
    uint64_t greatest; /* at least 0 */
};

static void extend_range(struct range *range, const struct symbol *enumerator) {
    int64_t value = (int64_t)enumerator->bits;
    if (!is_signed(enumerator->type) || value >= 0)
        range->greatest = larger_of(range->greatest, enumerator->bits);
    else if (value < range->least)
        range->least = value;
}

static bool holds_range(const struct type *type, struct range range) {
    uint64_t greatest = UINT64_MAX >> (64 - 8 * size_of_type(type) + is_signed(type));
    return range.greatest <= greatest && range.least >= (is_signed(type) ? ~(int64_t)greatest : 0);
}

/* Until the closing brace, a value beyond int keeps the type that it was given. */
static struct symbol *parse_enumerator(struct parser *parser, const struct symbol *previous) {
    struct checker *checker = &parser->checker;
    const struct token *name = expect_token(parser, TOKEN_IDENTIFIER);
    parse_attributes(parser, &(struct attributes){0});
    const struct type *type = previous ? previous->type : scalar_of(ELEMENT_INT);
    uint64_t bits = previous ? previous->bits + 1 : 0;
    if (accept_token(parser, TOKEN_ASSIGN)) {
        struct expression *expression = parse_assignment(parser);
        bits = (uint64_t)require_integer(checker, expression);
        type = scalar_of(expression->type->element);
    } else if (previous && previous->bits == UINT64_MAX >> is_signed(type) &&
               !is_from_format_1(parser)) {
        fail(checker->diagnostics, name->at, "the value of '%s' is too large", name->name->text);
    }
    struct symbol *symbol = declare_symbol(parser, SYMBOL_ENUMERATOR, name->name, name->at);
    symbol->type = type;
    symbol->bits = bits;
    struct range range = {0};
    extend_range(&range, symbol);
    if (holds_range(scalar_of(ELEMENT_INT), range))
        symbol->type = scalar_of(ELEMENT_INT);
    else if (!holds_range(type, range))
        symbol->type = scalar_of(is_signed(type) ? ELEMENT_LONG : ELEMENT_ULONG);
    return symbol;
}

/* The narrowest that will do: from int up, or from char up if the enumeration is packed. Void if
 * none will. */
static enum element_kind choose_element(struct range range, bool is_packed) {
    if (!is_packed && holds_range(scalar_of(ELEMENT_INT), range))
        return ELEMENT_INT;
    for (enum element_kind element = is_packed ? ELEMENT_CHAR : ELEMENT_INT;
         element <= ELEMENT_ULONG; element++) {
        const struct type *type = scalar_of(element);
        if (is_signed(type) == (range.least < 0) && holds_range(type, range))
            return element;
    }
    return ELEMENT_VOID;
}

/* Where no type holds all the values, the enumerators can still be used. */
static const struct type *usable_type(struct parser *parser, const struct symbol *tag,
                                      struct location at) {
    if (is_void(tag->type) && !peek(parser, TOKEN_SEMICOLON))
        fail(parser->checker.diagnostics, at, "no integer type holds all the enumeration's values");
    return tag->type;
}

/* As in `enum e : uchar`. NULL if there is none. */
static const struct type *parse_fixed_type(struct parser *parser) {
    if (!peek(parser, TOKEN_COLON) || !starts_type(parser, parser->token + 1))
        return NULL;
    struct location at = parser->token++->at;
    const struct type *type = parse_specifiers(parser).type;
    if (!is_scalar_integer(type) || type->element == ELEMENT_BOOL ||
        !peek(parser, TOKEN_OPEN_BRACE))
        fail(parser->checker.diagnostics, at, "expected an integer type, and then the enumerators");
    return scalar_of(type->element);
}

const struct type *parse_enumeration(struct parser *parser) {
    struct checker *checker = &parser->checker;
    struct location at = parser->token->at;
    struct symbol *tag = parse_tag(parser);
    const struct type *fixed = parse_fixed_type(parser);
    if (!accept_token(parser, TOKEN_OPEN_BRACE)) {
        tag->is_used |= !peek(parser, TOKEN_SEMICOLON);
        return usable_type(parser, tag, at);
    }
    struct symbol **wide = NULL, *enumerator = NULL;
    size_t wide_count = 0;
    struct range range = {0};
    do {
        enumerator = parse_enumerator(parser, enumerator);
        extend_range(&range, enumerator);
        if (fixed || enumerator->type->element != ELEMENT_INT)
            ARENA_PUSH(checker->compilation->scratch, wide, wide_count, enumerator);
    } while (accept_token(parser, TOKEN_COMMA) && !peek(parser, TOKEN_CLOSE_BRACE));
    expect_token(parser, TOKEN_CLOSE_BRACE);
    parse_tag_attributes(parser, tag->attributes);

    struct type *type = copy_type(checker->arena, tag->type);
    if (fixed && !holds_range(fixed, range))
        fail(checker->diagnostics, at, "'%s' does not hold all the enumeration's values",
             show_type(checker, fixed));
    type->element = fixed ? fixed->element : choose_element(range, tag->attributes->is_packed);
    if (is_void(type) && is_from_format_1(parser))
        type->element = ELEMENT_ULONG;
    type->is_unsigned_enum = !fixed && range.least == 0;
    type->alignment = tag->attributes->alignment;
    /* Earlier uses have taken it for an int. */
    if (tag->is_used && !is_from_format_1(parser) &&
        (type->element != tag->type->element ||
         alignment_of_type(type) != alignment_of_type(tag->type)))
        fail(checker->diagnostics, at, "'%s' is not a plain int, so define it before its first use",
             show_type(checker, type));
    for (size_t i = 0; i < wide_count && !is_void(type); i++)
        wide[i]->type = scalar_of(type->element);
    tag->type = type;
    return usable_type(parser, tag, at);
}
