/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[8] repeat 1
arg_in: 1 int 5
arg_out: 0 buffer int[8] any
!*/
kernel void k(global int *data, int count) {
    local int tile[4];
    event_t done = async_work_group_copy(tile, data, count, 0);
    //^ out-of-bounds access: write of 4 bytes at offset 16 of local variable 'tile' *
    wait_group_events(1, &done);
}
