/* Relational functions. The operators already give 1 for scalars and -1 for vectors. */

resulttype islessgreater(gentype x, gentype y) {
    return (x < y) | (x > y);
}

resulttype isordered(gentype x, gentype y) {
    return (x == x) & (y == y);
}

resulttype isunordered(gentype x, gentype y) {
    return (x != x) | (y != y);
}

resulttype isfinite(gentype x) {
    return fabs(x) < INFINITY;
}

resulttype isinf(gentype x) {
    return fabs(x) == INFINITY;
}

resulttype isnormal(gentype x) {
    return (fabs(x) >= SMALLEST_NORMAL) & (fabs(x) < INFINITY);
}

resulttype signbit(gentype x) {
    return as_igentype(x) < 0;
}

int any(gentype x) {
#if WIDTH == 1
    return x < 0;
#elif WIDTH == 3
    return (x.x | x.y | x.z) < 0;
#else
    return any(x.lo | x.hi);
#endif
}

int all(gentype x) {
#if WIDTH == 1
    return x < 0;
#elif WIDTH == 3
    return (x.x & x.y & x.z) < 0;
#else
    return all(x.lo & x.hi);
#endif
}

gentype bitselect(gentype a, gentype b, gentype mask) {
    ugentype bits = as_ugentype(a) ^ ((as_ugentype(a) ^ as_ugentype(b)) & as_ugentype(mask));
    return as_gentype(bits);
}
