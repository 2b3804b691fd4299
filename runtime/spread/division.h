/* The rules that say how many slices of a range each device gets. */
#ifndef MANYCL_RUNTIME_SPREAD_DIVISION_H
#define MANYCL_RUNTIME_SPREAD_DIVISION_H

#include "runtime/spread/forecast.h"

/* Stores a count for each member, which may be 0. Together they are all the slices, and the members
 * take them in order. It may refuse the call. */
bool divide_slices(const struct split *split, uint64_t *counts);

#endif
