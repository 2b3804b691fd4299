/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
!*/
kernel void k(global int *out) {
    local int count;
    atomic_inc(&count);
    //^ unwritten local memory: atomic update of 4 bytes at offset 0 of local variable 'count' *
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = count;
}
