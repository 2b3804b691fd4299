/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 int 4
!*/
/* The pointer remembers its object through memory. */
struct view {
    local int *items[2];
};

kernel void k(global int *out, int i) {
    local int first[4], second[4];
    struct view view = {{first, second}};
    second[0] = 2;
    out[0] = view.items[i & 1][i];
    //^ out-of-bounds access: read of 4 bytes at offset 16 of local variable 'first' *
}
