/* Things in order of when they are due, and of their numbers within one moment: a binary heap. */
#ifndef MANYCL_MODEL_AGENDA_H
#define MANYCL_MODEL_AGENDA_H

#include "model/profile.h"

struct appointment {
    picoseconds due;
    size_t number;
};

/* The owner provides room in `entries` for all that it adds. The first entry is the earliest. */
struct agenda {
    struct appointment *entries;
    size_t count;
};

void agenda_add(struct agenda *agenda, picoseconds due, size_t number);

/* Takes the earliest entry if it is due by `now`. */
bool agenda_take(struct agenda *agenda, picoseconds now, size_t *number);

#endif
