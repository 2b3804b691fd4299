// A long run of integer operations in each iteration.
// global: 256
// local: 64
// args: u32[1024] i32:20
kernel void run(global uint4 *values, int rounds) {
    uint4 v = values[get_global_id(0)], w = v.yzwx;
    for (int i = 0; i < rounds; i++) {
        v += w ^ (v >> 5);
        w -= (v << 3) | w.wxyz;
        v &= w + v.zwxy;
    }
    values[get_global_id(0)] = v;
}
