// Simple operations, and almost no memory traffic.
// global: 65536
// args: f32[65536]=0
kernel void run(global float *result) {
    uint bits = get_global_id(0);
    float value = 0;
    for (int turn = 0; turn < 400; turn++) {
        bits = bits * 5 + (bits >> 3);
        value = value * 0.5f + (int)bits;
    }
    result[get_global_id(0)] = value;
}
