/* Linking: matches names across units, lays out constant data, and finds the kernels. It leaves
 * the units as they are, and finds every error that inlining could run into. */
#ifndef MANYCL_COMPILER_FRONTEND_LINK_LINK_H
#define MANYCL_COMPILER_FRONTEND_LINK_LINK_H

#include "compiler/frontend/tree.h"
#include "compiler/frontend/unit.h"

/* A function with a body, and the unit whose names it uses. */
struct definition {
    const struct function *function; /* NULL if no unit defines it */
    const struct linked_unit *unit;
};

struct placed_constant {
    const struct variable *variable;
    const struct linked_unit *unit;
    size_t number;   /* among all the program's constants */
    uint64_t offset; /* in the constant data */
};

/* What each of a unit's functions and constants stands for, by its index. */
struct linked_unit {
    const struct unit *unit;
    struct definition *functions;
    size_t first_function;                    /* its number among all the program's */
    const struct placed_constant **constants; /* NULL for one that is neither defined nor used */
    struct call_summary *summaries;           /* only while linking */
};

struct linked_kernel {
    struct definition definition;
    struct definition *callees; /* the functions that it does not inline, each after its callers */
    size_t callee_count;
    bool calls_undefined; /* though perhaps only in dead code */
};

/* An address within constant data. Both offsets are from its start. */
struct constant_pointer {
    uint64_t offset, size, target;
};

struct linkage {
    struct linked_kernel *kernels;
    struct kernel_signature *signatures;
    size_t kernel_count, function_count, constant_count;
    unsigned char *constant_data;
    uint64_t constant_data_size, constant_data_alignment;
    struct constant_pointer *pointers;
    size_t pointer_count;
};

/* The copy's pointers point into the copy. */
void copy_constant_data(const struct linkage *linkage, unsigned char *place);

struct linker {
    struct arena *arena; /* for the linkage */
    struct arena *scratch;
    struct diagnostics *diagnostics;
};

/* Both unwind to the escape of the diagnostics if there is an error. A library may leave names
 * undefined, but may not define one twice. */
struct linkage link_executable(struct linker *linker, struct unit *const *units, size_t count);
void link_library(struct linker *linker, struct unit *const *units, size_t count);

/* calls.c */
void prepare_summaries(struct linker *linker, struct linked_unit *unit);
/* Refuses recursion. */
void check_calls(struct linker *linker, struct definition definition);
/* Chooses what to inline, and gives the footprint of the result. It refuses one over the limits. */
struct footprint plan_calls(struct linker *linker, struct linked_kernel *kernel);

/* signature.c */
struct kernel_signature make_signature(struct arena *arena, struct definition kernel,
                                       struct footprint footprint);

#endif
