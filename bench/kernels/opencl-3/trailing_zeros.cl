// The binary algorithm for greatest common divisors.
// options: -cl-std=CL3.0
// global: 131072
// args: u32[131072] u32[131072] u32[131072]=0
kernel void run(global const uint *first, global const uint *second, global uint *out) {
    uint a = first[get_global_linear_id()] | 1, b = second[get_global_linear_id()];
    while (b) {
        b >>= ctz(b);
        uint smaller = min(a, b);
        b = max(a, b) - smaller;
        a = smaller;
    }
    out[get_global_linear_id()] = a;
}
