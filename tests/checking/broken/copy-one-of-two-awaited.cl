/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
kernel void k(global int *data) {
    local int tiles[2][4];
    size_t i = get_local_id(0);
    event_t done[2];
    for (int t = 0; t < 2; t++)
        done[t] = async_work_group_copy(tiles[t], data + 4 * t, 4, 0);
    wait_group_events(1, &done[1]);
    data[8 + i] = tiles[1][i];
    data[12 + i] = tiles[0][i];
    //^ async copy in flight: read of 4 bytes at offset 0 of local variable 'tiles' *
    wait_group_events(1, &done[0]);
}
