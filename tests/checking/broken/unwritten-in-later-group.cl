/*!
[test]
global_size: 64
local_size: 1
arg_out: 0 buffer int[64] any
arg_in: 1 local int[1]
!*/
/* What an earlier work-group left on the PE does not count. */
kernel void k(global int *out, local int *kept) {
    if (get_group_id(0) < 63)
        *kept = 1;
    out[get_global_id(0)] = *kept;
    //^ unwritten local memory: read * by work-item 63 *
}
