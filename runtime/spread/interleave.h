/* The command that interleaves parameter sets, or takes them apart again. */
#ifndef MANYCL_RUNTIME_SPREAD_INTERLEAVE_H
#define MANYCL_RUNTIME_SPREAD_INTERLEAVE_H

#include "runtime/commands/command.h"

struct interleaving {
    cl_mem sets; /* `set_count` sets, one after another */
    cl_mem rows; /* a row of `width` elements for each element of a set */
    size_t set_count, set_size, element_size, width;
    bool is_undone; /* the bytes go from the rows back to the sets */
};

/* A command to enqueue or discard, or NULL and a refusal. */
cl_event interleaving_create(const struct request *request, const struct interleaving *what);

#endif
