/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Promotions, the usual arithmetic conversions, narrowing and the types of literals.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    char c = 200 * one;
    uchar u = -one;
    short s = 40000 * one;
    CHECK(c == -56 && u == 255 && s == -25536);
    CHECK(u + u == 510 && (uchar)(u + u) == 254 && ~u == -256 && -u == -255);
    CHECK(-one > 1U && -one < 1L && (long)(uint)-one == 4294967295 && (ulong)c == -56UL);
    CHECK(c / 5 == -11 && c % 5 == -1 && (uint)c / 5 == 858993448 && c >> 1 == -28);
    u += id + 1;
    c *= 3;
    CHECK(u == id && c == 88);
    CHECK(u-- == id && u == (uchar)(id - 1) && ++u == id);
    int truncated = 7;
    truncated *= 1.5f * one;
    CHECK(truncated == 10 && (int)(-2.9f * one) == -2 && (uint)(3e9f * one) == 3000000000U);
    CHECK((float)(uint)-one == 4294967296.0f && (double)(ulong)-one == 18446744073709551616.0);
    bool b = 256 * one, stored[2] = {0.5f * one, 0};
    CHECK(b == 1 && stored[id & 1] == !(id & 1) && b + b == 2);
    b--;
    CHECK(!b);
    CHECK(sizeof 2147483647 == 4 && sizeof 2147483648 == 8 && sizeof 0xffffffff == 4);
    CHECK(sizeof(c + c) == 4 && sizeof(c < c) == 4 && sizeof 'a' == 4 && sizeof 1.0 == 8);
    CHECK(017 == 15 && '\377' == -1 && '\x41' == 'A' && '\n' == 10 && 0x1.8p1f == 3);
    out[id] = failed;
}
