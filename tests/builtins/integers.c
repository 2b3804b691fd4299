/* The integer functions of every type against references in 128 bits. */
#include "tests/builtins/operands.h"
#include "tests/check.h"

typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

static const struct number_type *type;
static unsigned bits;

static wide least(wide a, wide b) {
    return a < b ? a : b;
}

static wide greatest(wide a, wide b) {
    return a > b ? a : b;
}

static wide saturated(wide value) {
    wide limit = (wide)1 << (bits - type->is_signed);
    return greatest(least(value, limit - 1), type->is_signed ? -limit : 0);
}

static uint64_t own_bits(wide value) {
    return (uint64_t)value & UINT64_MAX >> (64 - bits);
}

/* A product of two ulongs needs all 128 bits. */
static wide high_half(wide x, wide y) {
    return (wide)((unsigned_wide)x * (unsigned_wide)y >> bits);
}

static wide mad_sat_of(wide x, wide y, wide z) {
    wide product;
    wide far_too_large = (wide)1 << 100;
    bool overflows = __builtin_mul_overflow(x, y, &product);
    return saturated(overflows ? far_too_large : least(product, far_too_large) + z);
}

static wide rotated(wide x, wide y) {
    unsigned_wide shifted = (unsigned_wide)own_bits(x) << (y & (bits - 1));
    return (wide)(shifted | shifted >> bits);
}

#define FUNCTIONS(FUNCTION)                                                                        \
    FUNCTION(abs, abs(x), greatest(x, -x))                                                         \
    FUNCTION(abs_diff, abs_diff(x, y), greatest(x - y, y - x))                                     \
    FUNCTION(add_sat, add_sat(x, y), saturated(x + y))                                             \
    FUNCTION(sub_sat, sub_sat(x, y), saturated(x - y))                                             \
    FUNCTION(hadd, hadd(x, y), (x + y) >> 1)                                                       \
    FUNCTION(rhadd, rhadd(x, y), (x + y + 1) >> 1)                                                 \
    FUNCTION(min, min(x, y), least(x, y))                                                          \
    FUNCTION(max, max(x, y), greatest(x, y))                                                       \
    FUNCTION(clamp, clamp(x, min(y, z), max(y, z)),                                                \
             least(greatest(x, least(y, z)), greatest(y, z)))                                      \
    FUNCTION(clz, clz(x), x == 0 ? bits : __builtin_clzll(own_bits(x)) - (64 - bits))              \
    FUNCTION(ctz, ctz(x), x == 0 ? (int)bits : __builtin_ctzll(own_bits(x)))                       \
    FUNCTION(popcount, popcount(x), __builtin_popcountll(own_bits(x)))                             \
    FUNCTION(mul_hi, mul_hi(x, y), high_half(x, y))                                                \
    FUNCTION(mad_hi, mad_hi(x, y, z), high_half(x, y) + z)                                         \
    FUNCTION(mad_sat, mad_sat(x, y, z), mad_sat_of(x, y, z))                                       \
    FUNCTION(rotate, rotate(x, y), rotated(x, y))                                                  \
    FUNCTION(bitselect, bitselect(x, y, z), (x & ~z) | (y & z))

#define FUNCTION(name, call, reference)                                                            \
    static wide name##_reference(wide x, wide y, wide z) {                                         \
        (void)y, (void)z;                                                                          \
        return reference;                                                                          \
    }
FUNCTIONS(FUNCTION)
#undef FUNCTION

static const struct function {
    const char *call;
    wide (*reference)(wide x, wide y, wide z);
} functions[] = {
#define FUNCTION(name, call, reference) {#call, name##_reference},
    FUNCTIONS(FUNCTION)
#undef FUNCTION
};

static uint64_t operands[3][OPERAND_COUNT], results[OPERAND_COUNT];

static wide operand(unsigned position, size_t index) {
    return (wide)number_load(type, operands[position], index);
}

/* `ctz` is not in the default language. */
static cl_kernel compile(const struct function *function, unsigned width) {
    char source[512];
    snprintf(source, sizeof source,
             "typedef %1$s%2$.0u whole;\n"
             "kernel void k(global ulong%2$.0u *r, global whole *xs, global whole *ys, "
             "global whole *zs) {\n"
             "    int i = get_global_id(0);\n"
             "    whole x = xs[i], y = ys[i], z = zs[i];\n"
             "    r[i] = convert_ulong%2$.0u(%3$s);\n"
             "}\n",
             type->name, width > 1 ? width : 0, function->call);
    cl_program program = device_build(source, "-cl-std=CL3.0");
    cl_kernel kernel = device_kernel(program, "k");
    clReleaseProgram(program);
    return kernel;
}

/* The result is widened to 64 bits, which shows a char or short that was left wrongly extended. */
static bool check(const struct function *function, unsigned width) {
    cl_kernel kernel = compile(function, width);
    struct host_array arrays[] = {{results, OPERAND_BYTES},
                                  {operands[0], OPERAND_BYTES},
                                  {operands[1], OPERAND_BYTES},
                                  {operands[2], OPERAND_BYTES}};
    device_run(kernel, OPERAND_COUNT / width, arrays, COUNT_OF(arrays));
    bool is_signed = type->is_signed && strncmp(function->call, "abs", 3) != 0;
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        uint64_t expected =
            own_bits(function->reference(operand(0, i), operand(1, i), operand(2, i)));
        if (is_signed && expected >> (bits - 1))
            expected |= ~own_bits(-1);
        if (results[i] != expected) {
            fprintf(stderr, "%s%u %s of %.0Lf, %.0Lf, %.0Lf is %#llx, not %#llx\n", type->name,
                    width, function->call, (long double)operand(0, i), (long double)operand(1, i),
                    (long double)operand(2, i), (unsigned long long)results[i],
                    (unsigned long long)expected);
            return false;
        }
    }
    return true;
}

int main(void) {
    bool passed = true;
    for (unsigned index = 0; index < INTEGER_TYPE_COUNT; index++) {
        type = &number_types[index];
        bits = 8 * type->size;
        for (unsigned position = 0; position < 3; position++)
            fill_operand(type, operands[position], position);
        for (unsigned i = 0; i < COUNT_OF(functions); i++)
            passed &= check(&functions[i], 1U << (i + index) % 5);
    }
    return !passed;
}
