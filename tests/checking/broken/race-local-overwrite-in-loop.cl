/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
arg_in: 1 int 2
!*/
/* The second barrier of each turn is missing. */
kernel void k(global int *out, int turns) {
    local int tile[4];
    int i = get_local_id(0), sum = 0;
    for (int turn = 0; turn < turns; turn++) {
        tile[i] = i + turn;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[0];
        //^ data race: read * by work-item 1 *; it races with the write at *:13 by work-item 0 *
    }
    out[i] = sum;
}
