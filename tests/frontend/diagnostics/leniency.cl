/* What real programs do, and other compilers let through. */
#pragma unroll
#pragma vendor something
typedef unsigned char uchar;
typedef float __attribute__((ext_vector_type(4))) quad;
int printf(constant char *format, ...);
void unused(void);
inline void also_unused(void) { unused(); };
;
static inline __attribute__((always_inline)) float half_of(__const float x) { return x * 0.5; }
__attribute__((novel(1, 2))) void takes_wide(global float4 *p) {} // warning: 'novel' is ignored

kernel void k(global float2 *narrow, global const float4 *__restrict fixed, int n)
{
    takes_wide(narrow); // warning: changes the type pointed to
    takes_wide(fixed);  // warning: discards a qualifier
    long address = narrow; // warning: without a cast
    quad v = *fixed * 0.5 + 1ULL;
    float f = v.r;
    f++;
    __attribute__((opencl_unroll_hint(2))) for (; n; n--)
        printf("%f", half_of(f));
    switch (n) {
    case 0:
        int declared = 1;
    default:
    }
};
// ----
// options: -w
void f(global const int *a, global int *b) { b = a; }
// ----
// options: -Werror
void f(global const int *a, global int *b) { b = a; } // error: discards a qualifier
