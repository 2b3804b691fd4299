/* Prints a kernel that has been through the passes as C. Of the kernel's source, only the
 * names of its files, escaped, and of its variables and types, as numbers, reach the output, and
 * only if it is being debugged. */
#ifndef MANYCL_COMPILER_BACKEND_EMIT_H
#define MANYCL_COMPILER_BACKEND_EMIT_H

#include "compiler/passes/pass_list.h"

enum dialect {
    DIALECT_TCC, /* plain C that calls generated machine code, or else lane routines */
    DIALECT_CC,  /* vector extensions, with the lane operations inlined */
};

static inline const char *compiler_name(const struct target *target, enum dialect dialect) {
    if (target->toolchain)
        return "the cross compiler";
    return dialect == DIALECT_TCC ? "libtcc" : "the system compiler";
}

/* Of the code that a launch starts with. */
static inline enum dialect first_dialect(const struct target *target) {
    return target->toolchain ? DIALECT_CC : DIALECT_TCC;
}

static inline bool uses_generator(const struct target *target, enum dialect dialect) {
    return dialect == DIALECT_TCC && target->has_generator;
}

static inline bool uses_routines(const struct target *target, enum dialect dialect) {
    return dialect == DIALECT_TCC && !target->has_generator;
}

/* The code defines a kernel_entry of this name. */
#define ENTRY_NAME "manycl_entry"
/* Under DIALECT_CC it also defines an array of this name, to be filled with its imports. */
#define IMPORTS_NAME "manycl_imports"

/* A function of this library that the code calls. */
struct import {
    const char *name, *result, *parameters;
    lane_function *address;
};

/* In the kernel's arena. */
struct generated_code {
    const char *text;
    size_t length;
    const struct import *imports;
    size_t import_count;
    size_t scratch_size;
    bool is_debugged;
    size_t line_count, branch_count;
};

/* It uses the kernel up. */
struct generated_code emit_kernel(struct ir_kernel *kernel, enum dialect dialect,
                                  const struct target *target, unsigned lanes,
                                  const struct scratch_layout *layout);

#endif
