/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
!*/
kernel void k(global int *out) {
    if (get_local_id(0) == 3)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    //^ divergent barrier: only 3 of 4 work-items reach it, such as work-item 0 in work-group 0
    //+ on PE *; work-item 3 in work-group 0 on PE * has finished [[]divergence]
    out[get_global_id(0)] = 1;
}
