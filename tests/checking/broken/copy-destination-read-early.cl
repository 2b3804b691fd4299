/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
kernel void k(global int *data) {
    local int tile[4];
    event_t done = async_work_group_copy(tile, data, 4, 0);
    data[4 + get_local_id(0)] = tile[get_local_id(0)];
    //^ async copy in flight: read of 4 bytes at offset 0 of local variable 'tile' * by work-item 0
    //+ *; that is the destination of the copy at *:10, until wait_group_events [[]in-flight]
    wait_group_events(1, &done);
}
