// A private table indexed by data, as stream ciphers have.
// global: 32768
// args: u32[32768] u32[32768]=0 i32:256
kernel void run(global const uint *seeds, global uint *out, int steps) {
    uint table[32], state = seeds[get_global_id(0)], j = 0;
    for (int i = 0; i < 32; i++)
        table[i] = state = state * 1664525u + 1013904223u;
    for (int i = 0; i < steps; i++) {
        uint mine = table[i % 32];
        j = (j + (mine >> 7)) % 32;
        table[i % 32] = table[j];
        table[j] = mine + i;
        state ^= mine + (state << 3);
    }
    out[get_global_id(0)] = state;
}
