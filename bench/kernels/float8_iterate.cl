// Arithmetic that the programmer has already vectorised.
// global: 131072
// args: f32[1048576] f32[1048576]=0 i32:32
kernel void run(global const float8 *in, global float8 *out, int steps) {
    float8 x = in[get_global_id(0)], y = x.s76543210;
    for (int i = 0; i < steps; i++) {
        y = mad(y, 0.5f, x * 0.25f);
        x = fmin(x * y + 0.1f, 2.0f);
    }
    out[get_global_id(0)] = x + y;
}
