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
    if (get_local_id(0) == 3)
        atomic_inc(data + 3);
    //^ async copy in flight: atomic update * argument 'data' *; that is the source of *
    wait_group_events(1, &done);
    done = async_work_group_copy(data + 4, tile, 4, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[get_local_id(0)] = 0;
    //^ async copy in flight: write * variable 'tile' *; that is the source of the copy at *:15, *
    wait_group_events(1, &done);
}
