/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* With FP_CONTRACT off, a product is rounded before it is added to.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    float a = 1 + 0x1p-12f * one, rounded = 1 + 0x1p-11f, sum = -rounded;
    {
#pragma OPENCL FP_CONTRACT OFF
        sum += a * a;
        CHECK(a * a - rounded == 0 && rounded - a * a == 0 && sum == 0);
    }
    /* Where contraction is allowed, every form must keep its signs. */
    float two = 2 * one;
    CHECK(two * 3 + id == 6 + id && two * 3 - id == 6 - id && id - two * 3 == id - 6);
    sum -= two * id;
    CHECK(sum == -2 * id && two * two - two * 5 == -6);
    out[id] = failed;
}
