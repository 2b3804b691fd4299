// A million work-groups of one work-item, which are all alike and do next to nothing.
// global: 1048576
// local: 1
// args: f32[1048576] f32[1048576]=0 u32:1048576
kernel void run(global const float *in, global float *out, uint count) {
    uint i = get_global_id(0);
    if (i < count)
        out[i] = in[i] * 2;
}
