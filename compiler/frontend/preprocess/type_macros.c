/* The macros that describe integer types and pointers, such as __INT_MAX__ and __SIZE_TYPE__. */
#include "compiler/frontend/preprocess/preprocessor.h"

#include <inttypes.h>
#include <string.h>

/* Each row gives __STEM_TYPE__, __STEM_MAX__, __STEM_WIDTH__, __STEM_C_SUFFIX__, __SIZEOF_STEM__
 * and __SIZEOF_STEM_T__. A stem that starts with INT has an unsigned form that starts with UINT. */
static const struct {
    const char *stem;
    unsigned size; /* 0 for that of a pointer */
    bool is_unsigned;
} integers[] = {
    {"SCHAR", 1, false},       {"SHRT", 2, false},        {"SHORT", 2, false},
    {"INT", 4, false},         {"LONG", 8, false},        {"LONG_LONG", 8, false},
    {"LLONG", 8, false},       {"INT8", 1, false},        {"INT16", 2, false},
    {"INT32", 4, false},       {"INT64", 8, false},       {"INT_LEAST8", 1, false},
    {"INT_LEAST16", 2, false}, {"INT_LEAST32", 4, false}, {"INT_LEAST64", 8, false},
    {"INT_FAST8", 1, false},   {"INT_FAST16", 2, false},  {"INT_FAST32", 4, false},
    {"INT_FAST64", 8, false},  {"INTMAX", 8, false},      {"CHAR16", 2, true},
    {"CHAR32", 4, true},       {"WCHAR", 4, false},       {"WINT", 4, false},
    {"SIG_ATOMIC", 4, false},  {"INTPTR", 0, false},      {"PTRDIFF", 0, false},
    {"POINTER", 0, true},      {"SIZE", 0, true},
};

static const char *describe_integer(struct arena *arena, const char *property, unsigned size,
                                    bool is_unsigned) {
    static const char *const names[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    const char *sign_suffix = is_unsigned && size >= 4 ? "U" : "";
    const char *size_suffix = size == 8 ? "L" : "";
    if (!strcmp(property, "_TYPE__"))
        return arena_format(arena, " %s %s", is_unsigned ? "unsigned" : "signed", names[size]);
    if (!strcmp(property, "_MAX__"))
        return arena_format(arena, " %" PRIu64 "%s%s", UINT64_MAX >> (64 - 8 * size + !is_unsigned),
                            sign_suffix, size_suffix);
    if (!strcmp(property, "_WIDTH__"))
        return arena_format(arena, " %u", 8 * size);
    if (!strcmp(property, "_C_SUFFIX__"))
        return arena_format(arena, " %s%s", sign_suffix, size_suffix);
    return NULL;
}

const char *find_type_macro(struct arena *arena, const char *name, unsigned pointer_size) {
    if (!strcmp(name, "__LP64__") || !strcmp(name, "_LP64"))
        return pointer_size == 8 ? " 1" : NULL;
    if (!skip_prefix(&name, "__"))
        return NULL;
    bool is_size = skip_prefix(&name, "SIZEOF_"), has_u_prefix = !strncmp(name, "UINT", 4);
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        const char *rest = name + has_u_prefix;
        if (!skip_prefix(&rest, integers[i].stem))
            continue;
        unsigned size = integers[i].size ? integers[i].size : pointer_size;
        if (is_size && (!strcmp(rest, "__") || !strcmp(rest, "_T__")))
            return arena_format(arena, " %u", size);
        const char *definition =
            is_size ? NULL
                    : describe_integer(arena, rest, size, has_u_prefix || integers[i].is_unsigned);
        if (definition)
            return definition;
    }
    return NULL;
}
