/* The default rule of a split: the division that the timing model expects to end soonest. */
#ifndef MANYCL_RUNTIME_SPREAD_BALANCE_H
#define MANYCL_RUNTIME_SPREAD_BALANCE_H

#include "runtime/spread/forecast.h"

/* As divide_slices. */
bool balance_slices(const struct split *split, uint64_t *counts);

#endif
