/* Exponentials and logarithms, and the functions made from them: tanh and pow. */
#include "compiler/passes/scalar/elementary.h"

#include <float.h>
#include <math.h>

static const struct power_format {
    double smallest, largest;  /* normal numbers */
    double ln2_head, ln2_tail; /* the head is short, so that its multiples are exact */
    struct polynomial exp;     /* (exp(r) - 1 - r) / r^2, for |r| up to ln(2) / 2 */
} formats[] = {
    {FLT_MIN,
     FLT_MAX,
     0x1.62ep-1,
     0x1.0bfbe8e7bcd5ep-15,
     {5, {0.49999997, 0.166665435, 0.0416674986, 0.00836657081, 0.0013865045}}},
    {DBL_MIN,
     DBL_MAX,
     0x1.62e42fefa2p-1,
     0x1.9ef35793c7673p-41,
     {10,
      {0.50000000000000056, 0.16666666666666602, 0.041666666666573274, 0.008333333333380875,
       0.0013888888932568424, 0.00019841269739030411, 2.4801504148434969e-05,
       2.7557388576889448e-06, 2.7626467631385788e-07, 2.5060115818852996e-08}}},
};

static const struct power_format *format_of(const struct expansion *e) {
    return &formats[e->is_double];
}

/* Of the function that is being expanded. */
static double log2_of_base(const struct expansion *e) {
    switch (e->call->opcode) {
    case IR_EXP:
    case IR_LOG: return M_LOG2E;
    case IR_EXP10:
    case IR_LOG10: return M_LN10 / M_LN2;
    default: return 1;
    }
}

static struct ir_node *into_exponent(const struct expansion *e, struct ir_node *word) {
    return ir_immediate(e->builder, IR_SHIFT_LEFT, word, e->fraction_bits);
}

static struct ir_node *less_multiple_of_ln2(const struct expansion *e, struct ir_node *x,
                                            struct ir_node *count) {
    x = mad(e, count, literal(e, -format_of(e)->ln2_head), x);
    return mad(e, count, literal(e, -format_of(e)->ln2_tail), x);
}

/* The largest that scaled_exp takes. Its opposite gives factors of 0, and so no slow underflow. */
static double farthest_power(const struct expansion *e) {
    return 2 * e->exponent_bias;
}

/* exp(r) * 2^n, where `n` holds twice the exponent's bias as well. The power is applied in two
 * halves, so that results overflow and underflow as they should. */
static struct ir_node *scaled_exp(const struct expansion *e, struct ir_node *r, struct ir_node *n) {
    struct ir_node *sum = horner(e, &format_of(e)->exp, r);
    sum = mad(e, r, mad(e, r, sum, literal(e, 1)), literal(e, 1));
    struct ir_node *half =
        into_exponent(e, ir_immediate(e->builder, IR_SHIFT_RIGHT_UNSIGNED, n, 1));
    struct ir_node *rest = ir_binary(e->builder, IR_SUBTRACT, into_exponent(e, n), half);
    sum = product(e, sum, as_real(e, half));
    return product(e, sum, as_real(e, rest));
}

struct ir_node *expand_exp(const struct expansion *e, struct ir_node *x) {
    double limit = farthest_power(e) / log2_of_base(e);
    x = clamped(e, x, -limit, limit);
    struct whole n = nearest_whole(e, x, log2_of_base(e), 2 * e->exponent_bias);
    struct ir_node *r =
        e->call->opcode == IR_EXP
            ? less_multiple_of_ln2(e, x, n.real)
            : with_literal(e, IR_MULTIPLY, ir_binary(e->builder, IR_SUBTRACT, x, n.real), M_LN2);
    return scaled_exp(e, r, n.word);
}

/* The ends of the clamp give the exponent fields of 0 and infinity. */
struct ir_node *expand_relaxed_exp(const struct expansion *e, struct ir_node *x) {
    /* 2^r, for r from 0 to 1. */
    static const struct polynomial exp2 = {
        6, {1, 0.693151295, 0.240164593, 0.0557995141, 0.00901748054, 0.00186695252}};
    x = clamped(e, with_literal(e, IR_MULTIPLY, x, log2_of_base(e)), -127, 128);
    struct ir_node *n = ir_unary(e->builder, IR_FLOOR, x);
    struct ir_node *sum = horner(e, &exp2, ir_binary(e->builder, IR_SUBTRACT, x, n));
    struct ir_node *field = nearest_whole(e, n, 1, e->exponent_bias).word;
    return product(e, sum, as_real(e, into_exponent(e, field)));
}

/* t / (t + 2), where t = exp(2 |x|) - 1 is formed without cancellation. */
struct ir_node *expand_tanh(const struct expansion *e, struct ir_node *x) {
    struct ir_builder *builder = e->builder;
    struct ir_node *twice = with_literal(e, IR_MULTIPLY, ir_unary(builder, IR_ABSOLUTE, x), 2);
    twice = ir_binary(builder, IR_MINIMUM, literal(e, 40), twice);
    struct whole n = nearest_whole(e, twice, M_LOG2E, e->exponent_bias);
    struct ir_node *r = less_multiple_of_ln2(e, twice, n.real);
    struct ir_node *sum = horner(e, &format_of(e)->exp, r);
    sum = mad(e, product(e, r, r), sum, r);
    struct ir_node *scale = as_real(e, into_exponent(e, n.word));
    struct ir_node *t = mad(e, sum, scale, with_literal(e, IR_SUBTRACT, scale, 1));
    struct ir_node *size = ir_binary(builder, IR_DIVIDE, t, with_literal(e, IR_ADD, t, 2));
    return flip_sign(e, size, top_bit(e, as_word(e, x)));
}

/* A positive normal number as (1 + f) * 2^exponent, with 1 + f between sqrt(1/2) and sqrt(2). */
struct factors {
    struct ir_node *f, *exponent;
};

static struct factors factorise(const struct expansion *e, struct ir_node *x) {
    struct ir_builder *builder = e->builder;
    uint64_t low_end = literal(e, M_SQRT1_2)->bits, unit = UINT64_C(1) << e->fraction_bits;
    struct ir_node *moved = ir_immediate(builder, IR_SUBTRACT, as_word(e, x), low_end);
    struct ir_node *fraction = ir_immediate(builder, IR_AND, moved, unit - 1);
    struct ir_node *significand = as_real(e, ir_immediate(builder, IR_ADD, fraction, low_end));
    struct ir_node *f = with_literal(e, IR_SUBTRACT, significand, 1);
    if (!e->is_double)
        return (struct factors){f, ir_convert(builder, IR_CONVERT, IR_F32,
                                              ir_immediate(builder, IR_SHIFT_RIGHT, moved, 23))};
    /* Few SIMD units convert longs, so this goes by way of the low bits of 2^52. */
    struct ir_node *field = ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, moved, 52);
    field = ir_immediate(builder, IR_XOR, field, literal(e, 0x1p52 + 2048)->bits);
    return (struct factors){f, with_literal(e, IR_SUBTRACT, as_real(e, field), 0x1p52 + 2048)};
}

/* ln(1 + f). For doubles, a series in s = f / (2 + f) is shorter by enough to pay for dividing. */
static struct ir_node *log_near_one(const struct expansion *e, struct ir_node *f) {
    /* (ln(1 + f) - f) / f^2, and (ln(1 + f) / s - 2) / q in q = s * s. */
    static const struct polynomial in_f = {8,
                                           {-0.499999911, 0.333339512, -0.250017911, 0.199620664,
                                            -0.16569823, 0.149173737, -0.14311552, 0.087411046}},
                                   in_q = {7,
                                           {0.6666666666666734, 0.39999999999416741,
                                            0.28571428741997429, 0.22222198608587071,
                                            0.18183562659070499, 0.1531408984816435,
                                            0.14795583025748629}};
    if (!e->is_double) {
        struct ir_node *sum = horner(e, &in_f, f);
        return mad(e, product(e, f, f), sum, f);
    }
    /* 2s is f - s * f, which keeps the rounding of s out of the leading term. */
    struct ir_node *s = ir_binary(e->builder, IR_DIVIDE, f, with_literal(e, IR_ADD, f, 2));
    struct ir_node *q = product(e, s, s), *sum = horner(e, &in_q, q);
    return mad(e, s, mad(e, q, sum, ir_unary(e->builder, IR_NEGATE, f)), f);
}

/* The same for subnormal numbers too. The exponent of infinity is infinite. */
static struct factors factorise_any(const struct expansion *e, struct ir_node *x) {
    struct ir_builder *builder = e->builder;
    struct ir_node *is_tiny = with_literal(e, IR_LESS, x, format_of(e)->smallest);
    struct ir_node *scale = choice(e, is_tiny, literal(e, 0x1p60), literal(e, 1));
    struct factors factors = factorise(e, product(e, x, scale));
    struct ir_node *excess = choice(e, is_tiny, literal(e, 60), literal(e, 0));
    struct ir_node *exponent = ir_binary(builder, IR_SUBTRACT, factors.exponent, excess);
    struct ir_node *beyond = with_literal(e, IR_SUBTRACT, x, format_of(e)->largest);
    return (struct factors){factors.f, ir_binary(builder, IR_MAXIMUM, exponent, beyond)};
}

struct ir_node *expand_log(const struct expansion *e, struct ir_node *x) {
    struct factors factors = e->call->is_relaxed ? factorise(e, x) : factorise_any(e, x);
    struct ir_node *result = log_near_one(e, factors.f);
    if (e->call->opcode == IR_LOG) {
        result = mad(e, factors.exponent, literal(e, M_LN2), result);
    } else {
        result = mad(e, result, literal(e, M_LOG2E), factors.exponent);
        result = with_literal(e, IR_MULTIPLY, result, 1 / log2_of_base(e));
    }
    /* Relaxed maths may take a subnormal argument for 0, but not for any other number. */
    double zero_up_to = e->call->is_relaxed ? FLT_MIN - FLT_TRUE_MIN : 0;
    struct ir_node *otherwise = choice(e, ir_binary(e->builder, IR_LESS_EQUAL, literal(e, 0), x),
                                       literal(e, -INFINITY), literal(e, NAN));
    return choice(e, ir_binary(e->builder, IR_LESS, literal(e, zero_up_to), x), result, otherwise);
}

/* A number with more bits than one real holds. */
struct pair {
    struct ir_node *head, *tail;
};

/* Adds a product that is no larger than the head, unless that is 0. The tail takes what is lost. */
static struct pair add_product(const struct expansion *e, struct pair sum, struct ir_node *a,
                               double b) {
    struct ir_node *head = mad(e, a, literal(e, b), sum.head);
    struct ir_node *lost =
        exact_mad(e, a, literal(e, b), ir_binary(e->builder, IR_SUBTRACT, sum.head, head));
    return (struct pair){head, sum.tail ? ir_binary(e->builder, IR_ADD, sum.tail, lost) : lost};
}

/* The term in s^3, which doubles need in a pair as well. */
static struct pair add_cubic_term(const struct expansion *e, struct pair sum, struct pair s) {
    static const double coefficient = 0.96179669392597555; /* 2 / (3 ln 2) */
    struct ir_builder *builder = e->builder;
    struct ir_node *square = product(e, s.head, s.head), *cube = product(e, square, s.head);
    struct ir_node *lost = exact_mad(e, s.head, s.head, ir_unary(builder, IR_NEGATE, square));
    lost = mad(e, lost, s.head, exact_mad(e, square, s.head, ir_unary(builder, IR_NEGATE, cube)));
    lost = mad(e, square, with_literal(e, IR_MULTIPLY, s.tail, 3), lost);
    sum = add_product(e, sum, cube, coefficient);
    return (struct pair){sum.head, mad(e, lost, literal(e, coefficient), sum.tail)};
}

/* log2(x) as its exponent and an odd series in s = f / (2 + f). The power magnifies its error, so
 * it has 5 bits more than a float, or 10 more than a double. */
static struct pair long_log2(const struct expansion *e, struct ir_node *x) {
    /* In s * s. Terms that are added as pairs have only what rounding took from them. */
    static const struct polynomial series[] = {
        {4, {2 * M_LOG2E - (float)(2 * M_LOG2E), 0.961798251, 0.576756537, 0.430900782}},
        {9,
         {4.0710547481862066e-17, 5.0577616648125907e-17, 0.57707801635561795, 0.41219858309194429,
          0.32059890227226168, 0.26230770127429048, 0.22198398963642657, 0.19125537417145785,
          0.19038326124611823}}};
    struct ir_builder *builder = e->builder;
    struct factors factors = factorise(e, x);
    struct ir_node *f = factors.f;
    struct ir_node *inverse =
        ir_binary(builder, IR_DIVIDE, literal(e, 1), with_literal(e, IR_ADD, f, 2));
    struct pair s = {product(e, f, inverse), NULL};
    struct ir_node *residue = mad(e, s.head, literal(e, -2), f);
    s.tail = product(e, exact_mad(e, ir_unary(builder, IR_NEGATE, s.head), f, residue), inverse);
    struct pair sum = add_product(e, (struct pair){factors.exponent, NULL}, s.head, 2 * M_LOG2E);
    if (e->is_double)
        sum = add_cubic_term(e, sum, s);
    sum.tail = mad(e, s.tail, literal(e, 2 * M_LOG2E), sum.tail);
    struct ir_node *rest = horner(e, &series[e->is_double], product(e, s.head, s.head));
    return (struct pair){sum.head, mad(e, s.head, rest, sum.tail)};
}

/* 2^(y * log2(x)), where x is +0 or positive and normal, and the product is defined. */
struct ir_node *expand_pow(const struct expansion *e, struct ir_node *x) {
    struct ir_builder *builder = e->builder;
    struct ir_node *y = e->call->operands[1];
    struct pair log = long_log2(e, x);
    struct ir_node *is_zero = ir_immediate(builder, IR_EQUAL, as_word(e, x), 0);
    struct ir_node *sum = ir_binary(builder, IR_ADD, log.head, log.tail);
    struct ir_node *power = product(e, y, choice(e, is_zero, literal(e, -INFINITY), sum));
    double limit = farthest_power(e);
    struct whole n = nearest_whole(e, clamped(e, power, -limit, limit), 1, 2 * e->exponent_bias);
    struct ir_node *r = exact_mad(e, y, log.head, ir_unary(builder, IR_NEGATE, n.real));
    r = with_literal(e, IR_MULTIPLY, mad(e, y, log.tail, r), M_LN2);
    /* Where the power was clamped, r may be anything, even a NaN, and must only do no harm. */
    r = with_literal(e, IR_MAXIMUM, with_literal(e, IR_MINIMUM, r, 1), -1);
    struct ir_node *result = scaled_exp(e, r, n.word);

    uint64_t smallest = literal(e, format_of(e)->smallest)->bits;
    uint64_t infinity = literal(e, INFINITY)->bits;
    struct ir_node *above_smallest = ir_immediate(builder, IR_SUBTRACT, as_word(e, x), smallest);
    struct ir_node *is_normal =
        ir_immediate(builder, IR_LESS_UNSIGNED, above_smallest, infinity - smallest);
    struct ir_node *is_usual = ir_binary(builder, IR_OR, is_normal, is_zero);
    is_usual = ir_binary(builder, IR_AND, is_usual, ir_binary(builder, IR_EQUAL, power, power));
    return unless_rare(e, ir_unary(builder, IR_NOT, is_usual), result);
}
