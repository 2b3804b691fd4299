// Each work-item sorts 16 values of its own with an odd-even network.
// global: 131072
// args: f32[2097152] f32[2097152]=0
kernel void run(global const float *in, global float *out) {
    float v[16];
    int base = get_global_id(0) * 16;
    for (int i = 0; i < 16; i++)
        v[i] = in[base + i];
    for (int pass = 0; pass < 16; pass++)
        for (int i = pass & 1; i < 15; i += 2)
            if (v[i] > v[i + 1]) {
                float larger = v[i];
                v[i] = v[i + 1];
                v[i + 1] = larger;
            }
    for (int i = 0; i < 16; i++)
        out[base + i] = v[i];
}
