// Counts pixels in 512 colour cells, first in local memory and then in global memory.
// global: 32768
// local: 128
// args: u8[4194304] u32[512]=0 i32:32
#define CELLS 512

kernel void run(global const uchar4 *pixels, global uint *totals, int share) {
    local uint counts[CELLS];
    int me = get_local_id(0), size = get_local_size(0);
    for (int cell = me; cell < CELLS; cell += size)
        counts[cell] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < share; i++) {
        uchar4 level = pixels[(get_group_id(0) * share + i) * size + me] >> (uchar)5;
        atomic_inc(&counts[level.x * 64 + level.y * 8 + level.z]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int cell = me; cell < CELLS; cell += size)
        if (counts[cell])
            atomic_add(&totals[cell], counts[cell]);
}
