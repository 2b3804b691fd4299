/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Break, continue and return at every depth, and falling through cases.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

int first_factor(int n)
{
    for (int i = 2;; i++) {
        if (i >= n)
            break;
        if (n % i == 0)
            return i;
    }
    return n;
}

int classify(long n)
{
    int total = 0;
    switch (n) {
        int hidden;
    case 0: hidden = 1; total += hidden;
    case 1:
    case 2: total += 10; break;
    default: total += 100;
    case 0x100000003: { total += 1000; }
    }
    return total;
}

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    CHECK(first_factor(id + 2) == "\2\3\2\5\2\7\2\3\2\13\2\15"[id]);
    CHECK(classify(id) == (id == 0 ? 11 : id < 3 ? 10 : 1100) && classify(0x100000003) == 1000);
    int sum = 0, i = 0;
    do {
        switch (i % 3) {
        case 0: continue;
        case 1: break;
        default:
            switch (id) case 5: sum += 100;
        }
        sum++;
    } while (++i < 6);
    CHECK(sum == (id == 5 ? 204 : 4));
    while (i--)
        if (i == id)
            break;
        else if (i == 1)
            continue;
    CHECK(i == (id < 6 ? id : -1));
    out[id] = failed;
}
