// Integer divisions.
// global: 256
// local: 64
// args: u32[256] i32:50
kernel void run(global uint *values, int rounds) {
    uint x = values[get_global_id(0)], sum = 0;
    for (int i = 1; i <= rounds; i++)
        sum += x / i / i + sum % (x | 1);
    values[get_global_id(0)] = sum;
}
