/*!
[test]
global_size: 8
local_size: 8
arg_out: 0 buffer int[4] 0 1 2 3
!*/
/* The good writes still happen. */
kernel void k(global int *out) {
    out[get_global_id(0)] = get_global_id(0);
    //^ out-of-bounds access: write of 4 bytes at offset 16 of global argument 'out' (16 bytes)
    //+ by work-item 4 in work-group 0 on PE *
}
//: kernel k: 3 more like this in this launch
