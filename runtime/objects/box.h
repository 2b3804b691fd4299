/* Moving bytes. Every read, write, copy and fill, of a buffer or an image, works on boxes. */
#ifndef MANYCL_RUNTIME_OBJECTS_BOX_H
#define MANYCL_RUNTIME_OBJECTS_BOX_H

#include "common/thread.h"

enum { LARGEST_PATTERN = 128 };

/* `width` is in bytes. */
struct extent {
    size_t width, rows, slices;
};

/* Where the rows are. They rise in memory and do not overlap. */
struct box {
    char *start;
    size_t row_pitch, slice_pitch;
};

static inline struct extent line_extent(size_t size) {
    return (struct extent){size, 1, 1};
}

static inline size_t extent_size(struct extent extent) {
    return extent.width * extent.rows * extent.slices;
}

/* The size of a plain copy that takes about as long: each row touches at least a cache line. */
static inline size_t extent_cost(struct extent extent) {
    return larger_of(extent.width, CACHE_LINE_SIZE) * extent.rows * extent.slices;
}

/* A box with no gaps. The caller knows whether it may be written. */
static inline struct box packed_box(const void *start, struct extent extent) {
    return (struct box){(char *)start, extent.width, extent.width * extent.rows};
}

bool boxes_overlap(struct box a, struct box b, struct extent extent);

/* Large ones are shared among several threads. A row holds a whole number of patterns. */
void box_copy(struct box target, struct box source, struct extent extent);
void box_fill(struct box target, const void *pattern, size_t pattern_size, struct extent extent);

#endif
