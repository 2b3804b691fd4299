/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
!*/
kernel void k(global int *out) {
    if (get_local_id(0) % 2 == 0) {
        barrier(CLK_LOCAL_MEM_FENCE);
        //^ divergent barrier: only 2 of 4 *; work-item 1 * waits at another, at *:14 [[]divergence]
        out[get_global_id(0)] = 1;
    } else {
        out[get_global_id(0)] = 2;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
