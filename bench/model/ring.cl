// Many barriers.
// global: 512
// local: 64
// args: i32[512] i32:20
kernel void run(global int *values, int rounds) {
    local int ring[64];
    int id = get_local_id(0), value = values[get_global_id(0)];
    for (int i = 0; i < rounds; i++) {
        ring[id] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value += ring[(id + 1) & 63];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    values[get_global_id(0)] = value;
}
