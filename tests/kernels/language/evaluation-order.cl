/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
!*/

/* The order is unspecified, but programs count on clang's.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(expression, value) (count = 0, failed = (expression) == (value) ? failed : __LINE__)
#define NEXT next(&count)

float next(int *count) { return ++*count; }

float digits(float tens, float units) { return tens * 10 + units; }

kernel void k(global int *out)
{
    int count, failed = 0;
    CHECK(NEXT * 10 + NEXT, 12);
    CHECK(NEXT * 10 - NEXT, 8);
    CHECK(NEXT + NEXT * 10, 21);
    CHECK(NEXT - NEXT * 10, -19);
    CHECK(NEXT * NEXT + NEXT * NEXT, 14);
    CHECK((NEXT * 10 + NEXT) * 10 + NEXT, 123);
    CHECK(NEXT * 10 + count, 11);
    CHECK((int)NEXT * 10 + (int)NEXT, 12);
    CHECK(digits(NEXT, NEXT), 12);
    CHECK(mad(NEXT, 10, NEXT), 12);
    CHECK(dot((float2)(NEXT, NEXT), (float2)(10, 1)), 12);
    CHECK(count += NEXT * 10, 11);
    int numbers[3] = {0};
    CHECK((numbers[(int)NEXT] = NEXT, numbers[2]), 1);
    struct box { int number; } boxes[3] = {{0}, {1}, {2}};
    CHECK((boxes[(int)NEXT] = boxes[(int)NEXT], boxes[1].number), 2);
    out[get_global_id(0)] = failed;
}
