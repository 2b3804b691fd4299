/*!
[test]
global_size: 8
local_size: 4
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
/* While one tile is worked on, the next comes in and the last goes out. */
kernel void k(global int *data) {
    local int in[2][4], out[2][4];
    size_t i = get_local_id(0);
    data += 32 * get_group_id(0);
    event_t fetched[2], sent[2];
    fetched[0] = async_work_group_strided_copy(in[0], data, 4, 8, 0);
    for (int t = 0; t < 8; t++) {
        int now = t % 2;
        if (t < 7)
            fetched[!now] = async_work_group_strided_copy(in[!now], data + t + 1, 4, 8, 0);
        wait_group_events(1, &fetched[now]);
        if (t >= 2)
            wait_group_events(1, &sent[now]);
        out[now][i] = in[now][3 - i] + t;
        barrier(CLK_LOCAL_MEM_FENCE);
        sent[now] = async_work_group_strided_copy(data + t, out[now], 4, 8, 0);
    }
    wait_group_events(2, sent);
}
