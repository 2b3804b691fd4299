/* Generated code gives the bits of each form's scalar expression, whether an operand is wide,
 * uniform or constant, and whether it is in a register or spilled. */
#include "tests/lanes/awkward.h"
#include "tests/x86/function.h"

#include <inttypes.h>

/* A batch loads all its operands, then computes, then stores. So the large one spills. */
static const unsigned batch_sizes[] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 3, 40};
enum { INSTANCES = 64, POOL_SIZE = 1 << 12, LANES_TO_TRY = 128 };

enum kind { WIDE, UNIFORM, CONSTANT, REPEATED };

static struct instance {
    struct operand {
        enum kind kind;
        uint64_t bound; /* a mask, which the generator may make use of */
        union lanes values, afterwards;
        struct ir_node *node;
    } operands[3];
    bool is_wide, keeps_operands; /* or else the result may take their registers */
    struct ir_node *node;
    union lanes results;
} instances[INSTANCES];

static uint64_t pools[IR_TYPE_COUNT][POOL_SIZE];

static unsigned operand_count(const struct ir_form *form) {
    return ir_opcodes[form->opcode].operand_count;
}

static void load_operands(struct function *function, const struct ir_form *form,
                          struct instance *instance) {
    static const enum kind kinds[] = {WIDE, WIDE, WIDE, WIDE, UNIFORM, CONSTANT, REPEATED};
    static const uint64_t bounds[] = {INT16_MAX, UINT16_MAX, UINT32_MAX, UINT64_MAX >> 31};
    instance->is_wide = random_bits() % 4 != 0;
    instance->keeps_operands = random_bits() % 2;
    uint64_t bound = random_bits() % 4 ? UINT64_MAX : bounds[random_bits() % COUNT_OF(bounds)];
    for (unsigned i = 0; i < operand_count(form); i++) {
        struct operand *operand = &instance->operands[i];
        enum ir_type type = operand_type(form, i);
        enum kind kind = kinds[random_bits() % COUNT_OF(kinds)];
        kind = kind == REPEATED && (i == 0 || operand_type(form, i - 1) != type) ? WIDE : kind;
        operand->kind = kind == WIDE && !instance->is_wide ? UNIFORM : kind;
        operand->bound = ir_is_integer(type) ? bound : UINT64_MAX;
        set_lane(&operand->values, type, 0, awkward_value(type));
        operand->node =
            kind == REPEATED ? operand[-1].node
            : kind == CONSTANT
                ? ir_constant(&function->builder, type, get_lane(&operand->values, type, 0))
                : load_lanes(function, type, &operand->values, operand->kind == WIDE);
        if (operand->bound != UINT64_MAX && kind != REPEATED)
            operand->node = ir_immediate(&function->builder, IR_AND, operand->node, bound);
    }
}

static void build_batch(struct function *function, const struct ir_form *form,
                        struct instance *first, const struct instance *end) {
    for (struct instance *at = first; at < end; at++)
        load_operands(function, form, at);
    for (struct instance *at = first; at < end; at++) {
        struct ir_node pattern = {.opcode = form->opcode, .type = form->result};
        for (unsigned i = 0; i < operand_count(form); i++)
            pattern.operands[i] = at->operands[i].node;
        at->node = ir_build(&function->builder, &pattern);
    }
    for (struct instance *at = first; at < end; at++) {
        store_lanes(function, at->node, &at->results, at->is_wide);
        for (unsigned i = 0; at->keeps_operands && i < operand_count(form); i++)
            store_lanes(function, at->operands[i].node, &at->operands[i].afterwards, at->is_wide);
    }
}

static void renew_operands(const struct ir_form *form, struct instance *instance, unsigned lanes) {
    for (unsigned i = 0; i < operand_count(form); i++) {
        struct operand *operand = &instance->operands[i];
        enum ir_type type = operand_type(form, i);
        const uint64_t *values = &pools[type][random_bits() % (POOL_SIZE - MOST_LANES)];
        for (unsigned lane = 0; operand->kind != CONSTANT && lane < lanes; lane++)
            set_lane(&operand->values, type, lane, values[lane]);
    }
}

static void check_lane(const struct ir_form *form, const struct instance *instance, unsigned lane,
                       unsigned lanes) {
    uint64_t operands[3] = {0};
    for (unsigned i = 0; i < operand_count(form); i++) {
        const struct operand *operand = &instance->operands[i];
        enum ir_type type = operand_type(form, i);
        operands[i] = operand->kind == REPEATED
                          ? operands[i - 1]
                          : get_lane(&operand->values, type, operand->kind == WIDE ? lane : 0) &
                                operand->bound;
        if (instance->keeps_operands)
            CHECK_EQUAL(get_lane(&operand->afterwards, type, lane), operands[i]);
    }
    uint64_t expected = ir_evaluate(form, operands);
    uint64_t actual = get_lane(&instance->results, form->result, lane);
    if (actual == expected || (is_nan(form->result, actual) && is_nan(form->result, expected)))
        return;
    fprintf(stderr, "%s in lane %u of %u, of\n", form->name, lane, lanes);
    for (unsigned i = 0; i < operand_count(form); i++)
        fprintf(stderr, "    %" PRIx64 " (kind %d)\n", operands[i], instance->operands[i].kind);
    CHECK_EQUAL(actual, expected);
}

static void test_form(const struct ir_form *form, unsigned lanes) {
    struct function function;
    begin_function(&function, lanes);
    struct instance *end = instances;
    for (size_t i = 0; i < COUNT_OF(batch_sizes); end += batch_sizes[i++])
        build_batch(&function, form, end, end + batch_sizes[i]);
    generate(&function);
    for (unsigned tried = 0; tried < LANES_TO_TRY; tried += lanes) {
        for (struct instance *at = instances; at < end; at++)
            renew_operands(form, at, lanes);
        run(&function);
        for (struct instance *at = instances; at < end; at++)
            for (unsigned lane = 0; lane < (at->is_wide ? lanes : 1); lane++)
                check_lane(form, at, lane, lanes);
    }
    end_function(&function);
}

int main(void) {
    static const unsigned widths[] = {1, 8, 16, MOST_LANES};
    for (unsigned index = 0; index < FORM_COUNT && ir_forms[index].expression; index++) {
        for (unsigned i = 0; i < 2 * POOL_SIZE; i++) {
            enum ir_type type = operand_type(&ir_forms[index], i % 2);
            pools[type][i / 2] = awkward_value(type);
        }
        for (size_t i = 0; i < COUNT_OF(widths); i++)
            test_form(&ir_forms[index], widths[i]);
    }
    return 0;
}
