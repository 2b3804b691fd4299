/* Loads and stores of lanes, a pack at a time. A lane that is off never touches memory, and where
 * lanes store to one address, the highest wins.
 *
 * Most accesses have a quick way for when all lanes are on, and otherwise go lane by lane through
 * buffers on the stack. */
#include "compiler/backend/x86/select.h"

#include <stdlib.h>
#include <string.h>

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

static unsigned halves(const struct access *access) {
    return access->size == 8 ? 2 : 1;
}

static bool is_strided(const struct access *access) {
    return !access->pointers[0] && !access->offsets;
}

static bool is_contiguous(const struct access *access) {
    return is_strided(access) && access->stride == access->size && access->field_count == 1;
}

static void give(const struct access *access, unsigned field, unsigned half, operand value) {
    move(access->selector, access->values[field][half], value);
}

/* Lane by lane */

/* Makes room for an index in the address. */
static void drop_index(struct access *access) {
    if (access->start.index)
        access->start =
            (struct address){.base = load_general(access->selector, X_LEA, true, access->start)};
}

static void write_places(struct access *access) {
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

static struct address lane_address(const struct access *access, operand lane, unsigned number) {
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
static void copy_lane(const struct access *access, operand lane, unsigned number) {
    struct address memory = lane_address(access, lane, number);
    for (unsigned field = 0; field < access->field_count;
         field++, memory.displacement += access->size) {
        struct address buffer = element(field, access->size == 8 ? 8 : 4, lane, number);
        copy_element(access, memory, buffer, access->size == 3 ? 2 : access->size);
        if (access->size == 3)
            copy_element(access, displaced(memory, 2), displaced(buffer, 2), 1);
    }
}

static void copy_buffers(const struct access *access) {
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
static void copy_active_lanes(struct access access, operand bits) {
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

/* Single elements, with all lanes on */

/* Each half of the result is put together from 16-byte pieces of the stretch that the lanes span.
 */
static operand shuffle_in(const struct access *access) {
    struct selector *selector = access->selector;
    int32_t last = (PACK - 1) * access->stride, lowest = last < 0 ? last : 0;
    int32_t end = lowest + abs(last) + access->size,
            piece = end - lowest < HALF_SIZE ? HALF_SIZE / 2 : HALF_SIZE;
    int32_t per_piece = (piece - access->size) / abs(access->stride) + 1;
    operand result = NONE;
    for (int32_t first = 0; first < HALF_PACK; first += per_piece) {
        int32_t count = first + per_piece < HALF_PACK ? per_piece : HALF_PACK - first;
        int8_t order[VECTOR_SIZE];
        memset(order, -1, sizeof order);
        struct address pieces[2];
        for (int32_t half = 0; half < 2; half++) {
            int32_t lane = half * HALF_PACK + first;
            int32_t from = (access->stride < 0 ? lane + count - 1 : lane) * access->stride;
            from = from + piece > end ? end - piece : from;
            pieces[half] = displaced(access->start, from);
            for (int32_t i = lane; i < lane + count; i++)
                for (int32_t byte = 0; byte < access->size; byte++)
                    order[4 * i + byte] = (int8_t)(i * access->stride + byte - from);
        }
        operand bytes = load_vector(selector, piece == HALF_SIZE ? X_VLOAD_128 : X_VMOVQ_IN, NONE,
                                    pieces[0], 0);
        bytes = piece == HALF_SIZE
                    ? load_vector(selector, X_VINSERTI128, bytes, pieces[1], 1)
                    : vector(selector, X_VINSERTI128, bytes,
                             load_vector(selector, X_VMOVQ_IN, NONE, pieces[1], 0), 1);
        bytes = vector(selector, X_VPSHUFB, bytes, vector_constant(selector, order), 0);
        result = result ? vector(selector, X_VPOR, result, bytes, 0) : bytes;
    }
    return result;
}

/* One register of lanes, from `first` on. */
static operand insert_lanes(const struct access *access, unsigned first) {
    static const uint8_t inserts[] = {
        [1] = X_VPINSRB, [2] = X_VPINSRW, [3] = X_VPINSRW, [4] = X_VPINSRD, [8] = X_VPINSRQ};
    struct selector *selector = access->selector;
    unsigned count = access->size == 8 ? 2 : HALF_PACK, step = access->size == 1  ? 4
                                                               : access->size < 4 ? 2
                                                                                  : 1;
    operand parts[2];
    for (unsigned part = 0; part < 2; part++) {
        parts[part] = access->size < 4 ? constant_32(selector, 0) : NONE;
        for (unsigned i = 0; i < count; i++) {
            enum operation operation = parts[part]         ? inserts[access->size]
                                       : access->size == 8 ? X_VMOVQ_IN
                                                           : X_VMOVD_IN;
            struct address address = lane_address(access, NONE, first + part * count + i);
            parts[part] =
                load_vector(selector, operation, parts[part], address, (int32_t)(i * step));
            if (access->size == 3)
                parts[part] = load_vector(selector, X_VPINSRB, parts[part], displaced(address, 2),
                                          (int32_t)(4 * i + 2));
        }
    }
    return vector(selector, X_VINSERTI128, parts[0], parts[1], 1);
}

static operand load_once(const struct access *access) {
    struct selector *selector = access->selector;
    if (access->size >= 4)
        return load_vector(selector, access->size == 8 ? X_VBROADCASTSD : X_VBROADCASTSS, NONE,
                           access->start, 0);
    return splat(
        selector, IR_I32,
        load_general(selector, access->size == 1 ? X_MOVZX_8 : X_MOVZX_16, false, access->start));
}

static operand load_register(const struct access *access, unsigned half) {
    static const uint8_t loads[] = {
        [1] = X_VPMOVZXBD, [2] = X_VPMOVZXWD, [4] = X_VLOAD, [8] = X_VLOAD};
    if (is_contiguous(access) && access->size != 3)
        return load_vector(access->selector, loads[access->size], NONE,
                           displaced(access->start, (int32_t)half * VECTOR_SIZE), 0);
    if (is_strided(access) && access->stride == 0 && access->size != 3)
        return load_once(access);
    bool is_dense = is_strided(access) && access->size <= 4 &&
                    abs(access->stride) >= access->size && abs(access->stride) <= HALF_SIZE;
    return is_dense ? shuffle_in(access) : insert_lanes(access, half * HALF_PACK);
}

static void store_contiguous(const struct access *access) {
    struct selector *selector = access->selector;
    operand value = access->values[0][0];
    if (access->size >= 4) {
        for (unsigned half = 0; half < halves(access); half++)
            store_from(selector, X_VSTORE, false,
                       displaced(access->start, (int32_t)half * VECTOR_SIZE),
                       access->values[0][half], 0);
    } else if (access->size == 3) {
        static const uint32_t bytes[PACK] = {0x04020100, 0x09080605, 0x0e0d0c0a, 0,
                                             0x04020100, 0x09080605, 0x0e0d0c0a};
        static const uint32_t words[PACK] = {0, 1, 2, 4, 5, 6};
        value = vector(selector, X_VPSHUFB, value, vector_constant(selector, bytes), 0);
        value = vector(selector, X_VPERMD, vector_constant(selector, words), value, 0);
        store_from(selector, X_VSTORE_128, false, access->start, value, 0);
        store_from(selector, X_VMOVQ_OUT, false, displaced(access->start, HALF_SIZE),
                   vector(selector, X_VEXTRACTI128, value, NONE, 1), 0);
    } else if (access->size == 2) {
        value = vector(selector, X_VPSHUFB, value, constant(selector, true, 0x0d0c090805040100), 0);
        store_from(selector, X_VSTORE_128, false, access->start,
                   vector(selector, X_VPERMQ, NONE, value, 0x08), 0);
    } else {
        value = vector(selector, X_VPSHUFB, value, constant_32(selector, 0x0c080400), 0);
        value = vector(selector, X_VUNPCKLPS, value,
                       vector(selector, X_VEXTRACTI128, value, NONE, 1), 0);
        store_from(selector, X_VMOVQ_OUT, false, access->start, value, 0);
    }
}

/* Records, with all lanes on */

/* Its own inverse: between four registers of two records each, and those of the fields. */
static void transpose(const struct access *access, operand rows[4]) {
    struct selector *selector = access->selector;
    operand from[4] = {rows[0], rows[2], rows[1], rows[3]};
    for (unsigned i = 0; i < 4; i++)
        from[i] = access->size == 8 ? rows[i]
                                    : vector(selector, i & 2 ? X_VUNPCKHPS : X_VUNPCKLPS,
                                             rows[i % 2 * 2], rows[i % 2 * 2 + 1], 0);
    for (unsigned i = 0; i < 4; i++)
        rows[i] =
            vector(selector, i & 1 ? X_VUNPCKHPD : X_VUNPCKLPD, from[i & 2], from[(i & 2) + 1], 0);
}

/* The lane whose record is in one half of a row. */
static unsigned lane_in_row(const struct access *access, unsigned row, unsigned half) {
    return access->size == 8 ? (row & 2) * 2 + (row & 1) + half * 2 : row + half * HALF_PACK;
}

static operand load_record(const struct access *access, operand lower, unsigned lane) {
    struct selector *selector = access->selector;
    struct address address = lane_address(access, NONE, lane);
    int32_t size = access->size * (int32_t)access->field_count;
    /* What lies before the end of the last record may be read too. */
    bool is_whole =
        size == HALF_SIZE ||
        (is_strided(access) && (int32_t)(PACK - 1 - lane) * access->stride + size >= HALF_SIZE);
    if (is_whole)
        return load_vector(selector, lower ? X_VINSERTI128 : X_VLOAD_128, lower, address, 1);
    operand record = load_vector(selector, X_VMOVQ_IN, NONE, address, 0);
    if (access->field_count == 3)
        record = load_vector(selector, X_VPINSRD, record, displaced(address, 8), 2);
    return lower ? vector(selector, X_VINSERTI128, lower, record, 1) : record;
}

static bool are_adjacent_pairs(const struct access *access) {
    return is_strided(access) && access->size == 4 && access->field_count == 2 &&
           access->stride == 8;
}

static void load_records(struct access *access) {
    struct selector *selector = access->selector;
    operand rows[4];
    if (are_adjacent_pairs(access)) {
        for (int32_t i = 0; i < 2; i++) {
            struct address low = displaced(access->start, i * HALF_SIZE);
            rows[i] = load_vector(selector, X_VINSERTI128,
                                  load_vector(selector, X_VLOAD_128, NONE, low, 0),
                                  displaced(low, VECTOR_SIZE), 1);
        }
        for (unsigned field = 0; field < 2; field++)
            give(access, field, 0,
                 vector(selector, X_VSHUFPS, rows[0], rows[1], field ? 0xdd : 0x88));
        return;
    }
    for (unsigned row = 0; row < 4; row++)
        rows[row] = load_record(access, load_record(access, NONE, lane_in_row(access, row, 0)),
                                lane_in_row(access, row, 1));
    transpose(access, rows);
    for (unsigned row = 0; row < access->field_count * halves(access); row++)
        give(access, access->size == 8 ? row & 1 : row, access->size == 8 ? row / 2 : 0, rows[row]);
}

static void store_record(const struct access *access, operand row, bool is_upper, unsigned lane) {
    struct selector *selector = access->selector;
    struct address address = lane_address(access, NONE, lane);
    if (access->size * (int32_t)access->field_count == HALF_SIZE) {
        store_from(selector, is_upper ? X_VEXTRACTI128 : X_VSTORE_128, false, address, row, 1);
        return;
    }
    row = is_upper ? vector(selector, X_VEXTRACTI128, row, NONE, 1) : row;
    store_from(selector, X_VMOVQ_OUT, false, address, row, 0);
    if (access->field_count == 3)
        store_from(selector, X_VPEXTRD, false, displaced(address, 8), row, 2);
}

static void store_records(struct access *access) {
    struct selector *selector = access->selector;
    operand rows[4];
    if (are_adjacent_pairs(access)) {
        for (int32_t i = 0; i < 2; i++) {
            operand pairs = vector(selector, i ? X_VUNPCKHPS : X_VUNPCKLPS, access->values[0][0],
                                   access->values[1][0], 0);
            store_from(selector, X_VSTORE_128, false, displaced(access->start, i * HALF_SIZE),
                       pairs, 0);
            store_from(selector, X_VEXTRACTI128, false,
                       displaced(access->start, i * HALF_SIZE + VECTOR_SIZE), pairs, 1);
        }
        return;
    }
    for (unsigned row = 0; row < 4; row++)
        rows[row] = access->size == 8 ? access->values[row & 1][row / 2]
                                      : access->values[row % access->field_count][0];
    transpose(access, rows);
    for (unsigned lane = 0; lane < PACK; lane++)
        for (unsigned place = 0; place < PACK; place++)
            if (lane_in_row(access, place % 4, place / 4) == lane)
                store_record(access, rows[place % 4], place / 4, lane);
}

static void access_all_lanes(struct access access) {
    if (!is_strided(&access))
        write_places(&access);
    if (access.field_count > 1) {
        (access.is_store ? store_records : load_records)(&access);
    } else if (!access.is_store) {
        for (unsigned half = 0; half < halves(&access); half++)
            give(&access, 0, half, load_register(&access, half));
    } else if (is_contiguous(&access)) {
        store_contiguous(&access);
    } else {
        copy_buffers(&access);
        for (unsigned lane = 0; lane < PACK; lane++)
            copy_lane(&access, NONE, lane);
    }
}

/* Under a mask */

static operand mask_for_half(const struct access *access, unsigned half) {
    struct selector *selector = access->selector;
    if (access->size != 8)
        return access->mask;
    return vector(selector, X_VPMOVSXDQ, NONE,
                  half ? vector(selector, X_VEXTRACTI128, access->mask, NONE, 1) : access->mask, 0);
}

/* Whether each lane's element starts its own part of whole registers. */
static bool fills_registers(const struct access *access) {
    return is_strided(access) && access->field_count == 1 &&
           access->stride == (int32_t)larger_of((uint64_t)access->size, 4);
}

/* Only this thread sees private and local memory, and there is room round them. So lanes there may
 * be read whole and written back, which is far quicker on some processors. */
static bool is_own(const struct access *access) {
    return fills_registers(access) &&
           (access->space == SPACE_PRIVATE || access->space == SPACE_LOCAL);
}

static void move_own(const struct access *access) {
    struct selector *selector = access->selector;
    operand bits = access->size < 4 ? constant_32(selector, (1U << 8 * access->size) - 1) : NONE;
    for (unsigned half = 0; half < halves(access); half++) {
        struct address address = displaced(access->start, (int32_t)half * VECTOR_SIZE);
        operand old = load_vector(selector, X_VLOAD, NONE, address, 0),
                value = access->values[0][half];
        if (!access->is_store) {
            give(access, 0, half, bits ? vector(selector, X_VPAND, old, bits, 0) : old);
            continue;
        }
        if (bits)
            value = vector(selector, X_VPOR, vector(selector, X_VPAND, value, bits, 0),
                           vector(selector, X_VPANDN, bits, old, 0), 0);
        if (access->mask)
            value = add(selector, (struct instruction){X_VBLENDVPS,
                                                       .result = new_registers(selector, true, 1),
                                                       old, value, mask_for_half(access, half)});
        store_from(selector, X_VSTORE, false, address, value, 0);
    }
}

static void move_masked(const struct access *access) {
    struct selector *selector = access->selector;
    for (unsigned half = 0; half < halves(access); half++) {
        struct address address = displaced(access->start, (int32_t)half * VECTOR_SIZE);
        operand mask = mask_for_half(access, half);
        if (access->is_store)
            add(selector, (struct instruction){X_VPMASKMOVD_OUT, .a = access->values[0][half],
                                               MEMORY, mask, .address = address});
        else
            give(access, 0, half, load_vector(selector, X_VPMASKMOVD_IN, mask, address, 0));
    }
}

static void gather(struct access access) {
    struct selector *selector = access.selector;
    drop_index(&access);
    access.start.index =
        access.offsets ? access.offsets : lane_numbers(selector, 0, (uint32_t)access.stride);
    for (unsigned field = 0; field < access.field_count; field++)
        add(selector, (struct instruction){X_VPGATHERDD, .result = access.values[field][0], NONE,
                                           MEMORY, access.mask,
                                           .address = displaced(access.start, 4 * (int32_t)field)});
}

static void access_some_lanes(struct access access, operand bits) {
    if (is_own(&access))
        move_own(&access);
    else if (is_contiguous(&access) && access.size >= 4)
        move_masked(&access);
    else if (!access.is_store && access.size == 4 && !access.pointers[0])
        gather(access);
    else
        copy_active_lanes(access, bits);
}

static void access_lanes(struct access access) {
    struct selector *selector = access.selector;
    /* Every lane's private memory exists. In local memory, one must be on to vouch for the rest. */
    bool is_whole =
        is_own(&access) && (access.size < 4 || (access.mask && access.space == SPACE_PRIVATE));
    if (!access.mask || (is_whole && access.space == SPACE_PRIVATE)) {
        if (is_whole)
            move_own(&access);
        else
            access_all_lanes(access);
        return;
    }
    uint32_t some = new_label(selector);
    operand bits = general(selector, X_VMOVMSKPS, false, NONE, access.mask);
    general_by(selector, X_CMP, false, bits, ALL_LANES);
    jump_if(selector, NOT_EQUAL, some);
    struct access whole = access;
    whole.mask = NONE;
    access_lanes(whole);
    struct detour detour = begin_detour(selector, some);
    general_by(selector, X_CMP, false, bits, 0);
    jump_if(selector, EQUAL, detour.end);
    access_some_lanes(access, bits);
    end_detour(selector, detour);
}

/* Three bytes are loaded as four. The extra one is in an aligned word with one of them, so it is
 * in the same page. */
static void gather_three_bytes(struct access access) {
    struct selector *selector = access.selector;
    operand result = access.values[0][0];
    operand start = splat(selector, IR_I32, load_general(selector, X_LEA, true, access.start));
    operand in_word =
        vector(selector, X_VPAND, vector(selector, X_VPADDD, access.offsets, start, 0),
               constant_32(selector, 3), 0);
    operand before = vector(selector, X_VPMINUD, in_word, constant_32(selector, 1), 0);
    access.offsets = vector(selector, X_VPSUBD, access.offsets, before, 0);
    access.size = 4;
    access.values[0][0] = new_registers(selector, true, 1);
    access_lanes(access);
    operand word = vector(selector, X_VPSRLVD, access.values[0][0],
                          vector(selector, X_VPSLLD, NONE, before, 3), 0);
    add(selector,
        (struct instruction){X_VPAND, .result = result, word, constant_32(selector, 0xffffff)});
}

/* Addresses */

/* The same access, given that its offsets go up by `stride` from the first lane's. */
static struct access from_first_lane(struct access access, int32_t stride) {
    operand first = general(access.selector, X_VMOVD_OUT, false, access.offsets, NONE);
    drop_index(&access);
    access.start.index = general(access.selector, X_MOVSXD, false, NONE, first);
    access.offsets = NONE;
    access.stride = stride;
    return access;
}

/* Offsets that the compiler could not follow are still often consecutive, or all the same, which is
 * far cheaper to test for than a gather. */
static void access_at_offsets(struct access access, int32_t unit) {
    struct selector *selector = access.selector;
    int32_t record = access.size * (int32_t)access.field_count;
    const int32_t guesses[] = {record, 0};
    uint32_t end = new_label(selector);
    operand first = vector(selector, X_VBROADCASTSS, NONE, access.offsets, 0);
    operand steps = vector(selector, X_VPSUBD, access.offsets, first, 0);
    for (size_t i = record % unit != 0; i < (access.is_store ? 1 : COUNT_OF(guesses)); i++) {
        uint32_t other = new_label(selector);
        operand misses = guesses[i] ? vector(selector, X_VPXOR, steps,
                                             lane_numbers(selector, 0, (uint32_t)guesses[i]), 0)
                                    : steps;
        add(selector, (struct instruction){X_VPTEST, .a = misses, misses});
        jump_if(selector, NOT_EQUAL, other);
        struct access guessed = from_first_lane(access, guesses[i]);
        access_lanes(guessed);
        mark(selector, X_JUMP, end);
        mark(selector, X_LABEL, other);
    }
    (access.size == 3 && !access.is_store ? gather_three_bytes : access_lanes)(access);
    mark(selector, X_LABEL, end);
}

static operand byte_offsets(struct selector *selector, const struct ir_node *node, unsigned pack) {
    const struct ir_node *uniform = node->operands[IR_UNIFORM_OFFSET];
    operand offsets = vector_of(selector, node->operands[IR_VARYING_OFFSET], pack);
    if (node->access.stride > 1)
        offsets =
            vector(selector, X_VPSLLD, NONE, offsets, __builtin_ctz((unsigned)node->access.stride));
    if (ir_is_constant(uniform) && uniform->bits == 0)
        return offsets;
    return vector(selector, X_VPADDD, offsets, vector_of(selector, uniform, 0), 0);
}

static void select_pack(struct selector *selector, const struct ir_node *first, unsigned pack) {
    const struct ir_node *base = first->operands[IR_BASE], *mask = first->operands[IR_MASK],
                         *node = first;
    struct access access = {selector,
                            first->opcode == IR_STORE,
                            first->access.space,
                            first->access.size,
                            (unsigned)larger_of(first->access.field_count, 1),
                            .mask = mask ? vector_of(selector, mask, pack) : NONE};
    for (unsigned field = 0; field < access.field_count; field++, node = node->next)
        for (unsigned half = 0; half < halves(&access); half++)
            access.values[field][half] =
                vector_of(selector, access.is_store ? node->operands[IR_VALUE] : node,
                          pack * halves(&access) + half);
    if (base->is_wide) {
        access.pointers[0] = vector_of(selector, base, 2 * pack);
        access.pointers[1] = vector_of(selector, base, 2 * pack + 1);
        access_lanes(access);
        return;
    }
    access.start = address_mode(selector, base);
    if (!first->operands[IR_VARYING_OFFSET]) {
        access.stride = first->access.stride;
        access.start.displacement += (int32_t)pack * PACK * access.stride;
        access_lanes(access);
        return;
    }
    access.offsets = byte_offsets(selector, first, pack);
    access.space = access.space == SPACE_PRIVATE ? SPACE_GLOBAL : access.space;
    if (first->access.has_pack_step)
        access_lanes(from_first_lane(access, first->access.pack_step));
    else
        access_at_offsets(access, first->access.stride);
}

void select_wide_access(struct selector *selector, const struct ir_node *node) {
    const struct ir_node *field = node;
    for (unsigned i = 0; node->opcode == IR_LOAD && i < larger_of(node->access.field_count, 1);
         i++, field = field->next)
        selector->nodes[field->id].vector =
            new_registers(selector, true, register_count(selector, field->type, true));
    for (unsigned pack = 0; pack < selector->packs; pack++)
        select_pack(selector, node, pack);
}
