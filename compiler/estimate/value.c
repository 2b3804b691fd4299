#include "compiler/estimate/value.h"

#include "compiler/ir/forms.h"
#include "compiler/ir/scalar.h"

unsigned varying_dimensions(const struct value *value) {
    unsigned dimensions = value->irregular;
    for (unsigned d = 0; d < 3; d++)
        if (value->slopes[d][AXIS_LOCAL] || value->slopes[d][AXIS_GROUP])
            dimensions |= 1U << d;
    return dimensions;
}

static uint64_t sign_extended(enum ir_type type, uint64_t bits) {
    return type == IR_I32 ? (uint64_t)(int32_t)bits : bits;
}

double number_from_bits(enum ir_type type, uint64_t bits) {
    if (ir_is_float(type))
        return type == IR_F32 ? f32_from_bits((u32)bits) : f64_from_bits(bits);
    return (double)(int64_t)sign_extended(type, bits);
}

uint64_t bits_from_number(enum ir_type type, double number) {
    if (ir_is_float(type))
        return type == IR_F32 ? f32_to_bits((f32)number) : f64_to_bits(number);
    return (uint64_t)i64_from_f64(number) & ir_all_ones(type);
}

/* Makes the result change as `factor` times the operand does, besides how it changes already. */
static void add_slopes(struct value *result, const struct value *operand, uint64_t factor) {
    result->irregular |= operand->irregular;
    for (unsigned d = 0; d < 3; d++)
        for (unsigned axis = 0; axis < AXIS_COUNT; axis++)
            result->slopes[d][axis] += factor * operand->slopes[d][axis];
}

static bool is_fixed(const struct value *value) {
    return value->is_known && !varying_dimensions(value);
}

/* False unless the operation is linear in what varies. Of a choice, such as clamping an index at an
 * edge, the side that this work-item takes stands for all. */
static bool find_slopes(const struct ir_node *node, const struct value operands[3],
                        struct value *result) {
    const struct value *a = &operands[0], *b = &operands[1];
    uint64_t factors[3] = {0};
    switch (node->opcode) {
    case IR_ADD:
    case IR_OFFSET: factors[0] = factors[1] = 1; break;
    case IR_SUBTRACT: factors[0] = 1, factors[1] = UINT64_MAX; break;
    case IR_NEGATE:
    case IR_NOT: factors[0] = UINT64_MAX; break;
    case IR_CONVERT:
    case IR_CONVERT_UNSIGNED: factors[0] = 1; break;
    case IR_MULTIPLY:
        if (is_fixed(a))
            factors[1] = sign_extended(node->type, a->bits);
        else if (is_fixed(b))
            factors[0] = sign_extended(node->type, b->bits);
        else
            return false;
        break;
    case IR_SHIFT_LEFT:
        factors[0] = UINT64_C(1) << b->bits % (8 * ir_type_size(node->type));
        if (!is_fixed(b))
            return false;
        break;
    case IR_MINIMUM:
    case IR_MAXIMUM:
    case IR_MINIMUM_UNSIGNED:
    case IR_MAXIMUM_UNSIGNED:
        factors[result->bits == a->bits ? 0 : 1] = 1;
        if (!result->is_known)
            return false;
        break;
    default: return false;
    }
    for (unsigned i = 0; i < 2; i++)
        if (factors[i])
            add_slopes(result, &operands[i], factors[i]);
    return true;
}

/* One operand may settle a condition, whatever the other is. */
static bool is_settled(const struct ir_node *node, const struct value operands[3], bool *holds) {
    if (node->type != IR_BOOL)
        return false;
    *holds = node->opcode == IR_OR;
    for (unsigned i = 0; i < 2; i++) {
        bool settling = node->opcode == IR_OR || (node->opcode == IR_AND_NOT && i == 1);
        if (operands[i].is_known && operands[i].bits == settling)
            return node->opcode == IR_OR || node->opcode == IR_AND || node->opcode == IR_AND_NOT;
    }
    return false;
}

/* Whether a multiply-add is fused depends on the host, and does not matter here. */
static const struct ir_form *form_of(const struct ir_node *node) {
    if (node->opcode == IR_MULTIPLY_ADD)
        return &ir_forms[node->type == IR_F32 ? FORM_fma_f32 : FORM_fma_f64];
    return ir_form_of(node);
}

struct value value_of_operation(const struct ir_node *node, const struct value operands[3]) {
    if (node->opcode == IR_SELECT && operands[0].is_known)
        return operands[operands[0].bits ? 1 : 2];
    if (node->opcode == IR_REINTERPRET)
        return operands[0];
    const struct ir_form *form = form_of(node);
    struct value result = {.is_known = form && form->expression};
    uint64_t bits[3] = {0};
    unsigned varying = 0;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        bits[i] = operands[i].bits;
        result.is_known &= operands[i].is_known;
        varying |= varying_dimensions(&operands[i]);
    }
    bool holds;
    if (result.is_known)
        result.bits = ir_evaluate(form, bits);
    else if (is_settled(node, operands, &holds))
        result = known_value(holds);
    bool is_integer = node->type != IR_BOOL && !ir_is_float(node->type);
    if (varying && !(is_integer && find_slopes(node, operands, &result)))
        result.irregular = (uint8_t)varying;
    return result;
}
