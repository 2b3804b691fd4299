/* Mathematical functions (section 6.12.2).
 *
 * Transcendentals are IR operations, which a pass expands or else SLEEF computes. A name with two
 * underscores is the operation as it comes, which library/math.cl repairs where SLEEF's range or
 * edge cases fall short of section 7.5. */
#include "compiler/builtins/table.h"

#include <math.h>

/* The IR's extrema give their second operand if either is a NaN, so only that one needs a test,
 * and the test folds away if it is a constant. */
static struct ir_node *emit_real_extremum(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    bool swaps = ir_is_constant(call->arguments[0]);
    struct ir_node *x = call->arguments[swaps], *y = call->arguments[!swaps];
    struct ir_node *extremum = ir_binary(builder, (enum ir_opcode)call->operation, x, y);
    return ir_ternary(builder, IR_SELECT, ir_binary(builder, IR_NOT_EQUAL, y, y), x, extremum);
}

/* The argument if it is a constant whole number from 1 to 15, and otherwise 0. */
static struct ir_node *emit_small_power(const struct primitive *call) {
    struct ir_node *y = call->arguments[0];
    unsigned power = ir_is_constant(y) ? 15 : 0;
    while (power > 0 && y->bits != ir_float_constant(call->builder, y->type, power)->bits)
        power--;
    return ir_constant(call->builder, IR_I32, power);
}

static struct ir_node *emit_reciprocal(const struct primitive *call) {
    struct ir_node *one = ir_float_constant(call->builder, call->element->type, 1);
    return ir_binary(call->builder, IR_DIVIDE, one, call->arguments[0]);
}

static struct ir_node *emit_rsqrt(const struct primitive *call) {
    struct ir_node *root = ir_unary(call->builder, IR_SQUARE_ROOT, call->arguments[0]);
    struct primitive reciprocal = *call;
    reciprocal.arguments = &root;
    return emit_reciprocal(&reciprocal);
}

static struct ir_node *emit_relaxed_function(const struct primitive *call) {
    return ir_build(call->builder, &(struct ir_node){.opcode = (enum ir_opcode)call->operation,
                                                     .type = IR_F32,
                                                     .operands = {call->arguments[0]},
                                                     .is_relaxed = true});
}

static struct ir_node *emit_relaxed_division(const struct primitive *call) {
    return builtin_relaxed_division(call->builder, call->arguments[0], call->arguments[1]);
}

struct ir_node *builtin_relaxed_division(struct ir_builder *builder, struct ir_node *a,
                                         struct ir_node *b) {
    struct ir_node *one = ir_float_constant(builder, IR_F32, 1);
    return ir_binary(builder, IR_MULTIPLY, a, ir_binary(builder, IR_DIVIDE, one, b));
}

static struct ir_node *emit_power_of_two(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    bool is_double = call->overload->result.element == ELEMENT_DOUBLE;
    struct ir_node *field =
        ir_immediate(builder, IR_ADD, call->arguments[0], is_double ? 1023 : 127);
    field = ir_convert(builder, IR_CONVERT_UNSIGNED, is_double ? IR_I64 : IR_I32, field);
    struct ir_node *bits = ir_immediate(builder, IR_SHIFT_LEFT, field, is_double ? 52 : 23);
    return ir_convert(builder, IR_REINTERPRET, is_double ? IR_F64 : IR_F32, bits);
}

/* remquo must give seven bits of the quotient, where the C library's gives three. */
static double low_quotient_bits(double x, double y) {
    double divisor = fabs(y), reduced = fmod(fabs(x), 128 * divisor);
    double quotient = fmod(rint(reduced / divisor - remainder(reduced, divisor) / divisor), 128);
    return !signbit(x) == !signbit(y) ? quotient : -quotient;
}

/* What needs a loop, or is beyond SLEEF, is left to the C library for each lane. It works in
 * double, which serves floats too. A request holds the operands, and the result replaces the
 * first. */
#define HOST_OPERATIONS(HOST)                                                                      \
    HOST(fmod, fmod(x[0], x[1]))                                                                   \
    HOST(remainder, remainder(x[0], x[1]))                                                         \
    HOST(quotient, low_quotient_bits(x[0], x[1]))                                                  \
    HOST(pow, pow(x[0], x[1]))                                                                     \
    HOST(tgamma, tgamma(x[0]))

#define HOST(name, result)                                                                         \
    static void host_##name(const struct kernel_launch *launch, void *request) {                   \
        (void)launch;                                                                              \
        double *x = request;                                                                       \
        x[0] = (result);                                                                           \
    }                                                                                              \
    static const struct ir_host_function name##_on_host = {"host_" #name, .call = host_##name};
HOST_OPERATIONS(HOST)
#undef HOST

static struct ir_node *emit_host_operation(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    struct ir_access access = {.space = SPACE_PRIVATE, .size = sizeof(double)};
    struct ir_object *object =
        ir_new_object(builder->kernel, (struct ir_object){.kind = IR_PRIVATE_VARIABLE,
                                                          .name = "request",
                                                          .size = 2 * sizeof(double),
                                                          .alignment = sizeof(double)});
    ir_declare_object(builder, object);
    struct ir_node *request = ir_address(builder, object);
    for (unsigned i = 0; i < call->overload->parameter_count; i++) {
        struct ir_node *offset = ir_constant(builder, IR_I64, i * sizeof(double));
        struct ir_node *operand = ir_convert(builder, IR_CONVERT, IR_F64, call->arguments[i]);
        ir_store(builder, access, ir_binary(builder, IR_OFFSET, request, offset), operand);
    }
    ir_host_call(builder, call->overload->builtin->host, request);
    return ir_convert(builder, IR_CONVERT, builtin_elements[call->overload->result.element].type,
                      ir_load(builder, IR_F64, access, request));
}

#define ON_HOST(name) EMIT(emit_host_operation), .host = &name##_on_host
#define REAL(name, signature, lowering)                                                            \
    { name, REALS, COMPONENTWISE, signature, lowering }
#define WITH_POINTER(name, ...)                                                                    \
    { name, REALS, ANY_WIDTH, {GEN, __VA_ARGS__}, SOURCE }

// clang-format off
/* The half_ functions must keep their edge cases and range, so they are the accurate ones. */
#define BOTH_ACCURATE(name, lowering)                                                              \
    {"half_" name, ONLY(FLOAT), COMPONENTWISE, UNARY, lowering},                                   \
    {"native_" name, ONLY(FLOAT), COMPONENTWISE, UNARY, lowering}
/* A function with its half_ and native_ forms. Relaxed maths chooses the last. */
#define RELAXABLE(name, opcode)                                                                    \
    {name, REALS, COMPONENTWISE, UNARY, OPERATION(opcode), .relaxed = "native_" name},             \
    {"half_" name, ONLY(FLOAT), COMPONENTWISE, UNARY, OPERATION(opcode)},                          \
    {"native_" name, ONLY(FLOAT), COMPONENTWISE, UNARY, EMIT_WITH(emit_relaxed_function, IR_##opcode)}
// clang-format on

const struct builtin builtin_math_table[] = {
    /* Exactly rounded. */
    REAL("fabs", UNARY, OPERATION(ABSOLUTE)),
    REAL("sqrt", UNARY, OPERATION(SQUARE_ROOT)),
    REAL("floor", UNARY, OPERATION(FLOOR)),
    REAL("ceil", UNARY, OPERATION(CEILING)),
    REAL("trunc", UNARY, OPERATION(TRUNCATE)),
    REAL("rint", UNARY, OPERATION(NEAREST)),
    REAL("round", UNARY, SOURCE),
    REAL("fma", TERNARY, OPERATION(FMA)),
    REAL("fmin", BINARY, EMIT_WITH(emit_real_extremum, IR_MINIMUM)),
    REAL("fmax", BINARY, EMIT_WITH(emit_real_extremum, IR_MAXIMUM)),
    REAL("minmag", BINARY, SOURCE),
    REAL("maxmag", BINARY, SOURCE),
    REAL("fdim", BINARY, SOURCE),
    REAL("copysign", BINARY, SOURCE),
    REAL("nextafter", BINARY, SOURCE),
    REAL("logb", UNARY, SOURCE),
    REAL("fmod", BINARY, SOURCE),
    REAL("remainder", BINARY, ON_HOST(remainder)),
    {"ilogb", REALS, COMPONENTWISE, {INT_N, GEN}, SOURCE},
    {"ldexp", REALS, COMPONENTWISE, {GEN, GEN, INT_N}, SOURCE},
    {"nan", REALS, COMPONENTWISE, {GEN, GEN_UNSIGNED}, SOURCE},
    WITH_POINTER("fract", GEN, GEN_OUT),
    WITH_POINTER("modf", GEN, GEN_OUT),
    WITH_POINTER("frexp", GEN, INT_N_OUT),
    WITH_POINTER("remquo", GEN, GEN, INT_N_OUT),

    /* Powers and logarithms. */
    REAL("mad", TERNARY, OPERATION(MULTIPLY_ADD)),
    REAL("rsqrt", UNARY, EMIT(emit_rsqrt)),
    REAL("cbrt", UNARY, OPERATION(CBRT)),
    REAL("hypot", BINARY, OPERATION(HYPOT)),
    {"pow", REALS, COMPONENTWISE, BINARY, SOURCE, .relaxed = "__relaxed_pow"},
    {"powr", REALS, COMPONENTWISE, BINARY, SOURCE, .relaxed = "native_powr"},
    {"pown", REALS, COMPONENTWISE, {GEN, GEN, INT_N}, SOURCE},
    {"rootn", REALS, COMPONENTWISE, {GEN, GEN, INT_N}, SOURCE},
    RELAXABLE("exp", EXP),
    RELAXABLE("exp2", EXP2),
    RELAXABLE("exp10", EXP10),
    REAL("expm1", UNARY, OPERATION(EXPM1)),
    RELAXABLE("log", LOG),
    RELAXABLE("log2", LOG2),
    RELAXABLE("log10", LOG10),
    REAL("log1p", UNARY, SOURCE),

    /* Circular and hyperbolic. */
    RELAXABLE("sin", SIN),
    RELAXABLE("cos", COS),
    REAL("tan", UNARY, OPERATION(TAN)),
    {"sincos", REALS, ANY_WIDTH, {GEN, GEN, GEN_OUT}, SOURCE, .relaxed = "__relaxed_sincos"},
    REAL("asin", UNARY, OPERATION(ASIN)),
    REAL("acos", UNARY, OPERATION(ACOS)),
    REAL("atan", UNARY, OPERATION(ATAN)),
    REAL("atan2", BINARY, OPERATION(ATAN2)),
    REAL("sinpi", UNARY, SOURCE),
    REAL("cospi", UNARY, SOURCE),
    REAL("tanpi", UNARY, SOURCE),
    REAL("asinpi", UNARY, SOURCE),
    REAL("acospi", UNARY, SOURCE),
    REAL("atanpi", UNARY, SOURCE),
    REAL("atan2pi", BINARY, SOURCE),
    REAL("sinh", UNARY, SOURCE),
    REAL("cosh", UNARY, SOURCE),
    REAL("tanh", UNARY, OPERATION(TANH)),
    REAL("asinh", UNARY, SOURCE),
    REAL("acosh", UNARY, SOURCE),
    REAL("atanh", UNARY, OPERATION(ATANH)),

    /* Special functions. */
    REAL("erf", UNARY, SOURCE),
    REAL("erfc", UNARY, SOURCE),
    REAL("tgamma", UNARY, SOURCE),
    REAL("lgamma", UNARY, SOURCE),
    WITH_POINTER("lgamma_r", GEN, INT_N_OUT),

    BOTH_ACCURATE("tan", OPERATION(TAN)),
    BOTH_ACCURATE("sqrt", OPERATION(SQUARE_ROOT)),
    BOTH_ACCURATE("rsqrt", EMIT(emit_rsqrt)),
    BOTH_ACCURATE("recip", EMIT(emit_reciprocal)),
    {"native_divide", ONLY(FLOAT), COMPONENTWISE, BINARY, EMIT(emit_relaxed_division)},
    {"half_divide", ONLY(FLOAT), COMPONENTWISE, BINARY, OPERATION(DIVIDE)},
    {"native_powr", ONLY(FLOAT), COMPONENTWISE, BINARY, SOURCE},
    {"half_powr", ONLY(FLOAT), COMPONENTWISE, BINARY, SOURCE_OF("powr")},

    {"__relaxed_pow", ONLY(FLOAT), COMPONENTWISE, BINARY, SOURCE},
    {"__relaxed_sincos", ONLY(FLOAT), ANY_WIDTH, {GEN, GEN, GEN_OUT}, SOURCE},
    REAL("__pow", BINARY, OPERATION(POW)),
    REAL("__erf", UNARY, OPERATION(ERF)),
    REAL("__erfc", UNARY, OPERATION(ERFC)),
    REAL("__host_pow", BINARY, ON_HOST(pow)),
    REAL("__sinpi", UNARY, OPERATION(SINPI)),
    REAL("__cospi", UNARY, OPERATION(COSPI)),
    REAL("__sinh", UNARY, OPERATION(SINH)),
    REAL("__cosh", UNARY, OPERATION(COSH)),
    REAL("__asinh", UNARY, OPERATION(ASINH)),
    REAL("__acosh", UNARY, OPERATION(ACOSH)),
    REAL("__log1p", UNARY, OPERATION(LOG1P)),
    REAL("__tgamma", UNARY, OPERATION(TGAMMA)),
    REAL("__host_tgamma", UNARY, ON_HOST(tgamma)),
    REAL("__lgamma", UNARY, OPERATION(LGAMMA)),
    REAL("__host_fmod", BINARY, ON_HOST(fmod)),
    REAL("__flip_sign", BINARY, SOURCE),
    REAL("__modulo_two", UNARY, SOURCE),
    REAL("__half_exp", UNARY, SOURCE),
    REAL("__fraction", BINARY, SOURCE),
    REAL("__significand", UNARY, SOURCE),
    REAL("__normalized", UNARY, SOURCE),
    {"__quotient", REALS, COMPONENTWISE, {INT_N, GEN, GEN}, ON_HOST(quotient)},
    {"__small_power", REALS, SCALAR, {INT_1, GEN}, EMIT(emit_small_power)},
    {"__multiplied_power", REALS, SCALAR, {GEN, GEN, INT_1}, SOURCE},
    {"__exponent_field", REALS, COMPONENTWISE, {INT_N, GEN}, SOURCE},
    {"__exponent", REALS, COMPONENTWISE, {INT_N, GEN}, SOURCE},
    {"__gamma_sign", REALS, COMPONENTWISE, {INT_N, GEN}, SOURCE},
    {"__power_of_two_",
     NOT_GENERIC,
     SCALAR | NAMES_ELEMENT,
     {GEN_NAMED, INT_1},
     EMIT(emit_power_of_two)},
    {0},
};
