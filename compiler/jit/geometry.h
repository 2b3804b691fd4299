/* Choosing a launch's local size, and how many of its work-items run as one on each tier. */
#ifndef MANYCL_COMPILER_JIT_GEOMETRY_H
#define MANYCL_COMPILER_JIT_GEOMETRY_H

#include "compiler/jit/prepared.h"

/* Tuning tries one lane, and 1, 2, 4 or 8 packs. */
enum { WIDTH_COUNT = 5 };

/* What a variant is compiled for. Launches with equal mappings share one. */
struct lane_mapping {
    struct geometry geometries[2]; /* to start from, by dialect */
    uint16_t widest;               /* that tuning may try, or 0 if it may not */
    uint16_t has_tail_at_widest;
    /* The rest is not part of the code. */
    const char *declined[2]; /* why that width is 1, or NULL */
    uint64_t group_granule;
};

enum { MAPPING_CODE_SIZE = offsetof(struct lane_mapping, has_tail_at_widest) + sizeof(uint16_t) };

/* IF_COMPACT, IF_TRANSPOSABLE and IF_NON_UNIFORM, where they hold. */
unsigned shape_conditions(const struct launch_request *request, const struct kernel_launch *launch);

/* Also gives the launch a local size if it has none, and its group counts. */
struct lane_mapping choose_mapping(const struct prepared_kernel *prepared,
                                   const struct launch_request *request,
                                   struct kernel_launch *launch);

/* For tuning. Each returns false, and leaves the geometry alone, if there is no such width. */
bool geometry_at_width(const struct prepared_kernel *prepared, const struct lane_mapping *mapping,
                       uint32_t width, struct geometry *geometry);
bool step_width(const struct prepared_kernel *prepared, const struct lane_mapping *mapping,
                bool is_wider, struct geometry *geometry);

/* "coalesced: ..." or "not coalesced: ...". */
const char *explain_width(struct arena *arena, const struct geometry *geometry,
                          const char *declined, const struct kernel_summary *summary);

bool same_code(const struct lane_mapping *a, const struct lane_mapping *b);

#endif
