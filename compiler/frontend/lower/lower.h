/* Lowering: from typed trees to one kernel's IR, with most calls inlined and vectors split. */
#ifndef MANYCL_COMPILER_FRONTEND_LOWER_LOWER_H
#define MANYCL_COMPILER_FRONTEND_LOWER_LOWER_H

#include "compiler/frontend/tree.h"

/* An aggregate of more scalars than this is copied or cleared by a loop. */
enum { LONGEST_UNROLLED_COPY = 128 };

/* A longer chain of `else if` is laid flat, to keep the IR shallow. */
enum { LONGEST_NESTED_CHAIN = 32 };

struct linkage;
struct unit;
struct ir_kernel *lower_kernel(struct arena *arena, const struct linkage *linkage, size_t index);

/* The same with the marks of ir/source_view.h, whose parts go in `lasting`. */
struct ir_kernel *lower_for_debugger(struct arena *arena, struct arena *lasting,
                                     const struct linkage *linkage, size_t index);

/* A call to a function that is never defined, unless constants keep the kernel from all of them. */
const struct expression *find_undefined_call(struct arena *arena, const struct linkage *linkage,
                                             size_t index);

struct folded_scalar {
    uint64_t bits;
    bool is_address; /* then `bits` is to be added to the address of `target` */
    size_t target;   /* among the unit's constants */
};

/* Gives each component of an expression that is marked foldable. Fails for what only the final
 * addresses could decide, such as a product of two of them. */
bool fold_expression(struct arena *arena, const struct expression *expression,
                     const struct unit *unit, struct folded_scalar *scalars);

/* Any other private variable becomes one IR variable for each component. */
static inline bool lives_in_memory(const struct variable *variable) {
    return variable->is_address_taken || is_aggregate(variable->type);
}

#endif
