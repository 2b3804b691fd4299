/*!
[test]
kernel_name: outer
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] 103 112 121 130
!*/

/* A called kernel's local variables do not overlap those of its caller. */
kernel void inner(global int *out)
{
    local int reversed[4];
    reversed[3 - get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = reversed[get_local_id(0)];
}

kernel void outer(global int *out)
{
    local char kept[4];
    kept[get_local_id(0)] = 10 + get_local_id(0);
    inner(out);
    out[get_local_id(0)] += 10 * kept[get_local_id(0)];
}
