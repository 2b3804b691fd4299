// Mixing in 64-bit integers, which have no SIMD multiply before AVX-512.
// global: 262144
// args: u64[262144] u64[262144]=0 i32:32
kernel void run(global const ulong *in, global ulong *out, int rounds) {
    ulong x = in[get_global_id(0)];
    for (int i = 0; i < rounds; i++) {
        x = (x ^ x >> 31) * 0x9e3779b97f4a7c15UL + i;
        x ^= x << 17;
    }
    out[get_global_id(0)] = x;
}
