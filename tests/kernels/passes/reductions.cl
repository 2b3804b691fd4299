/*!
[test]
name: trees over groups of 4
kernel_name: tree
global_size: 8
local_size: 4
arg_in: 0 buffer int[2] repeat 0
arg_out: 0 buffer int[2] 21 53
arg_in: 1 buffer int[8] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: trees over groups of 37
kernel_name: tree
global_size: 74
local_size: 37
arg_in: 0 buffer int[2] repeat 0
arg_out: 0 buffer int[2] 2646 2876
arg_in: 1 buffer int[74] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: trees over groups of 256
kernel_name: tree
global_size: 512
local_size: 256
arg_in: 0 buffer int[2] repeat 0
arg_out: 0 buffer int[2] 131209 131989
arg_in: 1 buffer int[512] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: atomics under a mask
kernel_name: gather
global_size: 150
local_size: 75
arg_in: 0 buffer int[3] repeat 0
arg_out: 0 buffer int[3] 435 1332 109
arg_in: 1 buffer int[150] repeat 3 1 4 1 5 9 2 6 5 3 5
!*/

/* Ever fewer lanes are active, so whole chunks are skipped between barriers. */
kernel void tree(global int *out, global const int *in)
{
    local int sums[256];
    uint me = get_local_id(0);
    sums[me] = in[get_global_id(0)] * (me + 1);
    for (uint left = get_local_size(0); left > 1; left = (left + 1) / 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < left / 2)
            sums[me] += sums[me + (left + 1) / 2];
    }
    if (me == 0)
        out[get_group_id(0)] = sums[0];
}

/* All the active lanes update one word. */
kernel void gather(global int *out, global const int *in)
{
    local int sum;
    int id = get_global_id(0);
    if (get_local_id(0) == 0)
        sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in[id] & 1) {
        atomic_add(&sum, in[id]);
        atomic_max(&out[1], in[id] * id);
        atomic_inc(&out[2]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        atomic_add(&out[0], sum);
}
