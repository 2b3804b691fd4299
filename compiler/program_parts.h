/* What a program is made of. For the files that build, save and cache programs. */
#ifndef MANYCL_COMPILER_PROGRAM_PARTS_H
#define MANYCL_COMPILER_PROGRAM_PARTS_H

#include "compiler/frontend/link/link.h"
#include "compiler/program.h"

struct program {
    atomic_uint references;
    enum program_kind kind;
    struct arena arena;
    struct unit **units; /* retained */
    size_t unit_count;
    struct linkage linkage;                    /* all zeros unless it is an executable */
    struct variant_set **variants;             /* one for each kernel */
    _Atomic(struct kept_analysis *) *analyses; /* likewise; NULL until it is asked for */
    _Atomic(struct sweep_kernel *) sweeps;     /* the programs that it owns: see sweep.h */

    /* Of such a program. Its owner counts the references to both. */
    struct program *owner;
    const struct set_plan *set_plan;
};

/* Makes room for what is kept of each of the linkage's kernels, or takes the arena's escape. */
void program_prepare_kernels(struct program *program);

/* Copes with a half-built program. */
void program_destroy(struct program *program);

#endif
