/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Operators on vectors work by component, in the element's own type.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    int4 v = (int4)(0, 1, -2, 3) * one;
    CHECK(all((v > 0) == (int4)(0, -1, 0, -1)) && all(!v == (int4)(-1, 0, 0, 0)));
    CHECK(all((v && v.yxzw) == (int4)(0, 0, -1, -1)) && all((v || 1) == -1));
    CHECK(all((v ? 7 : v.wzyx) == (int4)(3, -2, 7, 0)));
    CHECK(all((as_uint4(v) ? (float4)1 : 2.0f) == (float4)(2, 2, 1, 2)));
    uchar2 bytes = (uchar2)(250, 129 * one);
    CHECK(all(bytes + (uchar)10 == (uchar2)(4, 139)) && all(-bytes == (uchar2)(6, 127)));
    CHECK(all(bytes << 9 == (uchar2)(244, 2)) && all(as_char2(bytes) >> 1 == (char2)(-3, -64)));
    double2 wide = (double2)(1, NAN) * one;
    CHECK(all((wide == wide) == (long2)(-1, 0)) && sizeof(bytes < bytes) == 2);
    v++;
    v.xz += (int2)(id, 1);
    CHECK(all(v == (int4)(id + 1, 2, 0, 4)));
    CHECK(((int2)true).y == -1 && ((int2)(one > 0)).y == 1 && ((float2)(true)).x == 1);
    CHECK(vec_step(float3) == 4 && vec_step(v.lo) == 2 && vec_step(id) == 1);
    out[id] = failed;
}
