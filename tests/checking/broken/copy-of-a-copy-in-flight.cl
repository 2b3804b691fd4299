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
    async_work_group_copy(data + 4, tile, 4, done);
    //^ async copy in flight: read * variable 'tile' *; that is the destination of the copy at *:10, *
    wait_group_events(1, &done);
}
