// A million work-groups of one work-item, each with a tight loop of random length.
// global: 1048576
// local: 1
// args: i32[1048576]<32 f32[1048576]=0
kernel void run(global const int *in, global float *out) {
    uint i = get_global_id(0);
    float value = 1;
    for (int turns = in[i]; turns > 0; turns--)
        value = value * 0.5f + 1;
    out[i] = value;
}
