/* Preprocessed tokens as portable bytes: the substance of a program binary. docs/language.md
 * describes the format. */
#ifndef MANYCL_COMPILER_FRONTEND_SAVED_TOKENS_H
#define MANYCL_COMPILER_FRONTEND_SAVED_TOKENS_H

#include "compiler/frontend/token.h"

/* Saves the tokens before TOKEN_END. */
const unsigned char *save_tokens(struct arena *arena, const struct token *tokens, size_t *size);

/* Returns tokens that end in TOKEN_END. Fails if the bytes are malformed. */
const struct token *load_tokens(struct name_table *names, struct diagnostics *diagnostics,
                                const unsigned char *bytes, size_t size);

#endif
