/*!
[test]
global_size: 12
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
!*/

/* Pointer arithmetic, arrays of arrays, and writing through pointers.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)

typedef struct { int a, b, c; } triple;
constant struct { int rows[1][3]; } fixed = {{{7, 8, 9}}};

void swap(int *a, int *b)
{
    int old = *a;
    *a = *b;
    *b = old;
}

int row_sum(int rows[][3], int row)
{
    int (*chosen)[3] = rows + row;
    return (*chosen)[0] + 1[*chosen] + chosen[0][2];
}

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), failed = 0;
    int x = id, y = -1, *p = &x, **pp = &p;
    swap(*pp, &y);
    CHECK(x == -1 && y == id);
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    CHECK(row_sum(grid, id & 1) == (id & 1 ? 15 : 6));
    CHECK(row_sum((one, fixed).rows, one - 1) == 24);
    triple list[12], *end = list + 12, *at = end - (uint)(id + 1);
    CHECK(at - list == 11 - id && list - at == id - 11 && at < end && at >= list);
    at->b = 5;
    at += one;
    CHECK((--at)->b == 5 && ((int *)at)[1] == 5 && *(int *)((char *)at + 4) == 5);
    p = grid[1];
    CHECK(*p++ == 4 && *p == 5 && p[-one] == 4);
    CHECK((global int *)((uintptr_t)out + 4 * id) == &out[id]);
    out[id] = failed;
}
