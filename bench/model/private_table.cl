// A private array.
// global: 256
// local: 64
// args: u32[256] i32:60
kernel void run(global uint *values, int rounds) {
    uint table[32], x = values[get_global_id(0)];
    for (int i = 0; i < 32; i++)
        table[i] = x >> i;
    for (int i = 0; i < rounds; i++) {
        x += table[x & 31];
        table[i & 31] = x;
    }
    values[get_global_id(0)] = x;
}
