/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Operands that are passed over have no effect, and each operand is evaluated once.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

int bump(int *count)
{
    return ++*count;
}

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    int count = 0, odd = id & 1;
    CHECK((odd && bump(&count)) == odd && count == odd);
    CHECK((odd || bump(&count)) && count == 1);
    CHECK((odd ? bump(&count) : -bump(&count)) == (odd ? 2 : -2) && count == 2);
    odd ? (void)bump(&count) : (void)0;
    CHECK(count == 2 + odd);
    global int *null = (global int *)(size_t)(one - 1);
    CHECK(!(null && *null) && (null ? *null : 5) == 5 && null == NULL);
    int values[4] = {0}, i = 0;
    values[i++] += 5;
    values[i++]++;
    CHECK(i == 2 && values[0] == 5 && values[1] == 1 && values[2] == 0);
    CHECK(sizeof(i++) == 4 && i == 2 && (i++, i++, i) == 4);
    CHECK((odd && ({ int twice = 2 * i; for (; i; i--) twice++; twice; }) == 12) == odd);
    ({ switch (odd) { case 0: i = 0; } });
    CHECK(i == 0);
    count = 10;
    count += bump(&count);
    CHECK(count == 22);
    out[id] = failed;
}
