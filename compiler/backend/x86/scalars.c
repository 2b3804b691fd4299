/* Integers, pointers and conditions that are the same in all lanes, in general registers. */
#include "compiler/backend/x86/select.h"

/* A test this few nodes before its user is made again there, which costs less than keeping it. */
enum { NEARBY = 6 };

static bool fits_immediate(const struct ir_node *node) {
    return ir_is_constant(node) && ir_signed_value(node) == (int32_t)node->bits;
}

static operand arithmetic(struct selector *selector, enum operation operation,
                          const struct ir_node *node) {
    const struct ir_node *a = node->operands[0], *b = node->operands[1];
    if (fits_immediate(b))
        return general_by(selector, operation == X_IMUL ? X_IMUL_BY : operation, is_long(a->type),
                          general_of(selector, a), (int32_t)b->bits);
    return add(selector, (struct instruction){operation, .is_wide = is_long(a->type),
                                              .result = operation == X_CMP
                                                            ? NONE
                                                            : new_registers(selector, false, 1),
                                              general_of(selector, a), general_of(selector, b)});
}

static operand choose(struct selector *selector, unsigned condition, operand chosen,
                      operand otherwise) {
    return add(selector, (struct instruction){X_CMOV, (uint8_t)condition, .is_wide = true,
                                              .result = new_registers(selector, false, 1),
                                              otherwise, chosen});
}

static operand shift(struct selector *selector, const struct ir_node *node,
                     enum operation by_constant, enum operation by_register) {
    const struct ir_node *count = node->operands[1];
    operand value = general_of(selector, node->operands[0]);
    bool is_wide = is_long(node->type);
    if (ir_is_constant(count))
        return general_by(selector, by_constant, is_wide, value, (int32_t)(count->bits % 64));
    operand shifted = general(selector, by_register, is_wide, general_of(selector, count), value);
    if (node->opcode != IR_ROTATE_LEFT)
        return shifted;
    operand rest = general(selector, X_NEG, false, general_of(selector, count), NONE);
    return general(selector, X_OR, is_wide, shifted,
                   general(selector, X_SHRX, is_wide, rest, value));
}

/* The processor traps on a divisor of 0, and on -1 with the lowest dividend. Both become 1. */
static operand divide(struct selector *selector, const struct ir_node *node) {
    bool is_wide = is_long(node->type), is_signed = node->opcode == IR_DIVIDE;
    operand a = general_of(selector, node->operands[0]),
            b = general_of(selector, node->operands[1]);
    general_by(selector, X_CMP, is_wide, is_signed ? general_by(selector, X_ADD, is_wide, b, 1) : b,
               1);
    operand divisor = choose(selector, BELOW_OR_EQUAL, constant(selector, false, 1), b);
    operand quotient = general(selector, is_signed ? X_IDIV : X_DIV, is_wide, a, divisor);
    if (!is_signed)
        return quotient;
    operand negated = general(selector, X_NEG, is_wide, quotient, NONE);
    general_by(selector, X_CMP, is_wide, b, -1);
    return choose(selector, EQUAL, negated, quotient);
}

static operand extreme(struct selector *selector, const struct ir_node *node, unsigned condition) {
    arithmetic(selector, X_CMP, node);
    return choose(selector, condition, general_of(selector, node->operands[0]),
                  general_of(selector, node->operands[1]));
}

static unsigned test_lanes(struct selector *selector, const struct ir_node *node) {
    bool is_any = node->opcode == IR_ANY;
    operand joined = vector_of(selector, node->operands[0], 0);
    for (unsigned pack = 1; pack < selector->packs; pack++)
        joined = vector(selector, is_any ? X_VPOR : X_VPAND, joined,
                        vector_of(selector, node->operands[0], pack), 0);
    general_by(selector, X_CMP, false, general(selector, X_VMOVMSKPS, false, NONE, joined),
               is_any ? 0 : ALL_LANES);
    return is_any ? NOT_EQUAL : EQUAL;
}

static bool sets_flags(const struct ir_node *node) {
    if (node->opcode == IR_ANY || node->opcode == IR_ALL)
        return node->operands[0]->is_wide;
    return ir_has(node, IR_COMPARES) && !ir_is_float(node->operands[0]->type);
}

unsigned test(struct selector *selector, const struct ir_node *condition,
              const struct ir_node *user) {
    static const uint8_t conditions[IR_OPCODE_COUNT] = {
        [IR_EQUAL] = EQUAL,         [IR_NOT_EQUAL] = NOT_EQUAL,
        [IR_LESS] = LESS,           [IR_LESS_EQUAL] = LESS_OR_EQUAL,
        [IR_LESS_UNSIGNED] = BELOW, [IR_LESS_EQUAL_UNSIGNED] = BELOW_OR_EQUAL};
    if (condition->opcode == IR_NOT)
        return test(selector, condition->operands[0], user) ^ 1;
    if (!sets_flags(condition) || condition->id + NEARBY < user->id) {
        general_by(selector, X_CMP, false, general_of(selector, condition), 0);
        return NOT_EQUAL;
    }
    if (!ir_has(condition, IR_COMPARES))
        return test_lanes(selector, condition);
    arithmetic(selector, X_CMP, condition);
    return conditions[condition->opcode];
}

static operand load_pointer(struct selector *selector, operand base, uint64_t offset) {
    return load_general(selector, X_MOV, true,
                        (struct address){base, .displacement = (int32_t)offset});
}

static operand from_launch(struct selector *selector, size_t offset) {
    return load_pointer(selector, load_pointer(selector, STACK_POINTER, STACK_LAUNCH), offset);
}

static operand object_address(struct selector *selector, const struct ir_object *object) {
    operand pe = load_pointer(selector, STACK_POINTER, STACK_PE);
    operand arguments = from_launch(selector, offsetof(struct kernel_launch, arguments));
    operand base = load_pointer(selector, pe, offsetof(struct pe_context, local_memory));
    switch (object->kind) {
    case IR_PE_CONTEXT: return pe;
    case IR_ARGUMENT_BLOCK: return arguments;
    case IR_BUFFER_ARGUMENT: return load_pointer(selector, arguments, object->offset);
    case IR_LOCAL_ARGUMENT:
        return general(selector, X_ADD, true, base,
                       load_pointer(selector, arguments, object->offset));
    case IR_LOCAL_VARIABLE: break;
    case IR_CONSTANT_VARIABLE:
        base = from_launch(selector, offsetof(struct kernel_launch, constant_data));
        break;
    default: base = selector->scratch;
    }
    return general_by(selector, X_ADD, true, base, (int32_t)object->offset);
}

static operand query(struct selector *selector, struct ir_query query) {
    if (query.kind != IR_PE_ID)
        return from_launch(selector, launch_offset_of(query));
    struct address id = {load_pointer(selector, STACK_POINTER, STACK_PE),
                         .displacement = offsetof(struct pe_context, id)};
    return load_general(selector, X_MOV, false, id);
}

static operand unary(struct selector *selector, const struct ir_node *node) {
    operand a = general_of(selector, node->operands[0]);
    bool is_wide = is_long(node->type), widens = is_wide && !is_long(node->operands[0]->type);
    switch (node->opcode) {
    case IR_NOT:
        return node->type == IR_BOOL ? general_by(selector, X_XOR, false, a, 1)
                                     : general(selector, X_NOT, is_wide, a, NONE);
    case IR_NEGATE: return general(selector, X_NEG, is_wide, a, NONE);
    case IR_LEADING_ZEROS: return general(selector, X_LZCNT, is_wide, NONE, a);
    case IR_TRAILING_ZEROS: return general(selector, X_TZCNT, is_wide, NONE, a);
    case IR_COUNT_ONES: return general(selector, X_POPCNT, is_wide, NONE, a);
    case IR_SIGN_EXTEND_8: return general(selector, X_MOVSX_8, false, NONE, a);
    case IR_SIGN_EXTEND_16: return general(selector, X_MOVSX_16, false, NONE, a);
    case IR_ABSOLUTE: {
        operand negated = general(selector, X_NEG, is_wide, a, NONE);
        general_by(selector, X_CMP, is_wide, a, 0);
        return choose(selector, LESS, negated, a);
    }
    default:
        if (!widens)
            return general(selector, X_MOVE, true, a, NONE);
        return general(selector, node->opcode == IR_CONVERT ? X_MOVSXD : X_MOV, false, NONE, a);
    }
}

static operand binary(struct selector *selector, const struct ir_node *node) {
    const struct ir_node *a = node->operands[0], *b = node->operands[1];
    switch (node->opcode) {
    case IR_OFFSET:
    case IR_ADD: return arithmetic(selector, X_ADD, node);
    case IR_SUBTRACT: return arithmetic(selector, X_SUB, node);
    case IR_MULTIPLY: return arithmetic(selector, X_IMUL, node);
    case IR_AND: return arithmetic(selector, X_AND, node);
    case IR_OR: return arithmetic(selector, X_OR, node);
    case IR_XOR: return arithmetic(selector, X_XOR, node);
    case IR_AND_NOT:
        return general(selector, X_ANDN, is_long(node->type), general_of(selector, b),
                       general_of(selector, a));
    case IR_DIVIDE:
    case IR_DIVIDE_UNSIGNED: return divide(selector, node);
    case IR_MULTIPLY_HIGH:
    case IR_MULTIPLY_HIGH_UNSIGNED:
        return general(selector, node->opcode == IR_MULTIPLY_HIGH ? X_IMUL_HIGH : X_MUL_HIGH,
                       is_long(node->type), general_of(selector, a), general_of(selector, b));
    case IR_MINIMUM: return extreme(selector, node, LESS);
    case IR_MAXIMUM: return extreme(selector, node, LESS ^ 1);
    case IR_MINIMUM_UNSIGNED: return extreme(selector, node, BELOW);
    case IR_MAXIMUM_UNSIGNED: return extreme(selector, node, BELOW ^ 1);
    case IR_SHIFT_LEFT: return shift(selector, node, X_SHL, X_SHLX);
    case IR_SHIFT_RIGHT: return shift(selector, node, X_SAR, X_SARX);
    case IR_SHIFT_RIGHT_UNSIGNED: return shift(selector, node, X_SHR, X_SHRX);
    default: return shift(selector, node, X_ROL, X_SHLX);
    }
}

operand select_scalar(struct selector *selector, const struct ir_node *node) {
    if (node->opcode == IR_ADDRESS)
        return object_address(selector, node->object);
    if (node->opcode == IR_QUERY)
        return query(selector, node->query);
    if (ir_is_float(node->type) || ir_is_float(node->operands[0]->type))
        return NONE;
    if (sets_flags(node)) {
        uint8_t condition = (uint8_t)test(selector, node, node);
        return add(selector, (struct instruction){X_SET, condition,
                                                  .result = new_registers(selector, false, 1)});
    }
    if (node->opcode != IR_SELECT)
        return ir_opcodes[node->opcode].operand_count == 1 ? unary(selector, node)
                                                           : binary(selector, node);
    unsigned condition = test(selector, node->operands[0], node);
    return choose(selector, condition, general_of(selector, node->operands[1]),
                  general_of(selector, node->operands[2]));
}
