// Divisions and functions, and almost no memory traffic.
// global: 65536
// args: f32[65536]=0
kernel void run(global float *result) {
    float value = get_global_id(0) % 7;
    for (int turn = 0; turn < 40; turn++)
        value = exp(1 / (value + 2));
    result[get_global_id(0)] = value;
}
