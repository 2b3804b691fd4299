/* How a launch goes through its buffers, whatever the machine: enough to price any line size and
 * any cache size. The recorder takes it from a few work-groups, and the model scales it to the
 * launch's counts. Addresses are offsets in their buffers. Shares are in parts of FOOTPRINT_WHOLE.
 *
 * All members are uint64_t, so a footprint is also a plain list of numbers. */
#ifndef MANYCL_ABI_FOOTPRINT_H
#define MANYCL_ABI_FOOTPRINT_H

#include "abi/counts.h"

#include <stddef.h>

enum {
    FOOTPRINT_WHOLE = 1000000,
    SMALLEST_LINE_BITS = 2,
    LINE_SIZE_COUNT = 11, /* from 4 bytes to 4 KB */
    REUSE_BIN_COUNT = 87,
    NEIGHBOUR_COUNT = 7,
};

/* Bins of reuse distances start at 1, 2 and 3, and then at four even steps in each doubling. */
static inline uint64_t bin_start(unsigned bin) {
    return bin < 3 ? bin + 1 : (UINT64_C(4) + (bin - 3) % 4) << (bin - 3) / 4;
}

/* Of a distance above 0. It may be past the last bin. */
static inline unsigned bin_of(uint64_t distance) {
    if (distance < 4)
        return (unsigned)distance - 1;
    unsigned doublings = 61 - (unsigned)__builtin_clzll(distance);
    return 4 * doublings + (unsigned)(distance >> doublings) - 1;
}

/* The accesses of one kind to one buffer. */
enum stream_kind {
    STREAM_READS,
    STREAM_WRITES,
    STREAM_ATOMICS,
    STREAM_COPIES_IN,
    STREAM_COPIES_OUT,
    STREAM_KIND_COUNT
};

/* One work-group's stream, at one line size. An access touches each line that it spans. */
struct line_use {
    uint64_t touches, lines; /* in all, and distinct */
    /* Touches of a line since whose last touch its kind had touched bin_start(i) others or more. */
    uint64_t reuses[REUSE_BIN_COUNT];
    /* The share of the lines that its nearest 1 + i neighbours had not touched. */
    uint64_t fresh[NEIGHBOUR_COUNT];
    uint64_t common;  /* the share of the lines that a distant work-group touches too */
    uint64_t hottest; /* of atomics: the share of the launch's that fall on its busiest line */
};

struct stream {
    uint64_t buffer, kind;
    uint64_t bytes;  /* that the sample accessed */
    uint64_t extent; /* the bytes that the launch ranges over, or 0 for the whole buffer */
    struct line_use by_line_size[LINE_SIZE_COUNT];
};

struct footprint {
    /* How many work-groups earlier each neighbour is, nearest first. The rest are 0. */
    uint64_t distances[NEIGHBOUR_COUNT];
    uint64_t overlapped; /* the share of the operations done while a copy is under way */
    uint64_t blocking;   /* the share of the copied bytes that are waited for at once */
    uint64_t stream_count;
    struct stream streams[]; /* those that the sample showed */
};

static inline size_t footprint_size(size_t stream_count) {
    return sizeof(struct footprint) + stream_count * sizeof(struct stream);
}

/* An atomic counts as the bytes of an int. */
static inline uint64_t stream_bytes(const struct memory_traffic *traffic, enum stream_kind kind) {
    const uint64_t bytes[] = {traffic->bytes_read, traffic->bytes_written,
                              traffic->atomics * sizeof(int32_t), traffic->bytes_copied_in,
                              traffic->bytes_copied_out};
    return bytes[kind];
}

#endif
