/* Matching the name in a call against a row. */
#ifndef MANYCL_COMPILER_BUILTINS_NAMES_H
#define MANYCL_COMPILER_BUILTINS_NAMES_H

#include "compiler/builtins/table.h"

/* Whether `name` means this row in this scope. If so, `choice` is what the name's suffixes say,
 * with a width of 0 if the arguments decide it. */
bool builtin_matches(const struct builtin *row, const char *name, struct builtin_scope scope,
                     struct builtin_choice *choice);

#endif
