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

/* For scalars and vectors, after "elementwise_". */
static const char *const elementwise[] = {"ceil", "floor", "fma", "max", "min", "sqrt", "trunc"};

static const char *find_name(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!strcmp(name, names[i]))
            return names[i];
    return NULL;
}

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
    if (skip_prefix(&name, "elementwise_"))
        return find_name(name, elementwise, COUNT_OF(elementwise));
    return find_name(name, untyped_maths, COUNT_OF(untyped_maths));
}

bool builtin_is_clangs(const char *name) {
    enum element_kind element;
    return builtin_for_c_maths(name, &element) ||
           (*name == '_' && builtin_find(name, (struct builtin_scope){.language_version = 100}));
}

enum { WORDS = ONLY(UCHAR) | ONLY(USHORT) | ONLY(UINT) | ONLY(ULONG) };

#define CHECKED(name)                                                                              \
    { name, INTEGERS, SCALAR, {BOOL_1, ULONG_1, ULONG_1, ULONG_1, ULONG_1, GEN_OUT}, SOURCE }

#define CARRYING(name, element, function)                                                          \
    { CLANG_PREFIX name, ONLY(element), SCALAR, {GEN, GEN, GEN, GEN, GEN_OUT}, SOURCE_OF(function) }

const struct builtin builtin_clang_table[] = {
    CARRYING("addc", UINT, "add_with_carry"),
    CARRYING("addcl", ULONG, "add_with_carry"),
    CARRYING("addcll", ULONG, "add_with_carry"),
    CARRYING("subc", UINT, "subtract_with_borrow"),
    CARRYING("subcl", ULONG, "subtract_with_borrow"),
    CARRYING("subcll", ULONG, "subtract_with_borrow"),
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
