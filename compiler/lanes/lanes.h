/* Lane operations: what compiled kernels call for the work that libtcc cannot do well.
 *
 * The pack_*.h files define each operation once, on a pack: one SIMD register's worth of lanes.
 * routines.c wraps them in loops for code from libtcc, and their text goes in front of code for
 * the system compiler, which inlines them. */
#ifndef MANYCL_COMPILER_LANES_LANES_H
#define MANYCL_COMPILER_LANES_LANES_H

#include "common/settings.h"
#include "compiler/ir/forms.h"

/* Routines take a number of lanes that is a multiple of this. */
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
#include "compiler/lanes/helpers.def"
#undef HELPER
    HELPER_COUNT
};

struct lane_library {
    const char *name;
    const char *compiler_flags; /* separated by spaces */
    unsigned pack_lanes;
    bool has_fma;
    struct form_routines forms[FORM_COUNT];
    lane_function *helpers[HELPER_COUNT];
};

/* The library asked for, or the best one if that is ISA_AUTO. NULL if this host cannot run it. */
const struct lane_library *lane_library_find(enum isa_setting isa);

/* The text of scalar.h and the pack_*.h files. */
extern const char lane_definitions[];

#endif
