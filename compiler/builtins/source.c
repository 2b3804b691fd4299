/* Instantiating a generic function of library/ for one overload.
 *
 * A definition starts in the first column and ends with a brace there, so it is found without
 * parsing its neighbours. The words in the table below are then replaced, also between the
 * underscores of a name: as_ugentype may become as_uint4. That is all that the type macros do, and
 * doing it here saves the front end from reading their definitions for every call. */
#include "compiler/builtins/table.h"

#include <string.h>

extern const char builtin_library[];

/* WORD(word, what it stands for), where `chosen` is the gentype's element. */
#define GENERIC_WORDS(WORD)                                                                        \
    WORD(gentype, add_type(text, choice.element, width))                                           \
    WORD(sgentype, add_type(text, choice.element, 1))                                              \
    WORD(igentype, add_type(text, chosen->signed_element, width))                                  \
    WORD(ugentype, add_type(text, chosen->unsigned_element, width))                                \
    WORD(widetype, add_type(text, chosen->wider, width))                                           \
    WORD(paddedtype, add_type(text, choice.element, padded_width))                                 \
    WORD(sourcetype, add_type(text, choice.element, choice.source_width))                          \
    WORD(resulttype, add_type(text, overload->result.element, result_width))                       \
    WORD(lasttype, builtin_add_type(text, overload->parameters[overload->parameter_count - 1]))    \
    WORD(imagetype, builtin_add_type(text, overload->parameters[0]))                               \
    WORD(coordtype, add_type(text, ELEMENT_INT, chosen->coordinates))                              \
    WORD(intn, add_type(text, ELEMENT_INT, width))                                                 \
    WORD(ushortn, add_type(text, ELEMENT_USHORT, width))                                           \
    WORD(floatn, add_type(text, ELEMENT_FLOAT, width))                                             \
    WORD(space, text_add(text, address_space_name(choice.space)))                                  \
    WORD(otherspace, text_add(text, choice.space == SPACE_LOCAL ? "global" : "local"))             \
    WORD(IS_LOCAL, add_number(text, choice.space == SPACE_LOCAL))                                  \
    WORD(secondspace, text_add(text, address_space_name(overload->parameters[1].space)))           \
    WORD(rounding, text_add(text, builtin_rounding_name(choice.rounding)))                         \
    WORD(DETAIL, add_number(text, (unsigned)overload->builtin->operation))                         \
    WORD(MOST_WORK_ITEMS, add_number(text, KERNEL_MAX_GROUP_SIZE))                                 \
    WORD(WIDTH, add_number(text, width))                                                           \
    WORD(SOURCE_WIDTH, add_number(text, choice.source_width))                                      \
    WORD(DIMENSIONS, add_number(text, chosen->dimensions))                                         \
    WORD(BITS, add_number(text, chosen->bits))                                                     \
    WORD(IS_SIGNED, add_number(text, chosen->is_signed))                                           \
    WORD(HIGHEST, add_integer_constant(text, chosen, builtin_highest(chosen)))                     \
    WORD(FRACTION_BITS, text_add(text, is_double ? "52" : "23"))                                   \
    WORD(EXPONENT_BIAS, text_add(text, is_double ? "1023" : "127"))                                \
    WORD(EPSILON, text_add(text, is_double ? "0x1p-52" : "0x1p-23f"))                              \
    WORD(SMALLEST_NORMAL, text_add(text, is_double ? "0x1p-1022" : "0x1p-126f"))

enum generic_word {
#define WORD(word, meaning) WORD_##word,
    GENERIC_WORDS(WORD)
#undef WORD
        NOT_A_GENERIC_WORD
};

static const struct {
    const char *text;
    size_t length;
} words[] = {
#define WORD(word, meaning) {#word, sizeof #word - 1},
    GENERIC_WORDS(WORD)
#undef WORD
};

static void add_type(struct text *text, enum element_kind element, unsigned width) {
    builtin_add_type(text, (struct builtin_type){.element = element, .width = width});
}

static void add_number(struct text *text, unsigned number) {
    text_format(text, "%u", number);
}

static void add_integer_constant(struct text *text, const struct element_info *element,
                                 uint64_t value) {
    text_format(text, "(%s)0x%llx", element->name, (unsigned long long)value);
}

static void add_meaning(struct text *text, enum generic_word word,
                        const struct builtin_overload *overload) {
    struct builtin_choice choice = overload->choice;
    const struct element_info *chosen = &builtin_elements[choice.element];
    unsigned width = overload->by_component ? 1 : choice.width;
    unsigned result_width = overload->by_component ? 1 : overload->result.width;
    unsigned padded_width = width == 3 ? 4 : width;
    bool is_double = choice.element == ELEMENT_DOUBLE;
    switch (word) {
#define WORD(name, meaning)                                                                        \
    case WORD_##name: (meaning); break;
        GENERIC_WORDS(WORD)
#undef WORD
    case NOT_A_GENERIC_WORD: break;
    }
}

static enum generic_word find_word(const char *start, const char *end) {
    size_t length = (size_t)(end - start);
    enum generic_word word = 0;
    while (word < NOT_A_GENERIC_WORD &&
           (words[word].length != length || memcmp(words[word].text, start, length) != 0))
        word++;
    return word;
}

static bool is_name_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static void add_name(struct text *text, const char *start, const char *end,
                     const struct builtin_overload *overload) {
    enum generic_word word = find_word(start, end);
    const char *underscore = memrchr(start, '_', (size_t)(end - start));
    if (word != NOT_A_GENERIC_WORD) {
        add_meaning(text, word, overload);
    } else if (underscore) {
        add_name(text, start, underscore, overload);
        text_add(text, "_");
        add_name(text, underscore + 1, end, overload);
    } else {
        text_append(text, start, (size_t)(end - start));
    }
}

static void instantiate(struct text *text, const char *start, const char *end,
                        const struct builtin_overload *overload) {
    while (start < end) {
        const char *run = start;
        bool is_name = is_name_character(*run);
        while (start < end && is_name_character(*start) == is_name)
            start++;
        if (is_name)
            add_name(text, run, start, overload);
        else
            text_append(text, run, (size_t)(start - run));
    }
}

static const char *line_start(const char *place) {
    while (place > builtin_library && place[-1] != '\n')
        place--;
    return place;
}

/* Where `pattern` stands in the first line of a definition. Every row has one. */
static const char *find_definition(const char *pattern) {
    const char *place = strstr(builtin_library, pattern);
    while (!is_name_character(*line_start(place)))
        place = strstr(place + 1, pattern);
    return place;
}

static const char *definition_end(const char *start) {
    return strchr(strstr(start, "\n}") + 1, '\n') + 1;
}

/* A function may use one struct, whose definition goes before it. */
static void add_struct(struct text *text, const char *start, const char *end,
                       const struct builtin_overload *overload) {
    static const char keyword[] = "struct ";
    const char *use = memmem(start, (size_t)(end - start), keyword, strlen(keyword));
    if (!use)
        return;
    const char *tag_end = strchr(use + strlen(keyword), ' ');
    const char *definition =
        find_definition(arena_format(text->arena, "%.*s {", (int)(tag_end - use), use));
    instantiate(text, definition, definition_end(definition), overload);
}

const char *builtin_source(struct arena *arena, const char *name,
                           const struct builtin_overload *overload) {
    (void)name; /* its suffixes are already in the overload */
    const struct builtin *row = overload->builtin;
    const char *pattern = arena_format(arena, " %s(", row->source ? row->source : row->name);
    const char *place = find_definition(pattern), *end = definition_end(place);
    struct text text = {.arena = arena};
    add_struct(&text, place, end, overload);
    instantiate(&text, line_start(place), place + 1, overload);
    text_add(&text, overload->function_name);
    instantiate(&text, strchr(place, '('), end, overload);
    return text.data;
}
