/* __attribute__ (OpenCL C 6.7.2, 6.11). */
#include "compiler/frontend/parse/parser.h"

#include <inttypes.h>
#include <string.h>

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

static void parse_aligned(struct parser *parser, struct attributes *attributes) {
    struct location at = parser->token->at;
    uint64_t alignment =
        peek(parser, TOKEN_OPEN_PAREN) ? parse_one_number(parser) : KERNEL_MEMORY_ALIGNMENT;
    if (!is_power_of_two(alignment))
        fail(parser->checker.diagnostics, at, "an alignment must be a power of two");
    check_limit(parser->checker.diagnostics, at, LIMIT_ALIGNMENT, alignment);
    attributes->alignment = larger_of(attributes->alignment, alignment);
}

static void parse_packed(struct parser *parser, struct attributes *attributes) {
    (void)parser;
    attributes->is_packed = true;
}

static void parse_overloadable(struct parser *parser, struct attributes *attributes) {
    (void)parser;
    attributes->is_overloadable = true;
}

static void parse_vector_width(struct parser *parser, struct attributes *attributes) {
    struct location at = parser->token->at;
    uint64_t width = parse_one_number(parser);
    if (!is_vector_width(width))
        fail(parser->checker.diagnostics, at, "a vector has 2, 3, 4, 8 or 16 components");
    attributes->vector_width = (unsigned)width;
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

/* Those with no function are hints that change nothing here. */
static const struct {
    const char *name;
    void (*parse)(struct parser *parser, struct attributes *attributes);
} known_attributes[] = {
    {"aligned", parse_aligned},
    {"endian", parse_endian},
    {"ext_vector_type", parse_vector_width},
    {"overloadable", parse_overloadable},
    {"packed", parse_packed},
    {"reqd_work_group_size", parse_required_size},
    {"vec_type_hint", parse_type_hint},
    {"work_group_size_hint", parse_size_hint},
    {"always_inline", NULL},
    {"const", NULL},
    {"convergent", NULL},
    {"fallthrough", NULL},
    {"may_alias", NULL},
    {"noinline", NULL},
    {"nosvm", NULL},
    {"opencl_unroll_hint", NULL},
    {"pure", NULL},
    {"unused", NULL},
    {"used", NULL},
};

/* Each may also be spelled __name__. */
static bool names_attribute(const struct name *word, const char *name) {
    size_t length = strlen(name);
    return !strcmp(word->text, name) ||
           (word->length == length + 4 && !strncmp(word->text, "__", 2) &&
            !strncmp(word->text + 2, name, length) && !strcmp(word->text + 2 + length, "__"));
}

static void parse_attribute(struct parser *parser, struct attributes *attributes) {
    const struct token *word = parser->token++;
    size_t i = 0;
    while (i < COUNT_OF(known_attributes) && !names_attribute(word->name, known_attributes[i].name))
        i++;
    if (i == COUNT_OF(known_attributes))
        warn(parser->checker.diagnostics, word->at, "the attribute '%s' is ignored",
             word->name->text);
    if (i < COUNT_OF(known_attributes) && known_attributes[i].parse)
        known_attributes[i].parse(parser, attributes);
    else if (peek(parser, TOKEN_OPEN_PAREN))
        skip_parentheses(parser);
}

void parse_attributes(struct parser *parser, struct attributes *attributes) {
    while (accept_token(parser, TOKEN_ATTRIBUTE)) {
        expect_token(parser, TOKEN_OPEN_PAREN);
        expect_token(parser, TOKEN_OPEN_PAREN);
        do {
            if (parser->token->name)
                parse_attribute(parser, attributes);
        } while (accept_token(parser, TOKEN_COMMA));
        expect_token(parser, TOKEN_CLOSE_PAREN);
        expect_token(parser, TOKEN_CLOSE_PAREN);
    }
}
