/* What editors, word processors and web pages do to source text beyond ASCII. */
#ifndef MANYCL_COMPILER_FRONTEND_ENCODINGS_H
#define MANYCL_COMPILER_FRONTEND_ENCODINGS_H

#include "common/basics.h"

/* A character that cannot be told on the screen from an ASCII one, or from nothing. */
struct lookalike {
    const char *bytes;
    const char *name;  /* with its article */
    const char *ascii; /* what was meant; NULL if it counts as a blank */
    bool is_expected;  /* so it needs no warning */
};

/* The one that the NUL-terminated text starts with, or NULL. */
const struct lookalike *find_lookalike(const char *text);

/* The bytes in the UTF-8 character that the NUL-terminated text starts with; 0 if it is not one. */
size_t utf8_length(const char *text);

#endif
