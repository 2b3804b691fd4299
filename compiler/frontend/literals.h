/* The values of numbers, characters and strings (C99 6.4.4, 6.4.5). */
#ifndef MANYCL_COMPILER_FRONTEND_LITERALS_H
#define MANYCL_COMPILER_FRONTEND_LITERALS_H

#include "compiler/builtins/builtins.h"
#include "compiler/frontend/token.h"

struct literal {
    enum element_kind element;
    uint64_t bits;
};

/* Floating literals need the default rounding mode. */
struct literal read_number(struct diagnostics *diagnostics, const struct token *token,
                           bool single_precision);
int32_t read_character_literal(struct diagnostics *diagnostics, const struct token *token);

/* Appends the bytes between the quotes, with escapes replaced. */
void read_string(struct diagnostics *diagnostics, const struct token *token, struct text *bytes);

/* 16 or more for what is not a hexadecimal digit. */
unsigned digit_value(char c);

#endif
