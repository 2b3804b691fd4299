/*!
[test]
global_size: 1
arg_out: 0 buffer int[6] 1 2 3 98 1 5
arg_in: 1 int 1
!*/
constant char *constant names[] = {"a", "b"};

struct range {
    local int *begin, *end, *sentinel;
};

kernel void k(global int *out, int i) {
    local int first[2], second[2];
    struct range ranges[2] = {{first, first + 2, (local int *)-1L}, {second, second + 2, 0}};
    int mine[2] = {0, 3};
    first[1] = 1;
    second[1] = 2;
    out[0] = ranges[i - 1].end[-1];
    out[1] = ranges[i].end[-1];
    out[2] = *(int *)((size_t)mine + 4 * i);
    out[3] = names[i][0];
    out[4] = ranges[i].begin == second && ranges[i - 1].sentinel == (local int *)-1L;
    *(global int *)((size_t)out + 20) = 5;
}
