/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
kernel void k(global int *data) {
    local int tile[4];
    size_t i = get_local_id(0);
    tile[i] = 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_strided_copy(data + 1, tile, 4, 8, 0);
    vstore4((int4)5, 0, data + 8 * i + 2);
    data[33] = 1;
    if (i == 2)
        data[40] = vload2(12, data).y;
    //^ async copy in flight: read of 8 bytes at offset 96 of global argument 'data' *
    wait_group_events(1, &done);
}
