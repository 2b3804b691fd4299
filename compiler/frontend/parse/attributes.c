/* __attribute__ (OpenCL C 6.7.2, 6.11). */
#include "compiler/frontend/known_attributes.h"
#include "compiler/frontend/parse/parser.h"

#include <inttypes.h>
#include <string.h>

/* What `aligned` alone means to clang, and to a host's compiler: __BIGGEST_ALIGNMENT__. */
enum { DEFAULT_ALIGNMENT = 16 };

static void add_kernel_text(struct parser *parser, struct attributes *attributes,
                            const char *text) {
    const char *before = attributes->kernel_text;
    attributes->kernel_text =
        before ? arena_format(parser->checker.arena, "%s %s", before, text) : text;
    check_limit(parser->checker.diagnostics, parser->token->at, LIMIT_ATTRIBUTE_TEXT,
                strlen(attributes->kernel_text));
}

static uint64_t parse_positive(struct parser *parser) {
    struct location at = parser->token->at;
    int64_t value = parse_integer_constant(parser);
    if (value <= 0)
        fail(parser->checker.diagnostics, at, "the attribute needs a positive number");
    return (uint64_t)value;
}

static uint64_t parse_one_number(struct parser *parser) {
    expect_token(parser, TOKEN_OPEN_PAREN);
    uint64_t value = parse_positive(parser);
    expect_token(parser, TOKEN_CLOSE_PAREN);
    return value;
}

static void raise_alignment(struct parser *parser, struct attributes *attributes,
                            uint64_t alignment, struct location at) {
    if (!is_power_of_two(alignment))
        fail(parser->checker.diagnostics, at, "an alignment must be a power of two");
    check_limit(parser->checker.diagnostics, at, LIMIT_ALIGNMENT, alignment);
    attributes->alignment = larger_of(attributes->alignment, alignment);
}

static void parse_aligned(struct parser *parser, struct attributes *attributes) {
    struct location at = parser->token->at;
    uint64_t alignment =
        peek(parser, TOKEN_OPEN_PAREN) ? parse_one_number(parser) : DEFAULT_ALIGNMENT;
    raise_alignment(parser, attributes, alignment, at);
}

static void parse_alignas(struct parser *parser, struct attributes *attributes) {
    struct location at = expect_token(parser, TOKEN_OPEN_PAREN)->at;
    uint64_t alignment = starts_type(parser, parser->token)
                             ? alignment_of_type(parse_type_name(parser))
                             : (uint64_t)parse_integer_constant(parser);
    expect_token(parser, TOKEN_CLOSE_PAREN);
    if (alignment)
        raise_alignment(parser, attributes, alignment, at);
}

static void parse_packed(struct parser *parser, struct attributes *attributes) {
    (void)parser;
    attributes->is_packed = true;
}

static void parse_overloadable(struct parser *parser, struct attributes *attributes) {
    (void)parser;
    attributes->is_overloadable = true;
}

static void parse_ms_struct(struct parser *parser, struct attributes *attributes) {
    (void)parser;
    attributes->is_ms_struct = true;
}

static void parse_noinline(struct parser *parser, struct attributes *attributes) {
    (void)parser;
    attributes->is_noinline = true;
}

static void parse_weak(struct parser *parser, struct attributes *attributes) {
    (void)parser;
    attributes->is_weak = true;
}

static void parse_internal_linkage(struct parser *parser, struct attributes *attributes) {
    (void)parser;
    attributes->is_internal = true;
}

static void parse_constant_space(struct parser *parser, struct attributes *attributes) {
    set_space(parser, &attributes->qualifiers, SPACE_CONSTANT);
}

static void parse_generic_space(struct parser *parser, struct attributes *attributes) {
    set_space(parser, &attributes->qualifiers, SPACE_GENERIC);
}

static void parse_global_space(struct parser *parser, struct attributes *attributes) {
    set_space(parser, &attributes->qualifiers, SPACE_GLOBAL);
}

static void parse_local_space(struct parser *parser, struct attributes *attributes) {
    set_space(parser, &attributes->qualifiers, SPACE_LOCAL);
}

static void parse_private_space(struct parser *parser, struct attributes *attributes) {
    set_space(parser, &attributes->qualifiers, SPACE_PRIVATE);
}

static void parse_vector_width(struct parser *parser, struct attributes *attributes) {
    attributes->vector_width = parse_one_number(parser);
}

static void parse_vector_size(struct parser *parser, struct attributes *attributes) {
    attributes->vector_size = parse_one_number(parser);
}

static void parse_mode(struct parser *parser, struct attributes *attributes) {
    enum element_kind machine_word = ptrdiff_type(&parser->checker)->element;
    const struct {
        const char *name;
        unsigned element;
    } modes[] = {{"QI", ELEMENT_CHAR},   {"HI", ELEMENT_SHORT},  {"SI", ELEMENT_INT},
                 {"DI", ELEMENT_LONG},   {"SF", ELEMENT_FLOAT},  {"DF", ELEMENT_DOUBLE},
                 {"byte", ELEMENT_CHAR}, {"word", machine_word}, {"pointer", machine_word}};
    expect_token(parser, TOKEN_OPEN_PAREN);
    const struct token *word = expect_token(parser, TOKEN_IDENTIFIER);
    expect_token(parser, TOKEN_CLOSE_PAREN);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (spells_gnu_name(word->name, modes[i].name)) {
            attributes->mode = modes[i].element;
            return;
        }
    }
    fail(parser->checker.diagnostics, word->at, "the mode '%s' is not supported", word->name->text);
}

static void parse_sizes(struct parser *parser, struct attributes *attributes, const char *name,
                        size_t sizes[3]) {
    for (size_t i = 0; i < 3; i++) {
        expect_token(parser, i ? TOKEN_COMMA : TOKEN_OPEN_PAREN);
        sizes[i] = parse_positive(parser);
    }
    expect_token(parser, TOKEN_CLOSE_PAREN);
    add_kernel_text(
        parser, attributes,
        arena_format(parser->checker.arena, "%s(%zu,%zu,%zu)", name, sizes[0], sizes[1], sizes[2]));
}

static void parse_required_size(struct parser *parser, struct attributes *attributes) {
    parse_sizes(parser, attributes, "reqd_work_group_size", attributes->required_group_size);
}

static void parse_size_hint(struct parser *parser, struct attributes *attributes) {
    size_t sizes[3];
    parse_sizes(parser, attributes, "work_group_size_hint", sizes);
}

static void parse_type_hint(struct parser *parser, struct attributes *attributes) {
    struct arena *arena = parser->checker.arena;
    expect_token(parser, TOKEN_OPEN_PAREN);
    const char *name = bare_type_name(arena, parse_type_name(parser));
    expect_token(parser, TOKEN_CLOSE_PAREN);
    add_kernel_text(parser, attributes, arena_format(arena, "vec_type_hint(%s)", name));
}

static void parse_endian(struct parser *parser, struct attributes *attributes) {
    (void)attributes;
    expect_token(parser, TOKEN_OPEN_PAREN);
    const struct token *word = expect_token(parser, TOKEN_IDENTIFIER);
    if (!token_is_word(word, "host") && !token_is_word(word, "device"))
        fail(parser->checker.diagnostics, word->at, "expected 'host' or 'device'");
    expect_token(parser, TOKEN_CLOSE_PAREN);
}

static void (*const readers[])(struct parser *parser, struct attributes *attributes) = {
#define ATTRIBUTE(name, function) function,
#define HINT(name) NULL,
#define REFUSED(name) NULL,
#include "compiler/frontend/attributes.def"
};

/* The compiler that wrote binaries of format 1 ignored all others, and so their meaning is fixed.
 */
static bool counts_in_format_1(const struct name *word) {
    static const char *const names[] = {"aligned",         "endian",
                                        "ext_vector_type", "overloadable",
                                        "packed",          "reqd_work_group_size",
                                        "vec_type_hint",   "work_group_size_hint"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (spells_gnu_name(word, names[i]))
            return true;
    return false;
}

static void parse_attribute(struct parser *parser, struct attributes *attributes) {
    struct diagnostics *diagnostics = parser->checker.diagnostics;
    const struct token *word = parser->token++;
    struct known_attribute known = find_attribute(word->name);
    if (is_from_format_1(parser) && !counts_in_format_1(word->name))
        known.support = ATTRIBUTE_HINT;
    if (known.support == ATTRIBUTE_UNKNOWN)
        warn(diagnostics, word->at, "the attribute '%s' is ignored", word->name->text);
    if (known.support == ATTRIBUTE_REFUSED)
        report(diagnostics, word->at, "the attribute '%s' is not supported", word->name->text);
    if (known.support == ATTRIBUTE_IMPLEMENTED)
        readers[known.row](parser, attributes);
    else if (peek(parser, TOKEN_OPEN_PAREN))
        skip_parentheses(parser);
}

static void parse_attribute_list(struct parser *parser, struct attributes *attributes) {
    expect_token(parser, TOKEN_OPEN_PAREN);
    expect_token(parser, TOKEN_OPEN_PAREN);
    do {
        if (parser->token->name)
            parse_attribute(parser, attributes);
    } while (accept_token(parser, TOKEN_COMMA));
    expect_token(parser, TOKEN_CLOSE_PAREN);
    expect_token(parser, TOKEN_CLOSE_PAREN);
}

void parse_attributes(struct parser *parser, struct attributes *attributes) {
    while (peek(parser, TOKEN_ATTRIBUTE) || peek(parser, TOKEN_ALIGNAS)) {
        if (parser->token++->kind == TOKEN_ATTRIBUTE)
            parse_attribute_list(parser, attributes);
        else
            parse_alignas(parser, attributes);
    }
}

void parse_tag_attributes(struct parser *parser, struct attributes *attributes) {
    struct location at = parser->token->at;
    while (accept_token(parser, TOKEN_ATTRIBUTE))
        parse_attribute_list(parser, attributes);
    if (attributes->mode || attributes->vector_width || attributes->vector_size ||
        attributes->qualifiers.space || attributes->qualifiers.is_private)
        fail(parser->checker.diagnostics, at, "a struct, union or enum cannot have this attribute");
}

static const struct type *apply_mode(struct parser *parser, const struct type *type,
                                     enum element_kind mode, struct location at) {
    if (!is_arithmetic(type) || is_vector(type) || type->element == ELEMENT_BOOL ||
        is_integer(type) != is_integer(scalar_of(mode)))
        fail(parser->checker.diagnostics, at, "this mode does not apply to '%s'",
             show_type(&parser->checker, type));
    /* Each unsigned element follows its signed one. */
    return scalar_of(mode + (type->is_unsigned_enum || (is_integer(type) && !is_signed(type))));
}

static const struct type *apply_vector(struct parser *parser, const struct type *type,
                                       const struct attributes *attributes, struct location at) {
    struct checker *checker = &parser->checker;
    if (!is_arithmetic(type) || is_vector(type) || type->element == ELEMENT_BOOL)
        fail(checker->diagnostics, at, "a vector cannot hold '%s'", show_type(checker, type));
    uint64_t bytes = attributes->vector_size;
    uint64_t width = bytes ? bytes / size_of_type(type) : attributes->vector_width;
    if (!is_vector_width(width) || bytes % size_of_type(type))
        fail(checker->diagnostics, at, "a vector has 2, 3, 4, 8 or 16 components");
    struct type *vector = copy_type(checker->arena, basic_type(type->element, (unsigned)width));
    vector->is_gnu_vector = bytes != 0;
    return vector;
}

const struct type *apply_type_attributes(struct parser *parser, const struct type *type,
                                         struct attributes *attributes, struct location at) {
    struct qualifiers qualifiers = type->qualifiers;
    if (attributes->mode)
        type = apply_mode(parser, type, attributes->mode, at);
    if (attributes->vector_width || attributes->vector_size)
        type = apply_vector(parser, type, attributes, at);
    if (attributes->qualifiers.space || attributes->qualifiers.is_private)
        set_space(parser, &qualifiers, attributes->qualifiers.space);
    attributes->mode = ELEMENT_VOID;
    attributes->vector_width = attributes->vector_size = 0;
    attributes->qualifiers = (struct qualifiers){0};
    return qualified_type(parser->checker.arena, type, qualifiers);
}
