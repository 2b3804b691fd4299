/* Choosing a launch's local size, and how many of its work-items run as one on each tier. */
#ifndef MANYCL_COMPILER_JIT_GEOMETRY_H
#define MANYCL_COMPILER_JIT_GEOMETRY_H

#include "compiler/jit/prepared.h"

/* What a variant is compiled for. Launches with equal mappings share one. */
struct lane_mapping {
    struct geometry geometries[2]; /* by dialect */
    const char *declined[2];       /* why that width is 1, or NULL */
    uint64_t group_granule;        /* not part of the code, so it may differ between launches */
};

bool launch_is_compact(const struct launch_request *request, const struct kernel_launch *launch);

/* Also gives the launch a local size if it has none, and its group counts. */
struct lane_mapping choose_mapping(const struct prepared_kernel *prepared,
                                   const struct launch_request *request,
                                   struct kernel_launch *launch);

/* "coalesced: ..." or "not coalesced: ...". */
const char *explain_width(struct arena *arena, const struct lane_mapping *mapping,
                          enum dialect dialect, const struct kernel_summary *summary);

bool same_code(const struct lane_mapping *a, const struct lane_mapping *b);

#endif
