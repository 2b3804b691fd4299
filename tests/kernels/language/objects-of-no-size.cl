/*!
[test]
global_size: 40
local_size: 20
arg_out: 0 buffer int[40] repeat 1
arg_in: 1 int 0
!*/

/* These are the kernel's only objects in memory, and the accesses are never reached. */
kernel void k(global int *out, int count)
{
    int none[0], sum = 0;
    local int shared[0];
    struct {} empty[4];
    for (int i = 0; i < count; i++)
        sum += none[i] + shared[i] + *(int *)&empty[i];
    out[get_global_id(0)] = sum == 0 && sizeof none + sizeof shared + sizeof empty == 0;
}
