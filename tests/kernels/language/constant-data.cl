/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Variables in constant memory, with addresses and folded expressions in them.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

enum { THREE = 3, FOUR, BIG = FOUR << 10 };
enum wide { MINUS = -1, ZERO, ALL = 0xffffffffffffffffUL };
constant int count = FOUR * 2;
constant int numbers[count] = {10, 11, 12, [7] = BIG / THREE};
constant int *constant third = &numbers[1] + 1;
constant char *constant names[] = {"zero", "one", 0};
constant float4 scaled = (float4)(1, 2, 3, 4) * 0.5f;
constant struct node { constant struct node *next; double value; } ring[2] = {
    {ring + 1, -INFINITY}, {ring, 1 ? 1.0 / 4 : 0}};

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    constant uchar inner[] = {1, 255};
    const int size = 2;
    int sized[size + 1];
    CHECK(sizeof numbers == 32 && numbers[7 * one] == 1365 && numbers[4 * one] == 0);
    CHECK(MINUS < ZERO && !ZERO && ALL >> 63 == 1 && sizeof ALL == 8 && sizeof BIG == 4);
    CHECK(*third == 12 && third - numbers == 2 && sizeof sized == 12);
    CHECK(names[id & 1][1] == (id & 1 ? 'n' : 'e') && !names[2 * one]);
    CHECK(scaled.w == 2 && (&scaled)[one - 1].y == 1 && inner[one] == 255);
    CHECK(ring[id & 1].next->value == (id & 1 ? -INFINITY : 0.25) && __func__[0] == 'k');
    out[id] = failed;
}
