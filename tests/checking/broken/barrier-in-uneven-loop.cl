/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
!*/
kernel void k(global int *out) {
    for (int i = 0; i < get_local_id(0); i++)
        barrier(CLK_LOCAL_MEM_FENCE);
        //^ divergent barrier: only 3 of 4 work-items reach it, such as work-item 1 *
}
