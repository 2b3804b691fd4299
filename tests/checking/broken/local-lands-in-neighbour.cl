/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] repeat 2
arg_in: 1 int 1
!*/
kernel void k(global int *out, int shift) {
    local int first[4], second[4];
    int i = get_local_id(0);
    second[i] = 2;
    first[i + shift] = 1;
    //^ out-of-bounds access: write of 4 bytes at offset 16 of local variable 'first' (16 bytes)
    //+ by work-item 3 *
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = second[i] * first[1];
}
