/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
!*/
kernel void k(global int *out) {
    local int tile[4];
    int i = get_local_id(0);
    if (i < 3)
        tile[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    int value = tile[3 - i];
    //^ unwritten local memory: read of 4 bytes at offset 12 of local variable 'tile' (16 bytes)
    //+ by work-item 0 in work-group 0 on PE *; the value is used at *:16 [[]unwritten]
    out[i] = 2 * value;
}
