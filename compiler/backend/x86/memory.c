/* Chooses how to load or store each pack, from its addresses and its mask. */
#include "compiler/backend/x86/access.h"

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
