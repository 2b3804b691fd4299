/* Every lane routine gives the bits of its form's scalar expression, on awkward values too. */
#include "tests/lanes/awkward.h"

#include <inttypes.h>

enum { LANES = 2 * LANE_STEP, ROUNDS = 2000 };

union lanes {
    uint32_t narrow[LANES];
    uint64_t wide[LANES];
};

static void set_lane(union lanes *lanes, enum ir_type type, unsigned lane, uint64_t bits) {
    if (ir_type_size(type) == 8)
        lanes->wide[lane] = bits;
    else
        lanes->narrow[lane] = (uint32_t)(type == IR_BOOL ? 0 - bits : bits);
}

static void call(lane_function *routine, unsigned count, void *out, union lanes *in) {
    if (count == 1)
        ((void (*)(void *, const void *, u32))routine)(out, &in[0], LANES);
    else if (count == 2)
        ((void (*)(void *, const void *, const void *, u32))routine)(out, &in[0], &in[1], LANES);
    else
        ((void (*)(void *, const void *, const void *, const void *, u32))routine)(
            out, &in[0], &in[1], &in[2], LANES);
}

static void test_form(const struct ir_form *form, lane_function *routine) {
    unsigned count = ir_opcodes[form->opcode].operand_count;
    union lanes in[3], out;
    uint64_t operands[LANES][3] = {{0}};
    for (unsigned i = 0; i < count; i++) {
        enum ir_type type = operand_type(form, i);
        for (unsigned lane = 0; lane < LANES; lane++)
            set_lane(&in[i], type, lane, operands[lane][i] = awkward_value(type));
    }
    call(routine, count, &out, in);
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint64_t expected = ir_evaluate(form, operands[lane]);
        expected = form->result == IR_BOOL ? expected * UINT32_MAX : expected;
        uint64_t actual = ir_type_size(form->result) == 8 ? out.wide[lane] : out.narrow[lane];
        if (actual == expected || (is_nan(form->result, actual) && is_nan(form->result, expected)))
            continue;
        fprintf(stderr, "%s of %" PRIx64 ", %" PRIx64 ", %" PRIx64 "\n", form->name,
                operands[lane][0], operands[lane][1], operands[lane][2]);
        CHECK_EQUAL(actual, expected);
    }
}

static void test_target(const struct target *target) {
    for (unsigned index = 0; index < FORM_COUNT; index++)
        for (unsigned round = 0; ir_forms[index].expression && round < ROUNDS; round++)
            test_form(&ir_forms[index], target->forms[index].wide[0]);
}

int main(void) {
    for_each_target(test_target);
    return 0;
}
