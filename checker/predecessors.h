/* A happens-before set: the finished commands that are known to come before something.
 *
 * Commands that touch memory get serial numbers as they finish. A set tells apart only the latest
 * PREDECESSOR_WINDOW of those that it has heard of, and takes all older ones as members. So it has
 * a fixed size, whatever the shape of the command graph. */
#ifndef MANYCL_CHECKER_PREDECESSORS_H
#define MANYCL_CHECKER_PREDECESSORS_H

#include "common/basics.h"

enum { PREDECESSOR_WINDOW = 256 };

/* Zeroed, it is empty. Serial numbers start at 1. */
struct predecessors {
    uint64_t latest;
    uint64_t words[PREDECESSOR_WINDOW / 64]; /* a ring of bits */
};

bool predecessors_have(const struct predecessors *set, uint64_t serial);

/* `serial` must be above all that the set has heard of. */
void predecessors_add(struct predecessors *set, uint64_t serial);

void predecessors_merge(struct predecessors *set, const struct predecessors *more);

#endif
