/* Declaration specifiers (C99 6.7.1 to 6.7.4), with address spaces and image access. */
#include "compiler/frontend/parse/parser.h"

/* The words that make up a type, as they are met. */
struct type_words {
    const struct type *type;
    enum token_kind sign; /* TOKEN_END if none is given */
    unsigned chars, shorts, ints, longs;
};

const struct type *named_type(struct parser *parser, struct name *name) {
    if (name->symbol)
        return name->symbol->kind == SYMBOL_TYPE ? name->symbol->type : NULL;
    if (!name->is_type_known) {
        name->builtin_type = find_builtin_type(name->text, parser->checker.scope);
        name->is_type_known = true;
    }
    return name->builtin_type;
}

bool starts_type(struct parser *parser, const struct token *token) {
    if (token->kind == TOKEN_IDENTIFIER)
        return named_type(parser, token->name) != NULL;
    return token->kind >= TOKEN_ATTRIBUTE;
}

static void require_2_0(struct parser *parser, const char *what) {
    if (!is_2_0_or_later(parser) && !parser->checker.scope.in_library)
        fail(parser->checker.diagnostics, parser->token->at, "%s needs -cl-std=CL2.0 or CL3.0",
             what);
}

void set_space(struct parser *parser, struct qualifiers *qualifiers, enum address_space space) {
    if (qualifiers->space && qualifiers->space != space)
        fail(parser->checker.diagnostics, parser->token->at, "more than one address space");
    if (space == SPACE_GENERIC)
        require_2_0(parser, "the generic address space");
    qualifiers->space = space;
    qualifiers->is_private = space == SPACE_PRIVATE;
}

static void set_access(struct parser *parser, struct qualifiers *qualifiers,
                       enum image_access access) {
    if (qualifiers->access && qualifiers->access != access)
        fail(parser->checker.diagnostics, parser->token->at, "more than one access qualifier");
    if (access == ACCESS_READ_WRITE)
        require_2_0(parser, "a read_write image");
    qualifiers->access = access;
}

bool accept_qualifier(struct parser *parser, struct qualifiers *qualifiers) {
    switch (parser->token->kind) {
    case TOKEN_CONST: qualifiers->is_const = true; break;
    case TOKEN_VOLATILE: qualifiers->is_volatile = true; break;
    case TOKEN_RESTRICT: qualifiers->is_restrict = true; break;
    case TOKEN_PRIVATE: set_space(parser, qualifiers, SPACE_PRIVATE); break;
    case TOKEN_GLOBAL: set_space(parser, qualifiers, SPACE_GLOBAL); break;
    case TOKEN_CONSTANT: set_space(parser, qualifiers, SPACE_CONSTANT); break;
    case TOKEN_LOCAL: set_space(parser, qualifiers, SPACE_LOCAL); break;
    case TOKEN_GENERIC: set_space(parser, qualifiers, SPACE_GENERIC); break;
    case TOKEN_READ_ONLY: set_access(parser, qualifiers, ACCESS_READ_ONLY); break;
    case TOKEN_WRITE_ONLY: set_access(parser, qualifiers, ACCESS_WRITE_ONLY); break;
    case TOKEN_READ_WRITE: set_access(parser, qualifiers, ACCESS_READ_WRITE); break;
    default: return false;
    }
    parser->token++;
    return true;
}

static bool accept_storage(struct parser *parser, struct specifiers *specifiers) {
    switch (parser->token->kind) {
    case TOKEN_INLINE: specifiers->is_inline = true; break;
    case TOKEN_KERNEL: specifiers->is_kernel = true; break;
    case TOKEN_AUTO:
    case TOKEN_REGISTER:
        fail(parser->checker.diagnostics, parser->token->at, "OpenCL C does not have '%s'",
             token_text(parser->token));
    case TOKEN_TYPEDEF:
    case TOKEN_EXTERN:
    case TOKEN_STATIC:
        if (specifiers->storage && specifiers->storage != parser->token->kind)
            fail(parser->checker.diagnostics, parser->token->at, "more than one storage class");
        specifiers->storage = parser->token->kind;
        break;
    default: return false;
    }
    parser->token++;
    return true;
}

static bool has_integer_words(const struct type_words *words) {
    return words->sign || words->chars || words->shorts || words->ints || words->longs;
}

static bool accept_integer_word(struct parser *parser, struct type_words *words) {
    switch (parser->token->kind) {
    case TOKEN_CHAR: words->chars++; break;
    case TOKEN_SHORT: words->shorts++; break;
    case TOKEN_INT: words->ints++; break;
    case TOKEN_LONG: words->longs++; break;
    case TOKEN_SIGNED:
    case TOKEN_UNSIGNED:
        if (words->sign)
            return false;
        words->sign = parser->token->kind;
        break;
    default: return false;
    }
    parser->token++;
    return true;
}

static bool accept_whole_type(struct parser *parser, struct type_words *words,
                              struct specifiers *specifiers) {
    if (words->type || has_integer_words(words))
        return false;
    if (peek(parser, TOKEN_STRUCT) || peek(parser, TOKEN_UNION)) {
        words->type = parse_record(parser);
    } else if (peek(parser, TOKEN_ENUM)) {
        words->type = parse_enumeration(parser);
    } else if (accept_token(parser, TOKEN_TYPEOF)) {
        expect_token(parser, TOKEN_OPEN_PAREN);
        words->type = parse_enclosed_type(parser);
    } else if (accept_token(parser, TOKEN_AUTO_TYPE)) {
        words->type = scalar_of(ELEMENT_VOID);
        specifiers->is_inferred = true;
    } else if (peek(parser, TOKEN_IDENTIFIER)) {
        words->type = named_type(parser, parser->token->name);
        parser->token += words->type != NULL;
    }
    return words->type != NULL;
}

static const struct type *type_from_words(struct parser *parser, const struct type_words *words,
                                          struct location at) {
    if (!has_integer_words(words)) {
        if (words->type)
            return words->type;
        if (!peek(parser, TOKEN_IDENTIFIER))
            fail_expected(parser, "a type");
        refuse_absent_feature(parser, parser->token);
        fail(parser->checker.diagnostics, parser->token->at, "'%s' is not a type",
             token_text(parser->token));
    }
    if (words->type || words->chars + words->shorts + (words->longs != 0) > 1 ||
        words->chars + words->ints > 1 || words->longs > 2)
        fail(parser->checker.diagnostics, at, "these words do not make a type");
    enum element_kind element = words->longs ? ELEMENT_LONG : ELEMENT_INT;
    if (words->chars || words->shorts)
        element = words->chars ? ELEMENT_CHAR : ELEMENT_SHORT;
    /* Each unsigned element follows its signed one. */
    return scalar_of(element + (words->sign == TOKEN_UNSIGNED));
}

static const struct type *apply_qualifiers(struct parser *parser, const struct type *type,
                                           struct qualifiers qualifiers, struct location at) {
    struct diagnostics *diagnostics = parser->checker.diagnostics;
    if (qualifiers.space && type->qualifiers.space && qualifiers.space != type->qualifiers.space)
        fail(diagnostics, at, "more than one address space");
    if (qualifiers.access && !is_image(type)) {
        warn(diagnostics, at, "read_only and write_only apply only to images");
        qualifiers.access = ACCESS_NONE;
    }
    /* An image is in global memory, whether or not that is said. */
    if (is_image(type) && qualifiers.space == SPACE_GLOBAL)
        qualifiers.space = SPACE_PRIVATE;
    return qualified_type(parser->checker.arena, type, qualifiers);
}

struct specifiers parse_specifiers(struct parser *parser) {
    struct location at = parser->token->at;
    struct specifiers specifiers = {0};
    struct qualifiers qualifiers = {0};
    struct type_words words = {0};
    enter_nesting(parser);
    do
        parse_attributes(parser, &specifiers.attributes);
    while (accept_qualifier(parser, &qualifiers) || accept_storage(parser, &specifiers) ||
           accept_integer_word(parser, &words) || accept_whole_type(parser, &words, &specifiers));
    leave_nesting(parser);
    specifiers.type = apply_qualifiers(parser, type_from_words(parser, &words, at), qualifiers, at);
    specifiers.type = apply_type_attributes(parser, specifiers.type, &specifiers.attributes, at);
    require_type(&parser->checker, specifiers.type, at);
    return specifiers;
}
