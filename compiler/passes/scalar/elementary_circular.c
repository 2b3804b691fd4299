/* sin and cos. Of one angle, they share all but their last few operations through CSE. */
#include "compiler/passes/scalar/elementary.h"

#include <math.h>

static const struct circular_format {
    double largest_angle;   /* that the parts below reduce closely enough */
    double quarter_turn[3]; /* each rounded down, so that reducing -0 leaves its sign */
    /* (sin(r) / r - 1) / q and (cos(r) - 1) / q in q = r * r, for |r| up to pi / 4. */
    struct polynomial sine, cosine;
} formats[] = {
    {0x1p17,
     {0x1.921fb4p0, 0x1.4442dp-24, 0x1.846988p-48},
     {3, {-0.166666538, 0.00833209604, -0.000195056287}},
     {4, {-0.5, 0.0416666418, -0.00138871407, 2.44140247e-05}}},
    {0x1p30,
     {0x1.921fb54442d18p0, 0x1.1a62633145c06p-54, 0x1.c1cd129024e08p-107},
     {6,
      {-0.16666666666666632, 0.0083333333333224895, -0.00019841269829857066, 2.7557313706454762e-06,
       -2.5050760111036431e-08, 1.5896899250709362e-10}},
     {7,
      {-0.5, 0.041666666666666595, -0.0013888888888873455, 2.4801587289113278e-05,
       -2.7557314256314428e-07, 2.0875711338458347e-09, -1.1359076368292527e-11}}},
};

static struct ir_node *one_plus_series(const struct expansion *e, const struct polynomial *series,
                                       struct ir_node *square) {
    return mad(e, square, horner(e, series, square), literal(e, 1));
}

struct ir_node *expand_sine(const struct expansion *e, struct ir_node *x) {
    struct ir_builder *builder = e->builder;
    const struct circular_format *format = &formats[e->is_double];
    struct whole quarters = nearest_whole(e, x, M_2_PI, 0);
    struct ir_node *r = x;
    for (size_t i = 0; i < COUNT_OF(format->quarter_turn); i++)
        r = exact_mad(e, quarters.real, literal(e, -format->quarter_turn[i]), r);
    struct ir_node *square = product(e, r, r);
    struct ir_node *sine = product(e, r, one_plus_series(e, &format->sine, square));
    struct ir_node *cosine = one_plus_series(e, &format->cosine, square);

    /* The cosine is the sine a quarter turn on. */
    bool is_cosine = e->call->opcode == IR_COS;
    struct ir_node *is_even =
        ir_immediate(builder, IR_EQUAL, ir_immediate(builder, IR_AND, quarters.word, 1), 0);
    struct ir_node *size =
        is_cosine ? choice(e, is_even, cosine, sine) : choice(e, is_even, sine, cosine);
    struct ir_node *quadrant = ir_immediate(builder, IR_ADD, quarters.word, is_cosine);
    struct ir_node *sign = ir_immediate(builder, IR_SHIFT_LEFT, quadrant, sign_position(e) - 1);
    struct ir_node *result = flip_sign(e, size, top_bit(e, sign));
    struct ir_node *is_huge = ir_binary(builder, IR_LESS, literal(e, format->largest_angle),
                                        ir_unary(builder, IR_ABSOLUTE, x));
    return unless_rare(e, is_huge, result);
}

/* Only the absolute error is kept small, so half turns will do, and each function needs just its
 * own polynomial. The clamp keeps the result from growing with a huge angle. */
struct ir_node *expand_relaxed_sine(const struct expansion *e, struct ir_node *x) {
    /* The last term of the sine is lowered a little, so that rounding never takes it past 1. */
    static const struct polynomial
        sine = {4, {-0.166666612, 0.00833310373, -0.000198120993, 2.6075e-06}},
        cosine = {4, {-0.499999315, 0.0416639708, -0.00138558052, 2.31919312e-05}};
    /* Without FMA, the first part is short so that its product is exact. */
    double head = e->has_fma ? 0x1.921fb4p1 : 0x1.92p1;
    struct whole halves = nearest_whole(e, x, M_1_PI, 0);
    struct ir_node *r = mad(e, halves.real, literal(e, -head), x);
    r = clamped(e, mad(e, halves.real, literal(e, head - M_PI), r), -1.6, 1.6);
    struct ir_node *square = product(e, r, r);
    struct ir_node *size = e->call->opcode == IR_COS
                               ? one_plus_series(e, &cosine, square)
                               : product(e, r, one_plus_series(e, &sine, square));
    return flip_sign(e, size,
                     ir_immediate(e->builder, IR_SHIFT_LEFT, halves.word, sign_position(e)));
}
