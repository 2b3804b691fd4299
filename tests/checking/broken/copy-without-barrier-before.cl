/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
kernel void k(global int *data) {
    local int tile[4], total[1];
    size_t i = get_local_id(0);
    tile[i] = 1;
    //^ async copy in flight: write * 'tile' *; no barrier * orders it before the copy at *:16 *
    if (i == 0)
        total[0] = 2;
    //^ async copy in flight: write * 'total' *; no barrier * orders it before the copy at *:17 *
    event_t done = async_work_group_copy(data, tile, 4, 0);
    async_work_group_copy(data + 4, total, 1, done);
    wait_group_events(1, &done);
}
