/* Common functions, on scalars, and geometric ones, on whole vectors. */

gentype degrees(gentype angle) {
    return angle * (gentype)57.295779513082320877;
}

gentype radians(gentype angle) {
    return angle * (gentype)0.017453292519943295769;
}

gentype mix(gentype x, gentype y, gentype weight) {
    return mad(y - x, weight, x);
}

gentype step(gentype edge, gentype x) {
    return x < edge ? (gentype)0 : (gentype)1;
}

gentype smoothstep(gentype low, gentype high, gentype x) {
    gentype t = clamp((x - low) / (high - low), (gentype)0, (gentype)1);
    return t * t * mad(t, (gentype)-2, (gentype)3);
}

gentype sign(gentype x) {
    gentype unit = copysign((gentype)1, x), zero = x == 0 ? x : 0;
    return fabs(x) > 0 ? unit : zero;
}

sgentype dot(gentype a, gentype b) {
#if WIDTH == 1
    return a * b;
#elif WIDTH == 2
    return mad(a.y, b.y, a.x * b.x);
#elif WIDTH == 3
    return mad(a.z, b.z, mad(a.y, b.y, a.x * b.x));
#else
    return mad(a.w, b.w, mad(a.z, b.z, mad(a.y, b.y, a.x * b.x)));
#endif
}

/* Not fused, so that the cross product of a vector with itself is zero. */
gentype cross(gentype a, gentype b) {
    gentype product = 0;
    product.xyz = a.yzx * b.zxy - a.zxy * b.yzx;
    return product;
}

/* Whether a sum of squares neither overflowed nor lost bits to underflow. */
int __is_safe_square(gentype square) {
    return square >= SMALLEST_NORMAL / EPSILON && square < INFINITY;
}

/* A power of two that brings a vector with this square into range. It is 1 if the square is safe,
 * since lanes that skip a branch may still compute it, and subnormals would slow them all. */
gentype __safe_scale(gentype square) {
#if BITS == 32
    gentype scale = square < 1 ? 0x1p100f : 0x1p-65f;
#else
    gentype scale = square < 1 ? 0x1p600 : 0x1p-513;
#endif
    return __is_safe_square(square) ? 1 : scale;
}

sgentype length(gentype p) {
#if WIDTH == 1
    return fabs(p);
#else
    sgentype square = dot(p, p), result = sqrt(square);
    if (!__is_safe_square(square)) {
        sgentype scale = __safe_scale(square);
        p *= scale;
        result = sqrt(dot(p, p)) / scale;
    }
    return result;
#endif
}

sgentype distance(gentype a, gentype b) {
    return length(a - b);
}

/* Section 7.5.1: infinite components count as 1 and the others as 0, and zero stays zero. */
gentype normalize(gentype p) {
    sgentype square = dot(p, p);
    if (!__is_safe_square(square)) {
        p *= __safe_scale(square);
        if (dot(p, p) == INFINITY)
            p = copysign(step((sgentype)INFINITY, fabs(p)), p);
        square = dot(p, p);
        square = square == 0 ? 1 : square;
    }
    return p * rsqrt(square);
}

sgentype fast_length(gentype p) {
    return sqrt(dot(p, p));
}

sgentype fast_distance(gentype a, gentype b) {
    return fast_length(a - b);
}

gentype fast_normalize(gentype p) {
    sgentype square = dot(p, p);
    return p * rsqrt(square == 0 ? 1 : square);
}
