// Divisions and square roots of floats.
// global: 256
// local: 64
// args: f32[256] i32:50
kernel void run(global float *values, int steps) {
    float x = values[get_global_id(0)], y = 2;
    for (int i = 0; i < steps; i++) {
        y = sqrt(3 / y);
        x = sqrt(x / y);
    }
    values[get_global_id(0)] = x;
}
