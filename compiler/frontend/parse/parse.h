/* Tokens to a typed tree. */
#ifndef MANYCL_COMPILER_FRONTEND_PARSE_PARSE_H
#define MANYCL_COMPILER_FRONTEND_PARSE_PARSE_H

#include "compiler/frontend/unit.h"

/* Adds the functions and constants that the tokens declare to the unit, and leaves the names at
 * program scope bound in `names`. After an error in a program it goes on where it can, so the
 * caller must look at the count of errors. */
void parse_unit(struct compilation *compilation, struct name_table *names,
                const struct token *tokens, bool is_library);

#endif
