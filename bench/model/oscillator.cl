// Plain operations on floats.
// global: 256
// local: 64
// args: f32[256] i32:50
kernel void run(global float *values, int steps) {
    float x = values[get_global_id(0)], v = 0;
    for (int i = 0; i < steps; i++) {
        float force = (1 - x * x) * v - x;
        v += force * 0.01f;
        x += v * 0.01f;
    }
    values[get_global_id(0)] = x;
}
