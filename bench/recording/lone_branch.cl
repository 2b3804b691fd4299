// A million work-groups of one work-item, each of which takes a branch at random.
// global: 1048576
// local: 1
// args: i32[1048576]<32 f32[1048576]=0
kernel void run(global const int *in, global float *out) {
    uint i = get_global_id(0);
    if (in[i] > 15)
        out[i] = 1;
}
