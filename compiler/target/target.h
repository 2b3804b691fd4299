/* A target is all that the compiler knows of a machine: its toolchain, its vector registers, and
 * its lane operations, which compiled kernels call for the work that libtcc cannot do well.
 *
 * The pack_*.h files define each operation once, on a pack: one SIMD register's worth of lanes.
 * They also decide what a mask is: generated code only passes masks from one to the next.
 * routines.c wraps them in loops for code from libtcc, and their text goes in front of code for
 * the system compiler, which inlines them. */
#ifndef MANYCL_COMPILER_TARGET_TARGET_H
#define MANYCL_COMPILER_TARGET_TARGET_H

#include "common/process/toolchain.h"
#include "common/settings.h"
#include "compiler/ir/forms.h"

/* Code that calls a routine for each operation has a multiple of this many lanes. */
enum { LANE_STEP = 16 };

typedef void lane_function(void);

struct form_routines {
    lane_function *scalar; /* for forms that are not PLAIN */
    lane_function *vector; /* for the library's forms: on one register */
    /* void (void *result, operands..., u32 lanes). Bit i of the index is set if operand i is a
     * scalar rather than the address of lanes. */
    lane_function *wide[7];
};

enum lane_helper {
#define HELPER(name, result, parameters) HELPER_##name,
#include "compiler/target/helpers.def"
#undef HELPER
    HELPER_COUNT
};

struct target {
    const char *name;
    const char *compiler_flags;        /* separated by spaces */
    const struct toolchain *toolchain; /* NULL if it is the host */
    unsigned pack_lanes;               /* of 32 bits, in a vector register */
    bool has_fma;
    bool has_generator; /* backend/x86 makes its first code, and calls routines on single packs */
    struct form_routines forms[FORM_COUNT];
    lane_function *helpers[HELPER_COUNT];
};

/* The target asked for, or the best one if that is ISA_AUTO. NULL if this host cannot run it. */
const struct target *target_find(enum isa_setting isa);

/* PEs with scalar instructions of their own. The host's routines serve only to fold constants. */
void target_from_toolchain(struct target *target, const struct toolchain *toolchain);

/* The text of scalar.h and the pack_*.h files. */
extern const char lane_definitions[];

#endif
