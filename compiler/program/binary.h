/* Taking a program binary apart. docs/language.md describes the format. */
#ifndef MANYCL_COMPILER_PROGRAM_BINARY_H
#define MANYCL_COMPILER_PROGRAM_BINARY_H

#include "compiler/frontend/unit.h"
#include "compiler/program/program.h"

struct saved_unit {
    struct language_options options;
    const unsigned char *tokens; /* within the binary */
    size_t size;
};

struct saved_program {
    enum program_kind kind;
    struct saved_unit *units;
    size_t unit_count;
};

/* Returns NULL, or what is wrong with the binary. */
const char *read_binary(struct arena *arena, const unsigned char *binary, size_t size,
                        unsigned pointer_size, struct saved_program *saved);

#endif
