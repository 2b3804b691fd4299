/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] any
!*/
kernel void k(global int *data) {
    int i = get_local_id(0);
    data[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[4 + i] = data[3 - i];
    //^ data race: read of 4 bytes at offset 12 * by work-item 0 *; * write * by work-item 3 *
}
