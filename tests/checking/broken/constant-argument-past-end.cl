/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
arg_in: 1 buffer int[3] 1 2 3
!*/
kernel void k(global int *out, constant int *table) {
    out[get_global_id(0)] = table[get_global_id(0)];
    //^ out-of-bounds access: read of 4 bytes at offset 12 of constant argument 'table' (12 bytes) *
}
