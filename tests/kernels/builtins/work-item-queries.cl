/*!
[test]
dimensions: 2
global_size: 6 4
local_size: 3 2
global_offset: 10 20
arg_in: 0 buffer uint[4] 0 1 2 77
arg_out: 1 buffer int8[4] 15 2 1 6 3 2 10 2   22 0 1 4 2 2 20 2   0 0 0 1 1 1 0 2   0 0 0 1 1 1 0 2
!*/

/* The dimension is not known until the kernel runs, and may not exist. */
kernel void k(global const uint *dimensions, global int8 *out)
{
    if (get_global_id(0) != 15 || get_global_id(1) != 22)
        return;
    for (int i = 0; i < 4; i++) {
        uint d = dimensions[i];
        out[i] = (int8)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_size(d),
                        get_local_size(d), get_num_groups(d), get_global_offset(d), get_work_dim());
    }
}
