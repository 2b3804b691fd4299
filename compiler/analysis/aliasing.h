/* Which accesses may touch the same bytes.
 *
 * Each address space is cut into regions, which are whole objects or several of them. An access is
 * marked with its region once, and its copies keep the mark, so nothing ever makes it stale. */
#ifndef MANYCL_COMPILER_ANALYSIS_ALIASING_H
#define MANYCL_COMPILER_ANALYSIS_ALIASING_H

#include "compiler/analysis/provenance.h"

/* A bit for each region. */
typedef uint64_t region_set;

enum { REGIONS_IN_SPACE = 21, REGION_COUNT = 3 * REGIONS_IN_SPACE };

static const region_set all_regions = (UINT64_C(1) << REGION_COUNT) - 1;

/* A value for access.region. `distinct` has the buffers that overlap no other argument. */
static inline uint8_t find_region(const struct provenance *provenance, const struct ir_node *access,
                                  argument_set distinct) {
    const struct ir_object *root = root_of(provenance, access->operands[IR_BASE]);
    if (!root)
        return 0;
    if (root->kind == IR_BUFFER_ARGUMENT && !(distinct & argument_bit(root->parameter)))
        return REGIONS_IN_SPACE;
    return (uint8_t)(1 + root->id % (REGIONS_IN_SPACE - 1));
}

/* Nothing writes constant memory, so it has none. */
static inline region_set regions_of(const struct ir_node *access) {
    enum address_space space = access->access.space;
    if (space == SPACE_GENERIC)
        return all_regions;
    region_set regions = access->access.region ? UINT64_C(1) << (access->access.region - 1)
                                               : (UINT64_C(1) << REGIONS_IN_SPACE) - 1;
    return space == SPACE_CONSTANT ? 0 : regions << REGIONS_IN_SPACE * smaller_of(space, 2);
}

/* After any effect but a store, what other work-items wrote may have to be seen. */
static inline region_set regions_written_by(const struct ir_node *node) {
    if (node->opcode == IR_STORE)
        return regions_of(node);
    return ir_has(node, IR_EFFECT) ? all_regions : 0;
}

#endif
