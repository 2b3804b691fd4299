/* What a work-group's touches come to at each line size: see abi/footprint.h. */
#ifndef MANYCL_RUNTIME_RECORDER_LINE_USE_H
#define MANYCL_RUNTIME_RECORDER_LINE_USE_H

#include "compiler/estimate/dry_run.h"
#include "compiler/estimate/word_map.h"

/* A line's key in a map. Each stream has lines of its own. */
static inline uint64_t line_key(struct touch touch, uint64_t line) {
    return (line << 16 | touch.stream) + 1;
}

static inline uint64_t first_line(struct touch touch, unsigned line_bits) {
    return (uint64_t)touch.offset >> line_bits;
}

static inline uint64_t last_line(struct touch touch, unsigned line_bits) {
    return ((uint64_t)touch.offset + touch.size - 1) >> line_bits;
}

struct neighbour {
    uint64_t distance; /* in work-groups */
    /* The highest dimension in which it lies elsewhere, and the share of all work-groups that have
     * such a neighbour. */
    unsigned dimension;
    uint64_t share;
    struct dry_trace trace;
};

struct group_sample {
    uint64_t group_count; /* of the launch */
    unsigned group_size;
    struct dry_trace own, distant;
    struct neighbour neighbours[NEIGHBOUR_COUNT]; /* the nearest first */
    unsigned neighbour_count;
};

/* `streams` has, by a touch's stream, where its figures go, or NULL if `own` has no such touch. */
void measure_lines(struct arena *arena, const struct group_sample *sample,
                   struct stream *const *streams, size_t stream_count);

#endif
