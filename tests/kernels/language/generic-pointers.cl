/*!
[config]
build_options: -cl-std=CL2.0
global_size: 48
local_size: 24

[test]
kernel_name: known
arg_in: 0 buffer int[48] repeat 1 2
arg_out: 0 buffer int[48] repeat 115 117
expect_ir: 0 times is_
expect_ir: 0 times private
expect_report: coalesced:

[test]
kernel_name: chosen
arg_in: 0 buffer int4[48] repeat 0 5 0 0  1 5 0 0  2 5 0 0
arg_in: 1 local int4[24]
arg_out: 0 buffer int4[48] repeat 7 6 1 2  17 16 10 1  27 26 100 0
expect_report: generic load

[test]
kernel_name: through_memory
arg_in: 0 buffer int[48] repeat 0 1 2
arg_out: 0 buffer int[48] repeat 1001 1002 1013

[test]
kernel_name: built_ins
arg_in: 0 buffer float[96] repeat 2.5 0
arg_out: 0 buffer float[96] repeat 2.5 27

[test]
kernel_name: read_only_globals
arg_in: 0 buffer int[48] repeat 0 1
arg_out: 0 buffer int[48] repeat 107 239
!*/

typedef struct { int *first; const int *second; } view;

void add_to(int *sum, const int *x) { *sum += *x; }
int where(const void *p) { return (to_global(p) != 0) + 10 * (to_local(p) != 0) + 100 * (to_private(p) != 0); }

/* Once it is inlined and its struct is split, no pointer is in doubt. */
kernel void known(global int *a) {
    local int shared[24];
    int own = 2, *cell = &shared[get_local_id(0)];
    *cell = a[get_global_id(0)];
    view both = {&own, cell};
    add_to(both.first, both.second);
    add_to(a + get_global_id(0), &own);
    a[get_global_id(0)] += where(a) + where(both.second) + 100 * !get_fence(both.first);
}

kernel void chosen(global int4 *a, local int4 *shared) {
    global int4 *mine = a + get_global_id(0);
    int4 own = (int4)(0, 25, 0, 0), *p = mine;
    shared[get_local_id(0)] = (int4)(0, 15, 0, 0);
    int choice = mine->x;
    if (choice > 0)
        p = choice == 1 ? (generic int4 *)&shared[get_local_id(0)] : &own;
    *p += 1;
    p->x = p->y;
    atomic_fetch_add((atomic_int *)p, 1);
    int4 result = *p;
    *mine = (int4)(result.xy, where(p + 1), get_fence(p));
}

__attribute__((noinline)) void bump(int *p) { ++*p; }

kernel void through_memory(global int *a) {
    local int shared[24];
    int own[2] = {0, 10}, i = get_global_id(0), choice = a[i];
    shared[get_local_id(0)] = 0;
    int *places[3] = {a + i, shared + get_local_id(0), own + 1};
    bump(places[choice]);
    bump(own);
    int *again = (int *)(uintptr_t)places[choice];
    int is_same = again == places[choice] && places[2] - own == 1;
    a[i] = *again + choice + 1000 * is_same * own[0];
}

kernel void built_ins(global float *a) {
    float whole, *p = a + 2 * get_global_id(0), *to_whole = &whole;
    int exponent, *to_exponent = &exponent;
    float2 pair = vload2(0, p);
    float part = fract(pair.x, to_whole);
    frexp(pair.x, to_exponent);
    vstore2((float2)(pair.x, 10 * (whole + part) + exponent), 0, p);
}

constant int hundreds[] = {100, 200};
const int ones[] = {7, 9};
global const int thirty = 30;

kernel void read_only_globals(global int *a) {
    static const int zero = 0;
    static constant int unit = 1;
    int i = a[get_global_id(0)];
    const int *choices[] = {&zero, &thirty};
    a[get_global_id(0)] = hundreds[i] * unit + ones[i] + *choices[i];
}
