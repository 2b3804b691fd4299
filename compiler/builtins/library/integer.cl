/* Integer functions, on scalars. source.c explains the generic words. */

ugentype abs_diff(gentype x, gentype y) {
    return (ugentype)max(x, y) - (ugentype)min(x, y);
}

gentype add_sat(gentype x, gentype y) {
#if BITS < 32
    return convert_gentype_sat(x + y);
#elif IS_SIGNED
    gentype sum = (ugentype)x + (ugentype)y, limit = (x >> (BITS - 1)) ^ HIGHEST;
    return ((sum ^ x) & (sum ^ y)) < 0 ? limit : sum;
#else
    return x + min(y, ~x);
#endif
}

gentype sub_sat(gentype x, gentype y) {
#if !IS_SIGNED
    return max(x, y) - y;
#elif BITS < 32
    return convert_gentype_sat(x - y);
#else
    gentype difference = (ugentype)x - (ugentype)y, limit = (x >> (BITS - 1)) ^ HIGHEST;
    return ((x ^ y) & (x ^ difference)) < 0 ? limit : difference;
#endif
}

gentype hadd(gentype x, gentype y) {
    return (x & y) + ((x ^ y) >> 1);
}

gentype rhadd(gentype x, gentype y) {
    return (x | y) - ((x ^ y) >> 1);
}

gentype mad_hi(gentype x, gentype y, gentype z) {
    return (ugentype)mul_hi(x, y) + (ugentype)z;
}

gentype mad_sat(gentype x, gentype y, gentype z) {
#if BITS < 32
    return convert_gentype_sat((widetype)x * y + z);
#else
    ugentype low = (ugentype)x * (ugentype)y + (ugentype)z;
    gentype high = mul_hi(x, y) + (low < (ugentype)z);
#if IS_SIGNED
    high += z >> (BITS - 1);
    return high == (gentype)low >> (BITS - 1) ? (gentype)low : (high >> (BITS - 1)) ^ HIGHEST;
#else
    return high == 0 ? low : HIGHEST;
#endif
#endif
}

/* For char and short only. */
gentype rotate(gentype x, gentype count) {
    uint shifted = (uint)(ugentype)x << (count & (BITS - 1));
    return shifted | shifted >> BITS;
}

widetype upsample(gentype high, ugentype low) {
    return (widetype)high << BITS | low;
}
