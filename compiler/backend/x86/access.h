/* What the parts of a wide load or store share. A lane that is off never touches global memory, and
 * where lanes store to one address, the highest wins. */
#ifndef MANYCL_COMPILER_BACKEND_X86_ACCESS_H
#define MANYCL_COMPILER_BACKEND_X86_ACCESS_H

#include "compiler/backend/x86/select.h"

enum { HALF_SIZE = VECTOR_SIZE / 2, HALF_PACK = PACK / 2, PLACES_BUFFER = IR_MOST_FIELDS };

/* One pack of one access, or of the fields of a record. */
struct access {
    struct selector *selector;
    bool is_store;
    enum address_space space;
    int32_t size;
    unsigned field_count;
    operand mask;
    operand values[IR_MOST_FIELDS][2]; /* the second is the upper half of 64-bit lanes */

    /* Lane i is at a pointer of its own, or at `start` plus its offset, or else plus i strides. */
    operand pointers[2], offsets;
    struct address start;
    int32_t stride;
};

static inline unsigned halves(const struct access *access) {
    return access->size == 8 ? 2 : 1;
}

static inline bool is_strided(const struct access *access) {
    return !access->pointers[0] && !access->offsets;
}

static inline bool is_contiguous(const struct access *access) {
    return is_strided(access) && access->stride == access->size && access->field_count == 1;
}

static inline void give(const struct access *access, unsigned field, unsigned half, operand value) {
    move(access->selector, access->values[field][half], value);
}

/* lane_by_lane.c */
void drop_index(struct access *access);
void write_places(struct access *access);
struct address lane_address(const struct access *access, operand lane, unsigned number);
void copy_lane(const struct access *access, operand lane, unsigned number);
void copy_buffers(const struct access *access);
void copy_active_lanes(struct access access, operand bits);

/* whole_packs.c */
void access_all_lanes(struct access access);

#endif
