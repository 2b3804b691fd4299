/* A kernel's code for one family of launches. variant.c compiles it, tuning.c decides what to
 * compile and to run, and optimiser.c has the system compiler work in the background. */
#ifndef MANYCL_COMPILER_JIT_VARIANT_H
#define MANYCL_COMPILER_JIT_VARIANT_H

#include "compiler/backend/machine_code.h"
#include "compiler/jit/geometry.h"
#include "compiler/jit/race.h"

/* One piece of code. All those of a variant give the same results. */
struct candidate {
    struct machine_code machine_code;
    struct geometry geometry;
    enum dialect dialect;
};

/* What one run of the program tells the next, through the disk cache. */
struct experience {
    uint64_t spent;     /* nanoseconds that PEs have run it */
    uint32_t width;     /* that was fastest, or 0 if that is not known yet */
    uint32_t optimiser; /* the verdict on the system compiler's code */
};

enum stage { WIDENING, NARROWING, WARMING, OPTIMISING, SETTLED };

struct kernel_variant {
    struct kernel_variant *next;
    const struct prepared_kernel *prepared; /* which owns it */
    struct lane_mapping mapping;
    _Atomic(const struct candidate *) running;
    struct candidate first_tier[WIDTH_COUNT], optimised;

    /* Only the PE that has set this may touch what follows. The others do not wait for it. */
    atomic_flag is_being_tuned;
    _Atomic(enum stage) stage;
    const struct candidate *sides[2]; /* there is a challenger only during a race */
    struct race race;
    unsigned first_tier_count;
    struct experience experience;
    uint64_t saved_spent;
    uint64_t next_trial; /* the time spent, at which another width is worth compiling */

    /* The optimiser's. */
    struct kernel_variant *next_queued;
    uint64_t heat;
    _Atomic(enum {NOT_ASKED, ASKED, COMPILED, FAILED}) optimising;
};

/* variant.c. The geometry is the candidate's own. */
enum job_status compile_first_tier(const struct kernel_variant *variant,
                                   struct candidate *candidate, char problem[PROBLEM_SIZE]);
/* With the system compiler, or the target's toolchain. */
enum job_status compile_now(struct kernel_variant *variant, char problem[PROBLEM_SIZE]);
/* Each returns whether there now is optimised code. The second logs why not. */
bool load_optimised(struct kernel_variant *variant);
bool compile_optimised(struct kernel_variant *variant);
void destroy_variant(struct kernel_variant *variant);
struct experience load_experience(const struct kernel_variant *variant);
void save_experience(const struct kernel_variant *variant);

/* tuning.c. Gives a new variant the best code that earlier runs know of. */
enum job_status start_variant(struct kernel_variant *variant, char problem[PROBLEM_SIZE]);

/* optimiser.c. The hottest go first. */
void optimise_in_background(struct kernel_variant *variant, uint64_t heat);

#endif
