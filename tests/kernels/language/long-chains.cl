/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Chains of else-if and switches so long that they are laid flat.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

#define FOUR(item, n) item(n) item(n + 1) item(n + 2) item(n + 3)
#define TWENTY(item, n) \
    FOUR(item, n) FOUR(item, n + 4) FOUR(item, n + 8) FOUR(item, n + 12) FOUR(item, n + 16)
#define BRANCH(n) if (key <= n) found = n; else
#define CASE(n) case n: found += n; if ((n) % 2) break;
#define CASES(n) TWENTY(CASE, n) TWENTY(CASE, n + 20)

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    int key = id * 4, found;
    TWENTY(BRANCH, 0) TWENTY(BRANCH, 20) found = -1;
    CHECK(found == (key < 40 ? key : -1));
    key = id * 15;
    found = 0;
    switch (key) { CASES(0) CASES(40) CASES(80) CASES(120) }
    CHECK(found == (key >= 160 ? 0 : key % 2 ? key : 2 * key + 1));
    out[id] = failed;
}
