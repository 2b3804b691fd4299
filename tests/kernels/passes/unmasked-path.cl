/*!
# A divergent branch with an access has a copy without masks, for when all lanes take it.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[64] repeat -1 4
arg_out: 1 buffer int[64] repeat 9 4
arg_in: 1 buffer int[64] repeat 9
expect_ir: = all
expect_ir: 2 times store global
expect_ir: 1 times mask=
!*/
kernel void k(global const int *in, global int *out) {
    int x = in[get_global_id(0)];
    if (x > 0)
        out[get_global_id(0)] = x;
}
