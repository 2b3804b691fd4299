/* The helpers behind clang's built-ins. Memory moves in words that divide the size, and that are as
 * large as the objects' own parts, so that private objects can still become variables. */

space gentype * __memcpy(space gentype *target, const secondspace gentype *source, size_t size) {
    typedef gentype word __attribute__((aligned(1)));
    for (size_t i = 0; i < size / sizeof(word); i++)
        ((space word *)target)[i] = ((const secondspace word *)source)[i];
    return target;
}

space gentype * __memmove(space gentype *target, const secondspace gentype *source, size_t size) {
    typedef gentype word __attribute__((aligned(1)));
    size_t count = size / sizeof(word);
    bool is_backward = (size_t)target > (size_t)source;
    for (size_t step = 0; step < count; step++) {
        size_t i = is_backward ? count - 1 - step : step;
        ((space word *)target)[i] = ((const secondspace word *)source)[i];
    }
    return target;
}

space gentype * __memset(space gentype *target, int byte, size_t size) {
    typedef gentype word __attribute__((aligned(1)));
    for (size_t i = 0; i < size / sizeof(word); i++)
        ((space word *)target)[i] = (gentype)(uchar)byte * (gentype)(HIGHEST / 255);
    return target;
}

int __memcmp(const space uchar *a, const secondspace uchar *b, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            return a[i] - b[i];
    return 0;
}

/* The operands of checked arithmetic may have any types, so they come as 128 bits. */

bool __add_overflow(ulong a, ulong a_high, ulong b, ulong b_high, space gentype *result) {
    return __store_exact(a + b, a_high + b_high + (a + b < a), result);
}

bool __sub_overflow(ulong a, ulong a_high, ulong b, ulong b_high, space gentype *result) {
    return __store_exact(a - b, a_high - b_high - (a < b), result);
}

bool __mul_overflow(ulong a, ulong a_high, ulong b, ulong b_high, space gentype *result) {
    return __store_exact(a * b, mul_hi(a, b) + a_high * b + a * b_high, result);
}

/* Returns whether the value does not fit. */
bool __store_exact(ulong low, ulong high, space gentype *result) {
    gentype cut = *result = low;
    return (ulong)cut != low || (cut < 0 ? ~0UL : 0) != high;
}

gentype add_with_carry(gentype a, gentype b, gentype carry, space gentype *carry_out) {
    *carry_out = a + b < a || a + b + carry < carry;
    return a + b + carry;
}

gentype subtract_with_borrow(gentype a, gentype b, gentype borrow, space gentype *borrow_out) {
    *borrow_out = a < b || a - b < borrow;
    return a - b - borrow;
}
