/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 1 2 3 0
!*/
constant int table[3] = {1, 2, 3}, next[1] = {4};

kernel void k(global int *out) {
    out[get_global_id(0)] = table[get_global_id(0)];
    //^ out-of-bounds access: read of 4 bytes at offset 12 of constant variable 'table' (12 bytes) *
}
