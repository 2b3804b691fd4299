/* What a program is made of. For the compiler's own use. */
#ifndef MANYCL_COMPILER_PROGRAM_PARTS_H
#define MANYCL_COMPILER_PROGRAM_PARTS_H

#include "compiler/frontend/link/link.h"
#include "compiler/program/program.h"

enum derived_kind { DERIVED_PREPARED, DERIVED_ANALYSIS, DERIVED_SLICE, DERIVED_SWEEP };

/* The first member of something that is made from a kernel on demand, and kept with its program. */
struct derived {
    struct derived *next;
    enum derived_kind kind;
    void (*release)(struct derived *derived); /* if it holds more than its arena */
    struct arena arena;
};

struct kernel_record {
    _Atomic(struct derived *) derived; /* the newest first; reading takes no lock */
    atomic_int adder;                  /* the process in which a thread is compiling it, or 0 */
};

struct program {
    atomic_uint references;
    enum program_kind kind;
    struct arena arena;
    struct unit **units; /* retained */
    size_t unit_count;
    struct linkage linkage;        /* all zeros unless it is an executable */
    struct kernel_record *records; /* one for each kernel */
    _Atomic(struct window_heap *) device_memory;
    _Atomic(void *) device_constants;

    /* Of a program that runs sweeps. Its owner counts the references to both. */
    struct program *owner;
    const struct set_plan *set_plan;
};

/* Hands it over to the program. */
void keep_derived(struct kernel_record *record, struct derived *derived);
/* For one that is from calloc, and was not kept. */
void destroy_derived(struct derived *derived);
void destroy_records(struct program *program);

#endif
