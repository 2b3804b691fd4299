/* Things in order of when they are due, and of their numbers within one moment: a binary heap. */
#ifndef MANYCL_MODEL_HEAP_H
#define MANYCL_MODEL_HEAP_H

#include "model/profile.h"

struct heap_entry {
    picoseconds due;
    size_t number;
};

/* The owner provides room in `entries` for all that it adds. The first entry is the earliest. */
struct heap {
    struct heap_entry *entries;
    size_t count;
};

void heap_add(struct heap *heap, picoseconds due, size_t number);

/* Takes the earliest entry if it is due by `now`. */
bool heap_take(struct heap *heap, picoseconds now, size_t *number);

#endif
