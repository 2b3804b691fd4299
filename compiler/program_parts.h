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
};

#endif
