/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
kernel void k(global int *data) {
    local int tile[4];
    event_t done = async_work_group_copy(tile, data + get_global_id(0), 4, 0);
    //^ divergent async copy: *
    wait_group_events(1, &done);
}
