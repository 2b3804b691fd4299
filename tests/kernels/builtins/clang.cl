/*!
[test]
kernel_name: counts
global_size: 2
arg_in: 0 buffer ulong[2] 0x0000120000000f00 0xffffffffffff8001
arg_out: 1 buffer int[20] 20 19 8 8 4 6 0 9 19 4  0 0 0 0 18 50 0 1 48 0

[test]
kernel_name: moves
global_size: 1
arg_in: 0 ulong 0x0102030405068107
arg_out: 1 buffer ulong[9] 0x0781 0x07810605 0x0781060504030201 0xe0 0xe08160a0 0x0e 0x7810 \
                           0x07050681 0x1020304050681070

[test]
kernel_name: memory
global_size: 20
arg_in: 0 buffer uchar[8] 9 0 0 128 63 1 2 3
arg_out: 1 buffer int[120] repeat 1 0x07070707 0x02010100 1 -1 12

[test]
kernel_name: punning
global_size: 16
arg_in: 0 buffer float[16] repeat 1
arg_out: 0 buffer float[16] repeat 2
expect_ir: 0 times private

[test]
kernel_name: checked
global_size: 1
arg_in: 0 int -1
arg_out: 1 buffer int[16] 0 1 1 0 1 0 1 1 0 1 255 1 0 1 -1 1

[test]
kernel_name: others
global_size: 1
arg_in: 0 float 6.25
arg_out: 1 buffer int[14] 25 1 1 6 1 5 2 6 12 1 0 1 8 8
!*/

_Static_assert(__builtin_popcount(7) + __builtin_clz(1) + __builtin_bswap16(0x100) == 35, "");

kernel void counts(global const ulong *in, global int *out) {
    ulong x = in[get_global_id(0)];
    out += 10 * get_global_id(0);
    out[0] = __builtin_clz(x);
    out[1] = __builtin_clzll(x);
    out[2] = __builtin_ctz(x);
    out[3] = __builtin_ctzl(x);
    out[4] = __builtin_popcount(x);
    out[5] = __builtin_popcountll(x);
    out[6] = __builtin_parity(x);
    out[7] = __builtin_ffs(x) + __builtin_ffs(x & 2);
    out[8] = x >> 63 ? __builtin_clrsbl(x) : __builtin_clrsb(x);
    out[9] = __builtin_clzs(x);
}

kernel void moves(ulong x, global ulong *out) {
    out[0] = __builtin_bswap16(x);
    out[1] = __builtin_bswap32(x);
    out[2] = __builtin_bswap64(x);
    out[3] = __builtin_bitreverse8(x);
    out[4] = __builtin_bitreverse32(x);
    out[5] = __builtin_rotateleft8(x, 9);
    out[6] = __builtin_rotateright16(x, 4);
    out[7] = __builtin_rotateright32(x, 8);
    out[8] = __builtin_rotateleft64(x, 4);
}

constant char text[] = "abd";

kernel void memory(global const uchar *in, global int *out) {
    out += 6 * get_global_id(0);
    float unaligned;
    __builtin_memcpy(&unaligned, in + 1, sizeof unaligned);
    out[0] = unaligned;
    __builtin_memset(out + 1, 7, sizeof(int));
    uchar bytes[4] = {0, 1, 2, 3};
    __builtin_memmove(bytes + 2, bytes + 1, in[6]);
    __builtin_memcpy(out + 2, bytes, 4);
    out[3] = __builtin_memcmp(text, "abc", 3) > 0;
    out[4] = __builtin_memcmp(bytes, in, 2) < 0 ? -1 : 0;
    struct { int a; float b; } from = {5, 7}, to;
    __builtin_memcpy(&to, &from, sizeof to);
    out[5] = to.a + to.b;
}

kernel void punning(global float *a) {
    float x = a[get_global_id(0)];
    int bits;
    __builtin_memcpy(&bits, &x, sizeof bits);
    bits += 1 << 23;
    __builtin_memcpy(&x, &bits, sizeof bits);
    a[get_global_id(0)] = x;
}

kernel void checked(int minus_one, global int *out) {
    int i;
    uint u;
    long l;
    ulong ul;
    uchar c;
    out[0] = __builtin_add_overflow(INT_MAX, minus_one, &i);
    out[1] = __builtin_sub_overflow(INT_MAX, minus_one, &i);
    out[2] = __builtin_uadd_overflow(minus_one, 1, &u);
    out[3] = __builtin_add_overflow(minus_one, 1, &u);
    out[4] = __builtin_mul_overflow(LONG_MIN, minus_one, &l);
    out[5] = __builtin_mul_overflow(LONG_MIN, minus_one, &ul);
    out[6] = __builtin_umull_overflow(minus_one, minus_one, &ul);
    out[7] = ul;
    out[8] = __builtin_smull_overflow(minus_one, minus_one, &l);
    out[9] = __builtin_add_overflow(minus_one, 0, &c);
    out[10] = c;
    out[11] = __builtin_sub_overflow(0UL, ULONG_MAX, &l);
    out[12] = __builtin_addc(minus_one, 0, 1, &u);
    out[13] = u;
    out[14] = __builtin_subcll(5, 5, u, &ul);
    out[15] = __builtin_elementwise_min(ul, 2UL);
}

float __builtin_sqrtf(float);
typedef struct { char a; struct { short b[4]; } inner[2]; } nested;

kernel void others(float x, global int *out) {
    int calls = 0;
    out[0] = __builtin_sqrtf(x) * 10;
    out[1] = __builtin_isnan(__builtin_nanf("")) && __builtin_isinf(__builtin_inf());
    out[2] = __builtin_expect(x > 6, 0);
    int4 mixed = __builtin_shufflevector((calls++, (int2)(1, 2)), (int2)(5, 6), 3, 0, 2, 1);
    vstore4(mixed, 0, out + 3);
    out[7] = __builtin_convertvector((float2)(1, x), int2).y;
    out[8] = __builtin_offsetof(nested, inner[1].b[1]);
    __builtin_assume(calls++);
    out[9] = calls;
    out[10] = __builtin_constant_p(x);
    out[11] = __builtin_types_compatible_p(const int, int);
    out[12] = sizeof __builtin_choose_expr(1, 1L, x);
    out[13] = sizeof __builtin_fabs(x);
    if (x < 0)
        __builtin_unreachable();
}
