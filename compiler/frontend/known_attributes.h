/* Looks names up in attributes.def, for the preprocessor and the parser. */
#ifndef MANYCL_COMPILER_FRONTEND_KNOWN_ATTRIBUTES_H
#define MANYCL_COMPILER_FRONTEND_KNOWN_ATTRIBUTES_H

#include "compiler/frontend/token.h"

enum attribute_support {
    ATTRIBUTE_UNKNOWN,
    ATTRIBUTE_IMPLEMENTED,
    ATTRIBUTE_HINT,
    ATTRIBUTE_REFUSED
};

struct known_attribute {
    enum attribute_support support;
    size_t row; /* of attributes.def */
};

struct known_attribute find_attribute(const struct name *word);

/* Whether the word is `name` or `__name__`. */
bool spells_gnu_name(const struct name *word, const char *name);

#endif
