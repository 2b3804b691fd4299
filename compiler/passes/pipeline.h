/* From the front end's IR to IR that a back end only has to print. */
#ifndef MANYCL_COMPILER_PASSES_PIPELINE_H
#define MANYCL_COMPILER_PASSES_PIPELINE_H

#include "compiler/ir/builder.h"
#include "compiler/passes/instrumentation.h"

/* A launch is compact if its buffers and ids all stay below this. Its ids then fit in an int, and
 * its offsets can be computed in 32 bits, with room for those of inactive lanes. */
#define COMPACT_LIMIT ((UINT64_C(1) << 31) - (UINT64_C(1) << 26))

/* The launches that one piece of code serves, and how their work-items map to lanes. */
struct geometry {
    uint32_t dimensions;
    uint32_t local_size[3]; /* zeros if the code reads it at run time, which needs merges_groups */
    uint32_t width;         /* work-items in a chunk, which run as one */
    uint32_t lanes;         /* the width, rounded up to what the back end can do */
    bool is_compact;
    bool merges_groups; /* chunks run along whole rows, across neighbouring work-groups */
    bool has_tail;      /* under merges_groups: a row's last chunk may be partly empty */
    bool spans_rows;    /* otherwise: a chunk may hold several rows of its work-group */
};

/* What choosing a geometry needs to know of a kernel. */
struct kernel_summary {
    bool is_debugged, is_checked;
    bool has_barrier, uses_local_memory;
    bool reads_local_shape;     /* it asks for a local id, a group id or the local size */
    bool reads_place_in_row;    /* it asks for the local id or group id of dimension 0 */
    unsigned highest_dimension; /* that it asks about */
    bool has_loop, has_divergent_loop;
    bool may_wait;      /* a loop watches global memory, so it may wait for another work-group */
    bool has_walk;      /* each work-item goes through its own stretch of memory */
    bool has_lone_walk; /* and one element at a time */
    const char *hazard; /* why lanes in lockstep would be wrong, or NULL */
    uint32_t hazard_line;
    bool rows_part_at_barriers; /* so a chunk must hold only one */
    uint64_t private_size;
    size_t node_count;
    /* Rough cycles for one work-item in optimised code: alone, and as one of many lanes. */
    double scalar_cost, lane_cost;
    /* Of the costliest loop, or of the kernel if it has none: operations on varying values, and
     * the 32-bit varying values that it carries from turn to turn. */
    unsigned hot_operations, hot_carried_values;
    unsigned hot_strided_accesses;
    bool hot_loop_diverges;
};

/* The start of the PE's scratch holds tallies and private objects. Back ends put their own data
 * after them. */
struct scratch_layout {
    uint64_t private_size; /* with the tallies */
    uint32_t chunk_count;  /* chunks that are under way at once: those of a group with barriers */
};

struct pipeline_options {
    const struct kernel_signature *signature;
    unsigned instrumentation; /* bits of enum instrumentation */
    bool is_cancellable;      /* even within a work-group */
    bool has_fma;
    bool is_compact;
    unsigned pack_lanes;
    /* If set, it is called after each pass. */
    void (*inspect)(const struct ir_kernel *kernel, const char *pass, void *state);
    void *inspect_state;
};

/* What any compiler would do, for any machine. Counters measure its result, and analysis reads it.
 */
void pipeline_tidy(struct ir_kernel *kernel, const struct pipeline_options *options);

/* That, and the other passes that hold for any geometry. */
void pipeline_prepare(struct ir_kernel *kernel, const struct pipeline_options *options,
                      struct kernel_summary *summary);

/* The rest. `copy_budget` bounds the nodes spent on paths without masks. */
void pipeline_specialise(struct ir_kernel *kernel, const struct pipeline_options *options,
                         const struct geometry *geometry, size_t copy_budget,
                         struct scratch_layout *layout);

#endif
