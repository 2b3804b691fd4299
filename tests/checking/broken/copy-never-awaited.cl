/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
kernel void k(global int *data) {
    local int tile[4];
    async_work_group_copy(tile, data, 4, 0);
    //^ async copy never awaited: work-item 0 * without wait_group_events * [[]unawaited]
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    data[4 + get_local_id(0)] = tile[3 - get_local_id(0)];
    //^ async copy in flight: read of 4 bytes at offset 12 of local variable 'tile' *
}
