/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[16] any
arg_out: 1 buffer int[12] repeat 1 2 3
!*/
kernel void k(global int3 *padded, global int *packed) {
    local int3 tile[4];
    tile[get_local_id(0)] = (int3)(1, 2, 3);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_copy(padded, tile, 4, 0);
    wait_group_events(1, &done);
    vstore3(tile[0], get_local_id(0), packed);
}
