/* Decides where values live when a C variable will not do: lanes that are passed to routines by
 * address, and anything that must outlast a barrier. Places are reused once their value is dead,
 * so that the lanes in use stay in the first-level cache. */
#ifndef MANYCL_COMPILER_BACKEND_STORAGE_H
#define MANYCL_COMPILER_BACKEND_STORAGE_H

#include "compiler/ir/ir.h"

enum area {
    AREA_NONE,   /* a C variable only */
    AREA_INLINE, /* a scalar that is written out where it is used */
    AREA_SHARED, /* one for the PE */
    AREA_STATIC, /* likewise, for a static variable, which has no C variable */
    AREA_FRAME,  /* one for each chunk of the work-group */
    AREA_LOADED, /* the lanes stay in the memory that they were loaded from */
    AREA_STORED, /* the lanes are computed straight into the memory that they are stored to */
};

/* A value or variable, or several that share a place. Positions are node ids. */
struct slot {
    const struct ir_node *node; /* the value, or the variable's DECLARE */
    char name[12];              /* of its C variable */
    uint32_t start, end;
    enum area area;
    bool is_view; /* a masked load: the lanes stay where they are if they can, else come here */
    uint64_t offset;
    struct slot *next; /* among those with a place in the frame */
};

/* The frame starts with the number of the barrier where its chunk stopped. */
enum { FRAME_HEADER_SIZE = 8 };

struct storage {
    struct slot **of_node, **of_variable;
    struct slot *in_frame; /* by their start */
    uint64_t shared_size, frame_size;
    uint64_t variable_size;    /* of all the C variables, which libtcc keeps apart on the stack */
    uint32_t *barriers_before; /* by position; counts only those in a RESUMABLE */
};

/* The kernel's nodes must be numbered in order, as the passes leave them. */
struct storage plan_storage(const struct ir_kernel *kernel, unsigned lanes, bool lanes_in_memory);

static inline enum ir_type slot_type(const struct slot *slot) {
    return slot->node->opcode == IR_DECLARE ? slot->node->variable->type : slot->node->type;
}

/* Whether the lanes lie in memory just as they do in a slot. */
static inline bool is_block(const struct ir_node *access) {
    return access->access.per_lane && access->access.size >= 4 && !access->access.is_volatile &&
           access->access.stride == access->access.size && access->access.field_count == 0 &&
           !access->operands[IR_VARYING_OFFSET] && !access->operands[IR_BASE]->is_wide;
}

#endif
