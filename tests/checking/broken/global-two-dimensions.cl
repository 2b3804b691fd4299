/*!
[test]
dimensions: 2
global_size: 4 4
local_size: 2 2
global_offset: 1 0
arg_out: 0 buffer int[16] any
!*/
kernel void k(global int *out) {
    out[get_global_id(1) * 4 + get_global_id(0)] = 1;
    //^ out-of-bounds access: write of 4 bytes at offset 64 of global argument 'out' (64 bytes)
    //+ by work-item (4,3) in work-group (1,1) on PE *
}
