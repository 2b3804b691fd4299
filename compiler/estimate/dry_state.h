/* The inside of a dry run, which two files share:
 *   dry_run.c       follows control and computes values, for all lanes in lockstep
 *   dry_effects.c   carries out accesses, image calls and copies, and notes what they touch */
#ifndef MANYCL_COMPILER_ESTIMATE_DRY_STATE_H
#define MANYCL_COMPILER_ESTIMATE_DRY_STATE_H

#include "compiler/estimate/dry_memory.h"

enum { LANE_WORDS = KERNEL_MAX_GROUP_SIZE / 64, MOST_PENDING_COPIES = 32 };

struct lane_set {
    uint64_t words[LANE_WORDS];
};

struct pending_copy {
    uint64_t event, bytes;
    uint64_t operations_before;
    struct copied_bytes *total;
};

struct dry_run {
    struct arena *arena;
    const struct dry_launch *launch;
    const struct address_slice *slice;
    struct dry_memory memory;
    uint64_t **values, **variables; /* for each lane, made when first used */
    struct lane_set **leavers;      /* by BLOCK or LOOP: the lanes that have broken out of it */
    const struct ir_node **functions;

    /* Of the present call. */
    const struct dry_item *items;
    unsigned item_count, word_count;
    unsigned active_count;
    uint16_t active[KERNEL_MAX_GROUP_SIZE];
    struct dry_trace trace;
    uint32_t phase;
    unsigned loop_depth;
    uint64_t words, most_words;
    uint64_t loop_limit; /* the effort at which the present loops end */
    struct pending_copy pending[MOST_PENDING_COPIES];
    unsigned pending_count;
};

/* A node's value in each lane. */
struct column {
    const uint64_t *values;
    unsigned mask; /* 0 for a constant */
};

static inline uint64_t in_lane(struct column column, unsigned lane) {
    return column.values[lane & column.mask];
}

/* Of dry_run.c. */
uint64_t *dry_values(struct dry_run *run, const struct ir_node *node);
struct column dry_operand(struct dry_run *run, const struct ir_node *node, unsigned index);

/* Of dry_effects.c. Each is for the active lanes. */
void dry_access(struct dry_run *run, const struct ir_node *node);
void dry_test_space(struct dry_run *run, const struct ir_node *node);
void dry_image_call(struct dry_run *run, const struct ir_node *node);
void dry_copy(struct dry_run *run, const struct ir_node *node);
void dry_wait(struct dry_run *run, const struct ir_node *node);

#endif
