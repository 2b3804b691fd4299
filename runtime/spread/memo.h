/* A kernel's latest division. Programs repeat their launches, and dividing one can take longer than
 * running it. Any thread may call. */
#ifndef MANYCL_RUNTIME_SPREAD_MEMO_H
#define MANYCL_RUNTIME_SPREAD_MEMO_H

#include "runtime/spread/forecast.h"

/* The split needs its launch, properties and members. If the latest was alike in all that matters,
 * this gives it that one's dimension and slice count, and stores each member's slices. */
bool recall_division(struct split *split, uint64_t *counts);

/* Does nothing if memory is short. */
void remember_division(const struct split *split, const uint64_t *counts);

#endif
