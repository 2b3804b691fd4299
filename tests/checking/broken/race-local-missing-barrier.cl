/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
!*/
kernel void k(global int *out) {
    local int tile[4];
    int i = get_local_id(0);
    tile[i] = i;
    out[i] = tile[i / 2];
    //^ data race: read of 4 bytes at offset 0 of local variable 'tile' (16 bytes) by work-item 1
    //+ in work-group 0 on PE *; it races with the write at *:10 by work-item 0 in work-group 0 *
}
