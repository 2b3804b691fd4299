// A bitonic sorting network over each work-group's 256 keys, in local memory.
// global: 262144
// local: 256
// args: u32[262144] u32[262144]=0 local[1024]
kernel void run(global const uint *in, global uint *out, local uint *keys) {
    uint me = get_local_id(0);
    keys[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint size = 2; size <= get_local_size(0); size <<= 1)
        for (uint gap = size >> 1; gap > 0; gap >>= 1) {
            uint other = me ^ gap;
            if (other > me) {
                uint a = keys[me], b = keys[other];
                if ((a > b) == ((me & size) == 0)) {
                    keys[me] = b;
                    keys[other] = a;
                }
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    out[get_global_id(0)] = keys[me];
}
