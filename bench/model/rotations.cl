// A long run of float operations in each iteration.
// global: 256
// local: 64
// args: f32[1024] i32:20
kernel void run(global float4 *values, int steps) {
    float4 v = values[get_global_id(0)], w = v.yzwx;
    for (int i = 0; i < steps; i++) {
        v = v * w - w.wxyz;
        w = w * w + v.zwxy;
        v = (v - w) * (v + w);
    }
    values[get_global_id(0)] = v;
}
