/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Jumps forwards, backwards and into nested statements, and case labels in a loop.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

int forward(int n)
{
    int steps = 0;
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 2; j++, steps++)
            if (steps == n)
                goto found;
    int late = -1;
    goto done;
found:
    late = steps;
done:
    return late;
}

int backward(int n)
{
    int sum = 0;
again:;
    int term = n * 2;
    sum += term;
    if (n-- > 0)
        goto again;
    return sum;
}

int inward(int n)
{
    int trail = 0, i = 0;
    if (n % 3 == 1)
        goto second;
    if (n % 3 == 2)
        goto third;
    for (; i < 2; i++) {
        if (i == 0)
            trail = trail * 10 + 1;
        else if (i == 1)
        second:
            trail = trail * 10 + 2;
        else {
        third:
            trail = trail * 10 + 3;
        }
    }
    return trail;
}

int across(int n)
{
    int trail = 0;
    if (n & 1) {
        trail = 1;
        goto other;
    } else {
    other:
        trail += 10;
    }
first:
    trail += 100;
second:
    if (++n % 4 == 1)
        goto first;
    if (n % 4 == 2)
        goto second;
    return trail;
}

int unrolled(int n)
{
    int total = 0, rounds = (n + 3) / 4;
    switch (n % 4) {
    case 0: do { total++;
    case 3:      total++;
    case 2:      total++;
    case 1:      total++;
            } while (--rounds > 0);
    }
    return total;
}

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    CHECK(forward(id) == (id < 8 ? id : -1));
    CHECK(backward(id) == id * (id + 1));
    CHECK(inward(id) == (id % 3 == 0 ? 12 : id % 3 == 1 ? 22 : 32));
    CHECK(across(id) == (id % 4 ? 110 : 210) + id % 2);
    CHECK(unrolled(id + one) == id + 1);
    out[id] = failed;
}
