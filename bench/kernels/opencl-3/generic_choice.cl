// Each work-item follows a pointer that is to local or to global memory, as its data says.
// options: -cl-std=CL3.0
// global: 524288
// local: 128
// args: u32[524288] u32[524288]=0
kernel void run(global const uint *in, global uint *out) {
    local uint tile[128];
    size_t i = get_global_id(0);
    tile[get_local_id(0)] = ~in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint *table = in;
    if (in[i] & 256)
        table = tile;
    out[i] = table[in[i] % 128];
}
