/* The instructions for each form of ir/forms.def, on one pack. A form that has none here, such as a
 * function of SLEEF's, calls its lane routine. */
#include "compiler/backend/x86/select.h"

/* A step's operands: the form's own and their upper halves, its result, temporaries, and the step's
 * constant. A form between 64-bit types is run on each half instead. The result may share a
 * register with an operand, so only last steps write it. */
enum slot_name { A = 1, B, C, A_UP, B_UP, C_UP, R, R_UP, T, U, V, W, K, SLOT_COUNT };

struct step {
    uint8_t operation, result, a, b, c;
    uint64_t constant; /* or the immediate */
};

#define STEPS(...) ((const struct step[]){__VA_ARGS__, {X_NOTHING}})
#define OP(name, to, first, second)                                                                \
    { X_##name, .result = (to), .a = (first), .b = (second) }
#define WITH(name, to, first, second, value)                                                       \
    { X_##name, to, first, second, .constant = (value) }
#define UNARY(name, to, from) OP(name, to, NONE, from)
#define BY(name, to, from, immediate) WITH(name, to, NONE, from, immediate)
#define TERNARY(name, to, first, second, third)                                                    \
    { X_##name, .result = (to), first, second, .c = (third) }
#define BLEND(to, mask, chosen, otherwise) TERNARY(VBLENDVPS, to, otherwise, chosen, mask)
#define UPPER(to, from) WITH(VEXTRACTI128, to, from, NONE, 1)
#define JOIN(to, low, high) WITH(VINSERTI128, to, low, high, 1)
#define LOW_WORDS(low, high) WITH(VSHUFPS, T, low, high, 0x88), BY(VPERMQ, R, T, 0xd8)
#define WIDEN(name, low, high, from) UPPER(W, from), UNARY(name, low, from), UNARY(name, high, W)
#define TWICE(bits) ((uint64_t)(bits) << 32 | (bits))

#define SIGN_32 TWICE(0x80000000)
#define SIGN_64 0x8000000000000000
#define TWO_TO_31_F32 TWICE(0x4f000000)
#define TWO_TO_31_F64 0x41e0000000000000

enum { IS_EQUAL = 0, IS_UNEQUAL = 4, IS_LESS = 0x11, IS_AT_MOST = 0x12, IS_AT_LEAST = 0x1d };

#define ONE(form, name) [FORM_##form] = STEPS(OP(name, R, A, B))
#define BITS(type)                                                                                 \
    ONE(and_##type, VPAND), ONE(or_##type, VPOR), ONE(xor_##type, VPXOR),                          \
        [FORM_and_not_##type] = STEPS(OP(VPANDN, R, B, A)),                                        \
        [FORM_not_##type] = STEPS(WITH(VPXOR, R, A, K, UINT64_MAX))
#define SELECT_32(type) [FORM_select_##type] = STEPS(BLEND(R, A, B, C))
#define SELECT_64(type)                                                                            \
    [FORM_select_##type] =                                                                         \
        STEPS(WIDEN(VPMOVSXDQ, T, U, A), BLEND(R, T, B, C), BLEND(R_UP, U, B_UP, C_UP))
#define FLOATS(type, P, sign, COMPARISON)                                                          \
    ONE(add_##type, VADD##P), ONE(subtract_##type, VSUB##P), ONE(multiply_##type, VMUL##P),        \
        ONE(divide_##type, VDIV##P), ONE(minimum_##type, VMIN##P), ONE(maximum_##type, VMAX##P),   \
        [FORM_negate_##type] = STEPS(WITH(VPXOR, R, A, K, sign)),                                  \
        [FORM_absolute_##type] = STEPS(WITH(VPAND, R, A, K, ~(sign))),                             \
        [FORM_square_root_##type] = STEPS(UNARY(VSQRT##P, R, A)),                                  \
        [FORM_nearest_##type] = STEPS(BY(VROUND##P, R, A, 8)),                                     \
        [FORM_floor_##type] = STEPS(BY(VROUND##P, R, A, 9)),                                       \
        [FORM_ceiling_##type] = STEPS(BY(VROUND##P, R, A, 10)),                                    \
        [FORM_truncate_##type] = STEPS(BY(VROUND##P, R, A, 11)),                                   \
        [FORM_fma_##type] = STEPS(TERNARY(VFMADD##P, R, A, B, C)),                                 \
        [FORM_fma_less_addend_##type] = STEPS(TERNARY(VFMSUB##P, R, A, B, C)),                     \
        [FORM_fma_less_product_##type] = STEPS(TERNARY(VFNMADD##P, R, A, B, C)),                   \
        [FORM_equal_##type] = COMPARISON(VCMP##P, A, B, IS_EQUAL),                                 \
        [FORM_not_equal_##type] = COMPARISON(VCMP##P, A, B, IS_UNEQUAL),                           \
        [FORM_less_##type] = COMPARISON(VCMP##P, A, B, IS_LESS),                                   \
        [FORM_less_equal_##type] = COMPARISON(VCMP##P, A, B, IS_AT_MOST)
#define COMPARE_32(name, a, b, how) STEPS(WITH(name, R, a, b, how))
#define COMPARE_64(name, a, b, how)                                                                \
    STEPS(WITH(name, T, a, b, how), WITH(name, U, a##_UP, b##_UP, how), LOW_WORDS(T, U))
#define SHIFT(form, name, mask) [FORM_##form] = STEPS(WITH(VPAND, T, B, K, mask), OP(name, R, A, T))
#define ROTATE(form, left, right, subtract, mask)                                                  \
    [FORM_##form] =                                                                                \
        STEPS(WITH(VPAND, T, B, K, mask), OP(subtract, U, K, B), WITH(VPAND, U, U, K, mask),       \
              OP(left, T, A, T), OP(right, U, A, U), OP(VPOR, R, T, U))
#define HIGH_PRODUCT(name)                                                                         \
    STEPS(OP(name, T, A, B), BY(VPSRLQ, U, A, 32), BY(VPSRLQ, V, B, 32), OP(name, U, U, V),        \
          BY(VPSRLQ, T, T, 32), WITH(VPBLENDD, R, T, U, 0xaa))
#define FLIPPED(to, from) WITH(VPXOR, to, from, K, SIGN_64)
#define UNSIGNED_TO_DOUBLES(low, high, from)                                                       \
    WITH(VPXOR, low, from, K, SIGN_32), WIDEN(VCVTDQ2PD, low, high, low),                          \
        WITH(VADDPD, low, low, K, TWO_TO_31_F64), WITH(VADDPD, high, high, K, TWO_TO_31_F64)
/* A double holds the quotient of two 32-bit integers closely enough to truncate it exactly. */
#define QUOTIENT(to, divisor_low, divisor_high)                                                    \
    OP(VDIVPD, T, T, divisor_low), OP(VDIVPD, U, U, divisor_high), UNARY(VCVTTPD2DQ, T, T),        \
        UNARY(VCVTTPD2DQ, U, U), JOIN(to, T, U)
#define COPY STEPS(OP(MOVE, R, A, NONE))

// clang-format off
static const struct step *const recipes[FORM_COUNT] = {
    BITS(flag), BITS(u32), BITS(u64),
    SELECT_32(flag), SELECT_32(u32), SELECT_32(f32), SELECT_64(u64), SELECT_64(f64),
    FLOATS(f32, PS, SIGN_32, COMPARE_32), FLOATS(f64, PD, SIGN_64, COMPARE_64),

    ONE(add_u32, VPADDD), ONE(subtract_u32, VPSUBD), ONE(multiply_u32, VPMULLD),
    ONE(minimum_u32, VPMINSD), ONE(minimum_unsigned_u32, VPMINUD),
    ONE(maximum_u32, VPMAXSD), ONE(maximum_unsigned_u32, VPMAXUD), ONE(equal_u32, VPCMPEQD),
    [FORM_less_u32] = STEPS(OP(VPCMPGTD, R, B, A)),
    [FORM_less_unsigned_u32] = STEPS(WITH(VPXOR, T, A, K, SIGN_32), WITH(VPXOR, U, B, K, SIGN_32),
                                     OP(VPCMPGTD, R, U, T)),
    [FORM_negate_u32] = STEPS(OP(VPSUBD, R, K, A)),
    [FORM_absolute_u32] = STEPS(UNARY(VPABSD, R, A)),
    SHIFT(shift_left_u32, VPSLLVD, TWICE(31)), SHIFT(shift_right_u32, VPSRAVD, TWICE(31)),
    SHIFT(shift_right_unsigned_u32, VPSRLVD, TWICE(31)),
    ROTATE(rotate_left_u32, VPSLLVD, VPSRLVD, VPSUBD, TWICE(31)),
    [FORM_sign_extend_8_u32] = STEPS(BY(VPSLLD, T, A, 24), BY(VPSRAD, R, T, 24)),
    [FORM_sign_extend_16_u32] = STEPS(BY(VPSLLD, T, A, 16), BY(VPSRAD, R, T, 16)),
    [FORM_multiply_high_u32] = HIGH_PRODUCT(VPMULDQ),
    [FORM_multiply_high_unsigned_u32] = HIGH_PRODUCT(VPMULUDQ),
    [FORM_divide_u32] = STEPS(OP(VPCMPEQD, V, B, K), OP(VPSUBD, V, B, V), WIDEN(VCVTDQ2PD, T, U, A),
                              WIDEN(VCVTDQ2PD, V, W, V), QUOTIENT(R, V, W)),
    [FORM_divide_unsigned_u32] = STEPS(UNSIGNED_TO_DOUBLES(T, U, A), UNSIGNED_TO_DOUBLES(V, W, B),
                                       QUOTIENT(T, V, W), BY(VPSRLD, U, B, 1),
                                       OP(VPCMPEQD, U, U, K), BLEND(R, U, A, T)),
    /* From the exponent of a float, once no run of ones is left that could round it up. */
    [FORM_leading_zeros_u32] = STEPS(BY(VPSRLD, T, A, 8), OP(VPANDN, T, T, A), UNARY(VCVTDQ2PS, T, T),
                                     BY(VPSRLD, T, T, 23), WITH(VPSUBD, T, K, T, TWICE(158)),
                                     OP(VPMAXSD, T, T, K), WITH(VPMINSD, R, T, K, TWICE(32))),
    /* From the exponent of the lowest bit that is set. */
    [FORM_trailing_zeros_u32] = STEPS(OP(VPSUBD, T, K, A), OP(VPAND, T, T, A), UNARY(VCVTDQ2PS, T, T),
                                      OP(VPADDD, T, T, T), BY(VPSRLD, T, T, 24),
                                      WITH(VPSUBD, T, T, K, TWICE(127)), WITH(VPMINUD, R, T, K, TWICE(32))),

    ONE(add_u64, VPADDQ), ONE(subtract_u64, VPSUBQ),
    [FORM_multiply_u64] = STEPS(BY(VPSRLQ, T, A, 32), OP(VPMULUDQ, T, T, B), BY(VPSRLQ, U, B, 32),
                                OP(VPMULUDQ, U, U, A), OP(VPADDQ, T, T, U), BY(VPSLLQ, T, T, 32),
                                OP(VPMULUDQ, U, A, B), OP(VPADDQ, R, T, U)),
    [FORM_negate_u64] = STEPS(OP(VPSUBQ, R, K, A)),
    [FORM_equal_u64] = COMPARE_64(VPCMPEQQ, A, B, 0),
    [FORM_less_u64] = COMPARE_64(VPCMPGTQ, B, A, 0),
    [FORM_less_unsigned_u64] = STEPS(FLIPPED(T, A), FLIPPED(U, B), OP(VPCMPGTQ, T, U, T),
                                     FLIPPED(V, A_UP), FLIPPED(U, B_UP), OP(VPCMPGTQ, U, U, V),
                                     LOW_WORDS(T, U)),
    [FORM_minimum_u64] = STEPS(OP(VPCMPGTQ, T, B, A), BLEND(R, T, A, B)),
    [FORM_maximum_u64] = STEPS(OP(VPCMPGTQ, T, A, B), BLEND(R, T, A, B)),
    [FORM_minimum_unsigned_u64] = STEPS(FLIPPED(T, A), FLIPPED(U, B), OP(VPCMPGTQ, T, U, T), BLEND(R, T, A, B)),
    [FORM_maximum_unsigned_u64] = STEPS(FLIPPED(T, A), FLIPPED(U, B), OP(VPCMPGTQ, T, T, U), BLEND(R, T, A, B)),
    SHIFT(shift_left_u64, VPSLLVQ, 63), SHIFT(shift_right_unsigned_u64, VPSRLVQ, 63),
    [FORM_shift_right_u64] = STEPS(OP(VPCMPGTQ, T, K, A), OP(VPXOR, U, A, T), WITH(VPAND, V, B, K, 63),
                                   OP(VPSRLVQ, U, U, V), OP(VPXOR, R, U, T)),
    ROTATE(rotate_left_u64, VPSLLVQ, VPSRLVQ, VPSUBQ, 63),

    [FORM_reinterpret_u32_to_f32] = COPY, [FORM_reinterpret_f32_to_u32] = COPY,
    [FORM_reinterpret_u64_to_f64] = COPY, [FORM_reinterpret_f64_to_u64] = COPY,
    [FORM_signed_u32_to_u64] = STEPS(WIDEN(VPMOVSXDQ, R, R_UP, A)),
    [FORM_unsigned_u32_to_u64] = STEPS(WIDEN(VPMOVZXDQ, R, R_UP, A)),
    [FORM_signed_u64_to_u32] = STEPS(LOW_WORDS(A, A_UP)),
    [FORM_signed_u32_to_f32] = STEPS(UNARY(VCVTDQ2PS, R, A)),
    [FORM_signed_u32_to_f64] = STEPS(WIDEN(VCVTDQ2PD, R, R_UP, A)),
    [FORM_signed_f32_to_f64] = STEPS(WIDEN(VCVTPS2PD, R, R_UP, A)),
    [FORM_signed_f64_to_f32] = STEPS(UNARY(VCVTPD2PS, T, A), UNARY(VCVTPD2PS, U, A_UP), JOIN(R, T, U)),
    [FORM_unsigned_u32_to_f32] = STEPS(BY(VPSRLD, T, A, 16), WITH(VPAND, U, A, K, TWICE(0xffff)),
                                       UNARY(VCVTDQ2PS, T, T), UNARY(VCVTDQ2PS, U, U),
                                       {X_VFMADDPS, R, T, K, U, TWICE(0x47800000)}),
    [FORM_unsigned_u32_to_f64] = STEPS(UNSIGNED_TO_DOUBLES(T, U, A), OP(MOVE, R, T, NONE), OP(MOVE, R_UP, U, NONE)),
    /* The instruction gives INT_MIN for whatever does not fit. */
    [FORM_signed_f32_to_u32] = STEPS(UNARY(VCVTTPS2DQ, T, A), WITH(MOVE, U, K, NONE, TWO_TO_31_F32),
                                     WITH(VCMPPS, U, A, U, IS_AT_LEAST), OP(VPXOR, T, T, U),
                                     WITH(VCMPPS, U, A, A, IS_EQUAL), OP(VPAND, R, T, U)),
    [FORM_unsigned_f32_to_u32] = STEPS(OP(VMAXPS, T, A, K), UNARY(VCVTTPS2DQ, U, T),
                                       WITH(VSUBPS, T, T, K, TWO_TO_31_F32), UNARY(VCVTTPS2DQ, T, T),
                                       BY(VPSRAD, V, U, 31), OP(VPAND, T, T, V), OP(VPOR, T, T, U),
                                       WITH(MOVE, U, K, NONE, TWICE(0x4f800000)),
                                       WITH(VCMPPS, U, A, U, IS_AT_LEAST), OP(VPOR, R, T, U)),
    [FORM_signed_f64_to_u32] = STEPS(WITH(VCMPPD, T, A, A, IS_EQUAL), WITH(VCMPPD, U, A_UP, A_UP, IS_EQUAL),
                                     OP(VPAND, T, T, A), OP(VPAND, U, U, A_UP),
                                     WITH(VMINPD, T, T, K, 0x41dfffffffc00000),
                                     WITH(VMINPD, U, U, K, 0x41dfffffffc00000),
                                     UNARY(VCVTTPD2DQ, T, T), UNARY(VCVTTPD2DQ, U, U), JOIN(R, T, U)),
};
// clang-format on

/* What a constant count or the operands' bounds make shorter. `steps` has room for four. */
static const struct step *find_recipe(const struct ir_node *node, struct step *steps) {
    const struct ir_node *a = node->operands[0], *b = node->operands[1];
    const struct ir_form *form = ir_form_of(node);
    bool is_wide = is_long(node->type);
    uint64_t count = b && ir_is_constant(b) ? b->bits : 0;
    uint8_t left = is_wide ? X_VPSLLQ : X_VPSLLD, right = is_wide ? X_VPSRLQ : X_VPSRLD;
    if (!form) {
        steps[0] = (struct step)OP(MOVE, R, A, NONE); /* between a pointer and its bits */
    } else if (count &&
               (node->opcode == IR_SHIFT_LEFT || node->opcode == IR_SHIFT_RIGHT_UNSIGNED)) {
        steps[0] =
            (struct step){node->opcode == IR_SHIFT_LEFT ? left : right, R, NONE, A, NONE, count};
    } else if (count && node->opcode == IR_SHIFT_RIGHT && !is_wide) {
        steps[0] = (struct step)BY(VPSRAD, R, A, count);
    } else if (count && node->opcode == IR_ROTATE_LEFT) {
        steps[0] = (struct step){left, T, NONE, A, NONE, count};
        steps[1] = (struct step){right, U, NONE, A, NONE, (is_wide ? 64 : 32) - count};
        steps[2] = (struct step)OP(VPOR, R, T, U);
    } else if (b && node->opcode == IR_MULTIPLY && ir_is_integer(node->type) &&
               (a->bound | b->bound) <= (is_wide ? UINT32_MAX : INT16_MAX)) {
        steps[0] = (struct step){is_wide ? X_VPMULUDQ : X_VPMADDWD, R, A, B, NONE, 0};
    } else {
        return recipes[form - ir_forms];
    }
    return steps;
}

static void follow(struct selector *selector, const struct step *step, operand slots[SLOT_COUNT]) {
    for (; step->operation != X_NOTHING; step++) {
        if (step->a == K || step->b == K)
            slots[K] = constant(selector, true, step->constant);
        struct instruction instruction = {step->operation, .a = slots[step->a], slots[step->b],
                                          slots[step->c], .immediate = (int32_t)step->constant};
        if (step->result >= T)
            slots[step->result] = new_registers(selector, true, 1);
        instruction.result = slots[step->result];
        add(selector, instruction);
    }
}

static void call_routine(struct selector *selector, const struct ir_node *node) {
    unsigned count = ir_opcodes[node->opcode].operand_count;
    operand arguments[5] = {buffer_address(selector, 0)};
    for (unsigned i = 0; i < count; i++)
        arguments[i + 1] = pass_in_buffer(selector, node->operands[i], i + 1);
    arguments[count + 1] = constant(selector, false, (node->is_wide ? selector->packs : 1) * PACK);
    call(selector, selector->generation->target->forms[ir_form_of(node) - ir_forms].wide[0], 0,
         arguments, count + 2);
    take_from_buffer(selector, node, 0);
}

void select_form(struct selector *selector, const struct ir_node *node) {
    struct step own[4] = {{0}};
    const struct step *recipe = find_recipe(node, own);
    if (!recipe) {
        call_routine(selector, node);
        return;
    }
    unsigned count = register_count(selector, node->type, node->is_wide);
    operand result = selector->nodes[node->id].vector = new_registers(selector, true, count + 1);
    bool is_by_halves = is_long(node->type) && is_long(node->operands[0]->type);
    for (unsigned i = 0; i < count; i += is_by_halves ? 1 : 1 + is_long(node->type)) {
        operand slots[SLOT_COUNT] = {[R] = result + i, [R_UP] = result + i + 1};
        for (unsigned j = 0; j < ir_opcodes[node->opcode].operand_count; j++) {
            const struct ir_node *from = node->operands[j];
            unsigned index = is_by_halves ? i : i >> is_long(node->type) << is_long(from->type);
            slots[A + j] = vector_of(selector, from, index);
            slots[A_UP + j] =
                is_long(from->type) && !is_by_halves ? vector_of(selector, from, index + 1) : NONE;
        }
        follow(selector, recipe, slots);
    }
}
