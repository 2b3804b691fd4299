/*!
# A private array with constant indices needs no memory.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[64] repeat 2 3
arg_out: 1 buffer int[64] repeat 6 12
expect_ir: 0 times private
!*/
kernel void k(global const int *in, global int *out) {
    int x = in[get_global_id(0)];
    int pair[2] = {x, x + 1};
    out[get_global_id(0)] = pair[0] * pair[1];
}
