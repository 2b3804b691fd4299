/* Loads and stores of a pack whose lanes are all on. */
#include "compiler/backend/x86/access.h"

#include <stdlib.h>
#include <string.h>

/* Single elements */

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

/* Records */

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

void access_all_lanes(struct access access) {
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
