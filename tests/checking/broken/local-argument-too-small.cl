/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
arg_in: 1 local int[3]
!*/
kernel void k(global int *out, local int *tile) {
    tile[get_local_id(0)] = 1;
    //^ out-of-bounds access: write of 4 bytes at offset 12 of local argument 'tile' (12 bytes) *
}
