/* Clang's names for the functions of C's library, and the helpers behind the front end's forms. */
#include "compiler/builtins/table.h"

#include <string.h>

/* Each takes doubles, or floats if its name ends in a further f. */
static const char *const typed_maths[] = {
    "acos",      "acosh", "asin",      "asinh",  "atan",  "atan2", "atanh",   "cbrt",  "ceil",
    "copysign",  "cos",   "cosh",      "erf",    "erfc",  "exp",   "exp10",   "exp2",  "expm1",
    "fabs",      "fdim",  "floor",     "fma",    "fmax",  "fmin",  "fmod",    "frexp", "hypot",
    "ilogb",     "ldexp", "lgamma",    "log",    "log10", "log1p", "log2",    "logb",  "modf",
    "nextafter", "pow",   "remainder", "remquo", "rint",  "round", "signbit", "sin",   "sinh",
    "sqrt",      "tan",   "tanh",      "tgamma", "trunc"};

static const char *const untyped_maths[] = {"isfinite", "isgreater",   "isgreaterequal", "isinf",
                                            "isless",   "islessequal", "islessgreater",  "isnan",
                                            "isnormal", "isunordered"};

const char *builtin_for_c_maths(const char *name, enum element_kind *element) {
    if (!skip_prefix(&name, CLANG_PREFIX))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(typed_maths); i++) {
        const char *suffix = name;
        if (skip_prefix(&suffix, typed_maths[i]) && (!*suffix || !strcmp(suffix, "f"))) {
            *element = *suffix ? ELEMENT_FLOAT : ELEMENT_DOUBLE;
            return typed_maths[i];
        }
    }
    *element = ELEMENT_VOID;
    for (size_t i = 0; i < COUNT_OF(untyped_maths); i++)
        if (!strcmp(name, untyped_maths[i]))
            return untyped_maths[i];
    return NULL;
}

bool builtin_is_clangs(const char *name) {
    enum element_kind element;
    return builtin_for_c_maths(name, &element) ||
           (*name == '_' && builtin_find(name, (struct builtin_scope){.language_version = 100}));
}

enum { WORDS = ONLY(UCHAR) | ONLY(USHORT) | ONLY(UINT) | ONLY(ULONG) };

#define CHECKED(name)                                                                              \
    { name, INTEGERS, SCALAR, {BOOL_1, ULONG_1, ULONG_1, ULONG_1, ULONG_1, GEN_OUT}, SOURCE }

const struct builtin builtin_clang_table[] = {
    {"__memcpy", WORDS, SCALAR, {SCALARS_OUT, SCALARS_OUT, SCALARS_IN, SIZE}, SOURCE},
    {"__memmove", WORDS, SCALAR, {SCALARS_OUT, SCALARS_OUT, SCALARS_IN, SIZE}, SOURCE},
    {"__memset", WORDS, SCALAR, {SCALARS_OUT, SCALARS_OUT, INT_1, SIZE}, SOURCE},
    {"__memcmp", ONLY(UCHAR), SCALAR, {INT_1, SCALARS_IN, SCALARS_IN, SIZE}, SOURCE},
    CHECKED("__add_overflow"),
    CHECKED("__sub_overflow"),
    CHECKED("__mul_overflow"),
    {"__store_exact", INTEGERS, SCALAR, {BOOL_1, ULONG_1, ULONG_1, GEN_OUT}, SOURCE},
    {0},
};
