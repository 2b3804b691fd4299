/* Generated loads and stores move the right elements, and the highest lane wins. The memory lies
 * between two pages that fault. The lanes' span is put against either end, or beyond it with the
 * lanes that are outside switched off. */
#include "tests/x86/function.h"

#include <sys/mman.h>

enum { MEMORY_SIZE = 4096, FUNCTIONS = 3000, ROUNDS = 12, MOST_ACCESSES = 12 };

enum addressing { STRIDED, BY_OFFSETS, BY_PACK_STEP, BY_POINTERS, ADDRESSING_COUNT };

static struct access {
    enum addressing addressing;
    struct ir_access ir;
    enum ir_type type;
    bool is_store, is_masked;
    unsigned fields;
    int32_t displacement;
    union lanes base, uniform_offset, offsets, mask, values[IR_MOST_FIELDS];
    int32_t places[MOST_LANES]; /* in `memory` */
    struct ir_node pattern, *nodes[IR_MOST_FIELDS];
} accesses[MOST_ACCESSES];

static char *memory, expected[MEMORY_SIZE];

static int32_t below(int32_t limit) {
    return (int32_t)(random_bits() % (uint32_t)limit);
}

/* Local memory has a margin. In private memory, a narrow element may take a whole word. */
static int32_t room(const struct access *access) {
    if (access->ir.space == SPACE_LOCAL)
        return KERNEL_LOCAL_MARGIN;
    return access->ir.space == SPACE_PRIVATE && access->ir.size < 4 ? 4 - access->ir.size : 0;
}

static int32_t record_size(const struct access *access) {
    return access->ir.size * (int32_t)access->fields;
}

/* Only single elements may overlap their neighbours. */
static int32_t choose_step(const struct access *access) {
    int32_t record = record_size(access), least = access->fields > 1 ? record : 0;
    int32_t steps[] = {record,    record, record + access->ir.size * below(4), least + below(20),
                       least + 4, 36};
    return steps[below(COUNT_OF(steps))] * (below(4) ? 1 : -1);
}

static void choose_access(struct access *access) {
    *access = (struct access){below(2) ? STRIDED : below(ADDRESSING_COUNT),
                              {SPACE_GLOBAL, (uint8_t)(1 << below(4)), .per_lane = true},
                              .is_store = below(2),
                              .is_masked = below(2),
                              .fields = 1,
                              .displacement = below(2) * (below(400) - 200)};
    if (access->addressing != BY_POINTERS && below(5) == 0)
        access->ir.size = 3;
    access->type = access->ir.size == 8 ? IR_I64 : IR_I32;
    if (access->ir.size >= 4 && access->addressing != BY_POINTERS && below(2))
        access->ir.field_count = access->fields = access->ir.size == 8 ? 2 : 2 + below(3);
    access->ir.stride = access->addressing == STRIDED ? choose_step(access) : 1 << below(5);
    access->ir.has_pack_step = access->addressing == BY_PACK_STEP;
    if (access->ir.has_pack_step) {
        access->ir.stride = 1;
        access->ir.pack_step = (int16_t)choose_step(access);
    }
    access->ir.space = below(2) ? SPACE_GLOBAL : below(2) ? SPACE_PRIVATE : SPACE_LOCAL;
}

/* Building */

static void load_operands(struct function *function, struct access *access) {
    access->pattern = (struct ir_node){.opcode = access->is_store ? IR_STORE : IR_LOAD,
                                       .type = access->is_store ? IR_VOID : access->type,
                                       .access = access->ir};
    struct ir_node **operands = access->pattern.operands;
    operands[IR_BASE] = ir_immediate(
        &function->builder, IR_OFFSET,
        load_lanes(function, IR_POINTER, &access->base, access->addressing == BY_POINTERS),
        (uint64_t)access->displacement);
    if (access->addressing == BY_OFFSETS || access->addressing == BY_PACK_STEP) {
        operands[IR_UNIFORM_OFFSET] = load_lanes(function, IR_I32, &access->uniform_offset, false);
        operands[IR_VARYING_OFFSET] = load_lanes(function, IR_I32, &access->offsets, true);
    }
    if (access->is_masked)
        operands[IR_MASK] = load_lanes(function, IR_BOOL, &access->mask, true);
    for (unsigned field = 0; access->is_store && field < access->fields; field++)
        access->nodes[field] = load_lanes(function, access->type, &access->values[field], true);
}

/* All operands are loaded first and all results stored last, so many accesses make spills. */
static void build(struct function *function, const struct access *end) {
    for (struct access *at = accesses; at < end; at++) {
        choose_access(at);
        load_operands(function, at);
    }
    for (struct access *at = accesses; at < end; at++) {
        for (unsigned field = 0; field < at->fields; field++) {
            at->pattern.access.field = (uint8_t)field;
            at->pattern.operands[IR_VALUE] = at->nodes[field];
            at->nodes[field] = ir_build(&function->builder, &at->pattern);
        }
    }
    for (struct access *at = accesses; at < end; at++)
        for (unsigned field = 0; !at->is_store && field < at->fields; field++)
            store_lanes(function, at->nodes[field], &at->values[field], true);
}

/* Running */

/* Offsets in a row and offsets that are all the same have ways of their own. */
static void choose_places(struct access *access, int32_t lanes) {
    int32_t pattern = below(4), unit = access->ir.stride, record = record_size(access);
    int32_t slot = (int32_t)round_up((uint64_t)record, (uint64_t)abs(unit) + !unit), pack = 0;
    int32_t lowest = INT32_MAX, highest = INT32_MIN;
    for (int32_t lane = 0; lane < lanes; lane++) {
        int32_t slots[] = {lane, lane / 8, lane + !below(8), below(lanes)};
        pack = lane % 8 ? pack : below(lanes) * record;
        access->places[lane] = access->addressing == STRIDED ? lane * unit
                               : access->ir.has_pack_step ? pack + lane % 8 * access->ir.pack_step
                                                          : slots[pattern] * slot;
        lowest = access->places[lane] < lowest ? access->places[lane] : lowest;
        highest = access->places[lane] > highest ? access->places[lane] : highest;
    }
    /* Every lane's private memory exists. */
    bool may_leave = access->is_masked && access->ir.space != SPACE_PRIVATE && below(2);
    int32_t beyond = (may_leave ? below(highest - lowest + record) : 0) - room(access);
    int32_t start = below(2) ? -lowest - beyond : MEMORY_SIZE - highest - record + beyond;
    for (int32_t lane = 0; lane < lanes; lane++)
        access->places[lane] += start;
}

static void choose_operands(struct access *access, unsigned lanes) {
    choose_places(access, (int32_t)lanes);
    bool has_offsets = access->pattern.operands[IR_VARYING_OFFSET];
    int32_t density = below(3), uniform = has_offsets ? below(2000) - 1000 : 0;
    access->uniform_offset.narrow[0] = (uint32_t)uniform;
    for (unsigned lane = 0; lane < lanes; lane++) {
        int32_t place = access->places[lane];
        bool is_inside =
            place >= room(access) && place + record_size(access) <= MEMORY_SIZE - room(access);
        access->mask.narrow[lane] =
            !access->is_masked ||
            (is_inside && (density == 0 || (below(8) == 0) == (density == 1)));
        access->base.wide[lane] = (uintptr_t)memory + (place - access->displacement - uniform);
        if (has_offsets)
            access->offsets.narrow[lane] = (place - access->places[0]) / access->ir.stride;
        for (unsigned field = 0; field < access->fields; field++)
            set_lane(&access->values[field], access->type, lane, random_bits());
    }
}

static void follow(const struct access *access, unsigned lane) {
    for (unsigned field = 0; field < access->fields; field++) {
        char *place = expected + access->places[lane] + field * access->ir.size;
        uint64_t value = get_lane(&access->values[field], access->type, lane), element = 0;
        if (access->is_store) {
            memcpy(place, &value, access->ir.size);
        } else {
            memcpy(&element, place, access->ir.size);
            CHECK_EQUAL(value, element);
        }
    }
}

static void test_function(unsigned lanes, const struct access *end) {
    struct function function;
    begin_function(&function, lanes);
    build(&function, end);
    generate(&function);
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (struct access *at = accesses; at < end; at++)
            choose_operands(at, lanes);
        run(&function);
        for (struct access *at = accesses; at < end; at++)
            for (unsigned lane = 0; lane < lanes; lane++)
                if (at->mask.narrow[lane])
                    follow(at, lane);
        CHECK(memcmp(memory, expected, MEMORY_SIZE) == 0);
    }
    end_function(&function);
}

int main(void) {
    static const unsigned widths[] = {8, 8, 16, 24, MOST_LANES};
    char *pages = mmap(NULL, 3 * MEMORY_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    memory = pages + MEMORY_SIZE;
    CHECK(mprotect(memory, MEMORY_SIZE, PROT_READ | PROT_WRITE) == 0);
    for (size_t i = 0; i < MEMORY_SIZE; i++)
        memory[i] = expected[i] = (char)random_bits();
    for (unsigned i = 0; i < FUNCTIONS; i++)
        test_function(widths[i % COUNT_OF(widths)], accesses + (i % 2 ? 1 : MOST_ACCESSES));
    return 0;
}
