// Integer multiplications.
// global: 256
// local: 64
// args: u32[256] i32:50
kernel void run(global uint *values, int rounds) {
    uint x = values[get_global_id(0)], y = x + 2;
    for (int i = 0; i < rounds; i++) {
        x = x * y * x + 1;
        y = y * x * y;
    }
    values[get_global_id(0)] = x + y;
}
