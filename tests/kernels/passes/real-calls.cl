/*!
[config]
global_size: 16
local_size: 16

[test]
name: only the lanes that call run the callee
kernel_name: masked
arg_out: 0 buffer int[16] 0 11 0 33 0 55 0 77 0 99 0 121 0 143 0 165
expect_report: is coalesced
expect_ir: 1 times function f1
expect_ir: 1 times call f1

[test]
name: aggregates and vectors go in and out, and a call may be an argument
kernel_name: aggregates
arg_out: 0 buffer int[16] 24 26 28 30 32 34 36 38 40 42 44 46 48 50 52 54
expect_ir: 2 times call f1

[test]
name: a callee sees each work-item's own private memory, before and after a barrier
kernel_name: across_barrier
global_size: 512
local_size: 512
arg_out: 0 buffer int[512] repeat 1533
expect_ir: 2 times call f1

[test]
name: past the budget, a function that is called from many places is compiled once
kernel_name: many_places
arg_out: 0 buffer int[16] repeat 1048576
expect_report: is coalesced
expect_ir: function f1
!*/

#define CALLED __attribute__((noinline))

CALLED void add_own_id(global int *out, int factor)
{
    size_t id = get_global_id(0);
    for (int i = 0; i < factor; i++)
        out[id] += id;
}

kernel void masked(global int *out)
{
    out[get_global_id(0)] = 0;
    if (get_global_id(0) & 1)
        add_own_id(out, 11);
}

typedef struct { char tag; int2 pair; } box;

CALLED box add(box a, box b, int2 more)
{
    a.tag += b.tag;
    a.pair += b.pair + more;
    return a;
}

kernel void aggregates(global int *out)
{
    int id = get_global_id(0);
    box a = {1, (int2)(id, 2)}, b = {3, (int2)(4, 5)};
    box sum = add(a, add(b, a, (int2)(1, 1)), (int2)(2, 2));
    out[id] = sum.tag + sum.pair.x + sum.pair.y;
}

CALLED void add_to(int *table, int index, int amount) { table[index] += amount; }

kernel void across_barrier(global int *out)
{
    local int seen[512];
    int id = get_local_id(0), table[4] = {0};
    add_to(table, id & 3, seen[id] = 3 * id);
    barrier(CLK_LOCAL_MEM_FENCE);
    add_to(table, id & 3, seen[511 - id]);
    out[id] = table[id & 3];
}

#define FOUR_TIMES(name, inner) int name(int x) { return inner(inner(inner(inner(x)))); }
int f0(int x) { return x + 1; }
FOUR_TIMES(f1, f0) FOUR_TIMES(f2, f1) FOUR_TIMES(f3, f2) FOUR_TIMES(f4, f3) FOUR_TIMES(f5, f4)
FOUR_TIMES(f6, f5) FOUR_TIMES(f7, f6) FOUR_TIMES(f8, f7) FOUR_TIMES(f9, f8) FOUR_TIMES(f10, f9)

kernel void many_places(global int *out)
{
    int id = get_global_id(0);
    out[id] = f10(id) - id;
}
