/* The C99 preprocessor (6.10), with the macros and pragmas of OpenCL C. */
#ifndef MANYCL_COMPILER_FRONTEND_PREPROCESS_PREPROCESS_H
#define MANYCL_COMPILER_FRONTEND_PREPROCESS_PREPROCESS_H

#include "compiler/frontend/unit.h"

/* Returns tokens, with keywords marked, that end in TOKEN_END and live in the scratch arena.
 * `options` is NULL for the source of a built-in. */
const struct token *preprocess_source(struct compilation *compilation, struct name_table *names,
                                      const struct build_header *source,
                                      const struct preprocessor_options *options);

#endif
