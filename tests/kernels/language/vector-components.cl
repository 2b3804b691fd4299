/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Swizzles, literals and reinterpretation, in variables and in memory.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

int4 counting(int first)
{
    return (int4){first, first + 1, first + 2, first + 3};
}

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    int8 v = (int8)(counting(id), (int2)(4, 5) + id, id + 6, id + 7) - id;
    CHECK(all(v.hi.odd == (int2)(5, 7)) && all(v.even.wzy == (int3)(6, 4, 2)) && v.S7 == 7);
    v.lo.yx = v.s01;
    v.hi.even.y = 60;
    CHECK(all(v == (int8)(1, 0, 2, 3, 4, 5, 60, 7)));
    CHECK(counting(5)[id & 3] == 5 + (id & 3) && (int4)(1, 2, 3, 4).z == 3);
    v[id & 7] = -1;
    CHECK(v[id & 7] == -1 && v[(id + 1) & 7] != -1);

    union { int3 three; int4 four; } both = {.four = (int4)(9)};
    both.three = counting(id).xyz;
    both.three.hi = (int2)(20, 30);
    CHECK(all(both.four == (int4)(id, id + 1, 20, 9)));

    uint word = 0x80402001 * one;
    CHECK(all(as_uchar4(word) == (uchar4)(1, 0x20, 0x40, 0x80)) && as_short2(word).y == -32704);
    CHECK(as_ulong((char8)(-one, 2, 3, 4, 5, 6, 7, -8)) == 0xf8070605040302ff);
    CHECK(as_float2(as_double((float2)(1, 2 * one))).y == 2 && as_int3(v.lo).z == v.s2);
    out[id] = failed;
}
