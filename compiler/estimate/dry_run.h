/* Runs some work-items of a launch through its kernel's slice, to see what they touch.
 *
 * A dry run reads the launch's buffers but changes nothing, so it may take any work-items in any
 * order, stop early, and give the same answer however the real ones are scheduled. It is called
 * within a job, before the launch begins. */
#ifndef MANYCL_COMPILER_ESTIMATE_DRY_RUN_H
#define MANYCL_COMPILER_ESTIMATE_DRY_RUN_H

#include "abi/footprint.h"
#include "abi/kernel.h"
#include "common/arena.h"
#include "compiler/estimate/slice.h"

/* The bytes of a buffer or image argument. Zeros for any other. */
struct dry_buffer {
    const char *data;
    uint64_t size;
};

struct dry_launch {
    const struct address_slice *slice;
    const struct kernel_launch *launch;
    const struct dry_buffer *buffers; /* by parameter */
    uint64_t local_memory_size;
};

struct dry_item {
    uint64_t group;
    uint32_t index; /* within the work-group */
};

struct touch {
    uint64_t offset : 48, size : 16;
    uint16_t stream; /* parameter x STREAM_KIND_COUNT + kind */
    uint16_t lane;
    uint32_t phase; /* the barriers before it */
};

/* In the order of work-items that run in lockstep. */
struct dry_trace {
    struct touch *touches;
    size_t touch_count;
    uint64_t *bytes; /* by stream, as counters would have them */
    bool is_cut;     /* some loops were ended early */
    uint64_t steps;  /* a measure of the work that it took */
    /* If the kernel has asynchronous copies. */
    uint64_t operations, overlapped_operations;
    struct copied_bytes {
        uint64_t all, blocking;
    } copied_once, copied_in_loops;
};

struct dry_run;

struct dry_run *dry_run_create(struct arena *arena, const struct dry_launch *launch);

/* Takes up to KERNEL_MAX_GROUP_SIZE work-items, and cuts their loops short at about `most_words`
 * of 4 bytes. Later calls see what earlier ones have stored. */
struct dry_trace dry_run_items(struct dry_run *run, const struct dry_item *items, unsigned count,
                               uint64_t most_words);

#endif
