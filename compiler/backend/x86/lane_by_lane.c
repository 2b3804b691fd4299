/* The slow way to load or store: one lane after another, through buffers on the stack. */
#include "compiler/backend/x86/access.h"

/* Makes room for an index in the address. */
void drop_index(struct access *access) {
    if (access->start.index)
        access->start =
            (struct address){.base = load_general(access->selector, X_LEA, true, access->start)};
}

void write_places(struct access *access) {
    drop_index(access);
    for (unsigned half = 0; half < (access->pointers[0] ? 2U : 1); half++)
        store_from(access->selector, X_VSTORE, false, in_buffer(PLACES_BUFFER, half * VECTOR_SIZE),
                   access->pointers[0] ? access->pointers[half] : access->offsets, 0);
}

/* An element of a buffer: the one numbered by `lane`, if that is a register, plus `number`. */
static struct address element(unsigned buffer, unsigned size, operand lane, unsigned number) {
    struct address address = in_buffer(buffer, number * size);
    address.index = lane;
    address.shift = (uint8_t)__builtin_ctz(size);
    return address;
}

struct address lane_address(const struct access *access, operand lane, unsigned number) {
    struct selector *selector = access->selector;
    if (is_strided(access))
        return displaced(access->start, (int32_t)number * access->stride);
    if (access->pointers[0])
        return (struct address){
            .base = load_general(selector, X_MOV, true, element(PLACES_BUFFER, 8, lane, number))};
    struct address address = access->start;
    address.index =
        load_general(selector, X_MOVSXD, false, element(PLACES_BUFFER, 4, lane, number));
    return address;
}

static void copy_element(const struct access *access, struct address memory, struct address buffer,
                         int32_t size) {
    static const uint8_t loads[] = {[1] = X_MOVZX_8, [2] = X_MOVZX_16, [4] = X_MOV, [8] = X_MOV};
    static const uint8_t stores[] = {
        [1] = X_STORE_8, [2] = X_STORE_16, [4] = X_STORE, [8] = X_STORE};
    struct selector *selector = access->selector;
    operand value =
        load_general(selector, loads[size], size == 8, access->is_store ? buffer : memory);
    store_from(selector, access->is_store ? stores[size] : X_STORE, size == 8,
               access->is_store ? memory : buffer, value, 0);
}

/* Between memory and the lane's place in each field's buffer. A load's last byte of three spills
 * zeros into the next lane's place, which is filled later. */
void copy_lane(const struct access *access, operand lane, unsigned number) {
    struct address memory = lane_address(access, lane, number);
    for (unsigned field = 0; field < access->field_count;
         field++, memory.displacement += access->size) {
        struct address buffer = element(field, access->size == 8 ? 8 : 4, lane, number);
        copy_element(access, memory, buffer, access->size == 3 ? 2 : access->size);
        if (access->size == 3)
            copy_element(access, displaced(memory, 2), displaced(buffer, 2), 1);
    }
}

void copy_buffers(const struct access *access) {
    for (unsigned field = 0; field < access->field_count; field++) {
        for (unsigned half = 0; half < halves(access); half++) {
            struct address buffer = in_buffer(field, half * VECTOR_SIZE);
            if (access->is_store)
                store_from(access->selector, X_VSTORE, false, buffer, access->values[field][half],
                           0);
            else
                give(access, field, half, load_vector(access->selector, X_VLOAD, NONE, buffer, 0));
        }
    }
}

/* `bits` has one for each lane that is on. */
void copy_active_lanes(struct access access, operand bits) {
    struct selector *selector = access.selector;
    if (is_strided(&access))
        access.offsets = lane_numbers(selector, 0, (uint32_t)access.stride);
    write_places(&access);
    if (access.is_store)
        copy_buffers(&access);
    uint32_t top = new_label(selector), end = new_label(selector);
    mark(selector, X_LABEL, top);
    general_by(selector, X_CMP, false, bits, 0);
    jump_if(selector, EQUAL, end);
    copy_lane(&access, general(selector, X_TZCNT, false, NONE, bits), 0);
    add(selector, (struct instruction){X_BLSR, .result = bits, NONE, bits});
    mark(selector, X_JUMP, top);
    mark(selector, X_LABEL, end);
    if (!access.is_store)
        copy_buffers(&access);
}
