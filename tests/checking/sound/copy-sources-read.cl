/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
/* A source may be read, by the kernel and by other copies. */
kernel void k(global int *data) {
    local int tile[4];
    size_t i = get_local_id(0);
    tile[i] = data[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = 0;
    for (int row = 0; row < 12; row++)
        done = async_work_group_copy(data + 4 * row, tile, 4, done);
    data[48 + i] = tile[3 - i];
    wait_group_events(1, &done);
}
