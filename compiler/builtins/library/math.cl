/* Transcendental functions that SLEEF lacks, or computes over only part of their range. The rare
 * cases are behind branches, which cost little when no lane takes them. */

/* Repeated squaring, which stays within 16 ULP for powers from -8 to 15. */
gentype __multiplied_power(gentype x, int n) {
    uint count = abs(n);
    gentype base = n < 0 ? 1 / x : x, square = base * base, fourth = square * square;
    gentype power = count & 1 ? base : 1;
    power = count & 2 ? power * square : power;
    power = count & 4 ? power * fourth : power;
    return count & 8 ? power * (fourth * fourth) : power;
}

/* For doubles, SLEEF overflows a little too soon. */
gentype pow(gentype x, gentype y) {
    if (__small_power(y))
        return __multiplied_power(x, __small_power(y));
    gentype result = __pow(x, y);
#if BITS == 64
    if (fabs(result) == INFINITY)
        result = __host_pow(x, y);
#endif
    return result;
}

gentype powr(gentype x, gentype y) {
    gentype power = pow(fabs(x), y);
    bool is_indeterminate = y == 0 ? x == 0 || x == INFINITY : x == 1 && !(fabs(y) < INFINITY);
    return x >= 0 && !is_indeterminate ? power : NAN;
}

gentype native_powr(gentype x, gentype y) {
    return native_exp2(y * native_log2(x));
}

/* A negative x needs a whole y, whose parity gives the sign. */
gentype __relaxed_pow(gentype x, gentype y) {
    if (__small_power(y))
        return __multiplied_power(x, __small_power(y));
    gentype size = y == 0 ? 1 : native_powr(fabs(x), y);
    return __modulo_two(y) == 1 ? __flip_sign(size, x) : size;
}

/* A float cannot hold every int. */
gentype pown(gentype x, int n) {
    if (n < -8 || n > 15)
        return pow((double)x, (double)n);
    return __multiplied_power(x, n);
}

/* The rounding error of 1/n is magnified by the logarithm, so a first-order term removes it. */
gentype rootn(gentype x, int n) {
    gentype size = fabs(x), degree = n, inverse = 1 / degree, root = pow(size, inverse);
    gentype error = fma(-inverse, degree, (gentype)1) * inverse;
    gentype corrected = root + root * (error * log(size));
    root = root > 0 && root < INFINITY ? corrected : root;
    gentype odd_root = copysign(root, x);
    return n & 1 ? odd_root : x < 0 || n == 0 ? NAN : root;
}

gentype log1p(gentype x) {
    gentype result = __log1p(x);
    if (x > 0x1p120f)
        result = __log1p(x * 0x1p-8f) + (gentype)(8 * M_LN2);
    return result;
}

gentype sincos(gentype x, space gentype *cosine) {
    *cosine = cos(x);
    return sin(x);
}

gentype __relaxed_sincos(gentype x, space gentype *cosine) {
    *cosine = native_cos(x);
    return native_sin(x);
}

/* |x| modulo 2, which is exact. */
gentype __modulo_two(gentype x) {
    gentype size = fabs(x);
    return size - 2 * floor(size * 0.5f);
}

/* Whole numbers give a zero with the sign of x. SLEEF is inexact for subnormal results. */
gentype sinpi(gentype x) {
    gentype reduced = __modulo_two(x), sine = __sinpi(reduced);
    sine = reduced < 0x1p-40f ? reduced * (gentype)M_PI : reduced == 1 ? 0 : sine;
    return __flip_sign(sine, x);
}

gentype cospi(gentype x) {
    gentype cosine = __cospi(__modulo_two(x));
    return cosine == 0 ? 0 : cosine;
}

/* The signs of the zeros above give those that section 7.5.1 asks of this. */
gentype tanpi(gentype x) {
    return sinpi(x) / cospi(x);
}

gentype asinpi(gentype x) {
    return asin(x) / (gentype)M_PI;
}

gentype acospi(gentype x) {
    return acos(x) / (gentype)M_PI;
}

gentype atanpi(gentype x) {
    return atan(x) / (gentype)M_PI;
}

gentype atan2pi(gentype y, gentype x) {
    return atan2(y, x) / (gentype)M_PI;
}

/* Half of exp(x), which is finite a little beyond where exp(x) is. */
gentype __half_exp(gentype x) {
    gentype root = exp(x * 0.5f);
    return root * 0.5f * root;
}

gentype sinh(gentype x) {
    gentype result = __sinh(x);
    if (fabs(x) > (BITS == 32 ? 87 : 708))
        result = copysign(__half_exp(fabs(x)), x);
    return result;
}

gentype cosh(gentype x) {
    gentype result = __cosh(x);
    if (fabs(x) > (BITS == 32 ? 87 : 708))
        result = __half_exp(fabs(x));
    return result;
}

/* SLEEF squares x, which overflows long after the 1 beside it has stopped mattering. */
gentype asinh(gentype x) {
    gentype result = __asinh(x);
    if (fabs(x) > 0x1p60f)
        result = copysign(log(fabs(x)) + (gentype)M_LN2, x);
    return result;
}

gentype acosh(gentype x) {
    gentype result = __acosh(x);
    if (x > 0x1p60f)
        result = log(x) + (gentype)M_LN2;
    return result;
}

/* Floats use two polynomials, interpolated at Chebyshev nodes: erf(x) / x in the square of x up to
 * 1, and log2(erfc(x)) in x - 1 from there to 4, where erf rounds to 1. */
gentype erf(gentype x) {
#if BITS == 32
    float s = x * x, t = min(fabs(x), 4.0f) - 1;
    float near = mad(mad(s, -0.000564805987f, 0.00492176203f), s, -0.0267150542f);
    near = mad(mad(mad(near, s, 0.112803167f), s, -0.376123438f), s, 1.12837913f) * x;
    float far = mad(mad(t, -1.91479706e-05f, 0.000323207677f), t, -0.00261048287f);
    far = mad(mad(mad(far, t, 0.0140410843f), t, -0.0595996577f), t, -1.21648645f);
    far = __flip_sign(1 - exp2(mad(mad(far, t, -3.80720509f), t, -2.66841717f)), x);
    return t < 0 ? near : far;
#else
    return __erf(x);
#endif
}

/* SLEEF's is several times slower than its bound needs. For float this is exp(-x * x) times a
 * polynomial in t = 2 / (2 + x), interpolated at Chebyshev points. `rest` is the square's rounding
 * error, which exp would magnify. */
gentype erfc(gentype x) {
#if BITS == 32
    float a = fabs(x) > 10.1f ? 10.1f : fabs(x), t = 2 / (2 + a), u = t - 0.5f;
    float head = as_float(as_uint(a) & 0xfffff000), tail = a - head, square = a * a;
    float rest = mad(tail, tail, mad(2 * head, tail, mad(head, head, -square)));
    float p = mad(mad(mad(0.0184995447f, u, -0.0721195913f), u, 0.0452532609f), u, 0.098457933f);
    p = mad(mad(mad(p, u, -0.102896903f), u, -0.172108381f), u, 0.145742432f);
    p = mad(mad(mad(p, u, 0.558945256f), u, 0.687160938f), u, 0.510791348f) * t;
    float upper = exp(-square) * mad(-rest, p, p);
    return x < 0 ? 2 - upper : upper;
#else
    return __erfc(x);
#endif
}

/* SLEEF loses accuracy where the result is near underflow or overflow. */
gentype tgamma(gentype x) {
    gentype result = __tgamma(x);
    if (fabs(x) > (BITS == 32 ? 30 : 160) || fabs(x) < 0x1p-100f)
        result = __host_tgamma(x);
    return result;
}

gentype lgamma(gentype x) {
    gentype result = __lgamma(x);
    if (x > 0x1p100f)
        result = x * (log(x) - 1);
    return result;
}

/* Section 7.5.1 asks for 0 at the poles. */
int __gamma_sign(gentype x) {
    int left_of_zero = x == floor(x) ? 0 : __modulo_two(x) < 1 ? -1 : 1;
    return x <= 0 ? left_of_zero : 1;
}

gentype lgamma_r(gentype x, space intn *sign) {
    *sign = __gamma_sign(x);
    return lgamma(x);
}
