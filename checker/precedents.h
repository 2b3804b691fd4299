/* Which finished commands are known to come before something.
 *
 * Commands that touch memory get serial numbers as they finish. A set tells apart only the latest
 * PRECEDENT_WINDOW of those that it has heard of, and takes all older ones as members. So it has a
 * fixed size, whatever the shape of the command graph. */
#ifndef MANYCL_CHECKER_PRECEDENTS_H
#define MANYCL_CHECKER_PRECEDENTS_H

#include "common/basics.h"

enum { PRECEDENT_WINDOW = 256 };

/* Zeroed, it is empty. Serial numbers start at 1. */
struct precedents {
    uint64_t latest;
    uint64_t words[PRECEDENT_WINDOW / 64]; /* a ring of bits */
};

bool precedents_have(const struct precedents *set, uint64_t serial);

/* `serial` must be above all that the set has heard of. */
void precedents_add(struct precedents *set, uint64_t serial);

void precedents_merge(struct precedents *set, const struct precedents *more);

#endif
