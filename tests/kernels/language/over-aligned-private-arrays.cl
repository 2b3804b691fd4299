/*!
[test]
global_size: 40
local_size: 20
arg_out: 0 buffer int[40] repeat 1
!*/

/* These ask for more alignment than a PE's scratch has. */
kernel void k(global int *is_aligned)
{
    int id = get_global_id(0);
    char page[2] __attribute__((aligned(4096)));
    char line[300] __attribute__((aligned(256)));
    page[id & 1] = line[id] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    is_aligned[id] = (size_t)page % 4096 == 0 && (size_t)line % 256 == 0 &&
                     page[id & 1] == id && line[id] == id;
}
