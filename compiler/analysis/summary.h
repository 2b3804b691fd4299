/* What choosing a geometry needs to know of a kernel. It holds no pointer into the kernel. */
#ifndef MANYCL_COMPILER_ANALYSIS_SUMMARY_H
#define MANYCL_COMPILER_ANALYSIS_SUMMARY_H

#include "compiler/analysis/shapes.h"

struct kernel_summary {
    bool has_barrier, uses_local_memory;
    bool reads_local_shape;     /* it asks for a local id, a group id or the local size */
    bool reads_place_in_row;    /* it asks for the local id or group id of dimension 0 */
    unsigned highest_dimension; /* that it asks about */
    bool has_loop, has_divergent_loop;
    bool has_walk;      /* each work-item goes through its own stretch of memory */
    bool has_lone_walk; /* and one element at a time */
    const char *hazard; /* why lanes in lockstep would be wrong, or NULL */
    uint32_t hazard_line;
    bool may_wait;               /* a work-group may wait for another through global memory */
    bool rows_part_at_barriers;  /* so a chunk must hold only one */
    bool lanes_part_at_barriers; /* some of a row may reach a barrier that others do not */
    uint64_t private_size;
    size_t node_count;
    /* Rough cycles for one work-item in optimised code: alone, and as one of many lanes. */
    double scalar_cost, lane_cost;
    /* Of the costliest loop, or of the kernel if it has none: operations on varying values, and
     * the 32-bit varying values that it carries from one iteration to the next. */
    unsigned hot_operations, hot_carried_values;
    unsigned hot_strided_accesses;
    bool hot_loop_diverges;
};

/* Reads a kernel whose queries are not yet answered. */
struct kernel_summary summarise_kernel(const struct ir_kernel *kernel);

/* For that: sets the hazard, may_wait, and what parts at barriers. */
void find_hazards(const struct ir_kernel *kernel, const struct shapes *shapes,
                  struct kernel_summary *summary);

#endif
