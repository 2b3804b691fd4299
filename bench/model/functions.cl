// Functions of floats.
// global: 256
// local: 64
// args: f32[256] i32:10
kernel void run(global float *values, int steps) {
    float x = values[get_global_id(0)];
    for (int i = 0; i < steps; i++)
        x = exp(sin(x)) + log(2 + cos(x));
    values[get_global_id(0)] = x;
}
