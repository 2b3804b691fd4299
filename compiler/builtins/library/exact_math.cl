/* The mathematical functions whose results are exact. Those that take a pointer work on whole
 * vectors, and the others on scalars. */

gentype copysign(gentype x, gentype y) {
    return __flip_sign(fabs(x), y);
}

/* x, negated if y has its sign bit set. */
gentype __flip_sign(gentype x, gentype y) {
    return as_gentype(as_ugentype(x) ^ (as_ugentype(y) & (ugentype)1 << (BITS - 1)));
}

/* Adding a half itself would carry the value just below a half up to 1. */
gentype round(gentype x) {
    return trunc(x + __flip_sign(0.5f - EPSILON / 4, x));
}

gentype minmag(gentype x, gentype y) {
    gentype a = fabs(x), b = fabs(y), tie = fmin(x, y);
    return a < b ? x : b < a ? y : tie;
}

gentype maxmag(gentype x, gentype y) {
    gentype a = fabs(x), b = fabs(y), tie = fmax(x, y);
    return a > b ? x : b > a ? y : tie;
}

gentype fdim(gentype x, gentype y) {
    return x <= y ? 0 : x - y;
}

gentype nan(ugentype code) {
    return as_gentype(code | as_ugentype((gentype)INFINITY) | (ugentype)1 << (FRACTION_BITS - 1));
}

gentype nextafter(gentype x, gentype y) {
    gentype start = x == 0 ? copysign(x, y) : x;
    igentype step = (x < y) == (as_igentype(start) >= 0) ? 1 : -1;
    gentype next = as_gentype(as_igentype(start) + step);
    return x < y || x > y ? next : x == y ? y : x + y;
}

int __exponent_field(gentype x) {
    return as_ugentype(fabs(x)) >> FRACTION_BITS;
}

/* A subnormal scaled up by 2 to the FRACTION_BITS; any other value as it is. */
gentype __normalized(gentype x) {
    return x * (fabs(x) < SMALLEST_NORMAL ? 1 / EPSILON : 1);
}

/* What frexp gives: 0 for zero, infinity and NaN. */
int __exponent(gentype x) {
    gentype size = fabs(x);
    int bias = size < SMALLEST_NORMAL ? EXPONENT_BIAS - 1 + FRACTION_BITS : EXPONENT_BIAS - 1;
    int exponent = __exponent_field(__normalized(x)) - bias;
    return size > 0 && size < INFINITY ? exponent : 0;
}

gentype __significand(gentype x) {
    ugentype rest = as_ugentype(__normalized(x)) & ~as_ugentype((gentype)INFINITY);
    gentype size = fabs(x), significand = as_gentype(rest | as_ugentype((gentype)0.5f));
    return size > 0 && size < INFINITY ? significand : x;
}

gentype frexp(gentype x, space intn *exponent) {
    *exponent = __exponent(x);
    return __significand(x);
}

int ilogb(gentype x) {
    int exponent = __exponent(x) - 1, special = x == x ? INT_MAX : FP_ILOGBNAN;
    return x == 0 ? FP_ILOGB0 : fabs(x) < INFINITY ? exponent : special;
}

gentype logb(gentype x) {
    gentype size = fabs(x), exponent = __exponent(x) - 1;
    return x == 0 ? -INFINITY : size < INFINITY ? exponent : size;
}

/* Three factors span every useful exponent. The largest comes last, so that if an earlier one
 * rounds, the result is zero anyway. */
gentype ldexp(gentype x, int n) {
    int last = clamp(n, 1 - EXPONENT_BIAS, EXPONENT_BIAS);
    int middle = clamp(n - last, 1 - EXPONENT_BIAS, EXPONENT_BIAS);
    int first = clamp(n - last - middle, 1 - EXPONENT_BIAS, EXPONENT_BIAS);
    return x * __power_of_two_gentype(first) * __power_of_two_gentype(middle) *
           __power_of_two_gentype(last);
}

gentype __fraction(gentype x, gentype whole) {
    gentype fraction = min(x - whole, 1 - EPSILON / 2), zero = copysign((gentype)0, x);
    return x == 0 || fabs(x) == INFINITY ? zero : fraction;
}

gentype fract(gentype x, space gentype *whole) {
    gentype below = floor(x);
    *whole = below;
    return __fraction(x, below);
}

gentype modf(gentype x, space gentype *whole) {
    gentype truncated = trunc(x);
    *whole = truncated;
    return copysign(fdim(fabs(x), fabs(truncated)), x);
}

/* While the quotient is a small integer it is at most one too large, and fma is exact. */
gentype fmod(gentype x, gentype y) {
    gentype dividend = fabs(x), divisor = fabs(y), quotient = trunc(dividend / divisor);
    gentype rest = fma(-quotient, divisor, dividend);
    rest = copysign(rest < 0 ? rest + divisor : rest, x);
    if (!(quotient < 1 / EPSILON && divisor < INFINITY))
        rest = __host_fmod(x, y);
    return rest;
}

gentype remquo(gentype x, gentype y, space intn *quotient) {
    *quotient = __quotient(x, y);
    return remainder(x, y);
}
