// Transposes a rectangular matrix through padded 8 by 8 tiles.
// global: 1600 1200
// local: 8 8
// args: u32[1920000] u32[1920000]=0
kernel void run(global const uint *in, global uint *out) {
    local uint tile[8][9];
    size_t x = get_local_id(0), y = get_local_id(1);
    tile[y][x] = in[get_global_id(1) * get_global_size(0) + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(get_group_id(0) * 8 + y) * get_global_size(1) + get_group_id(1) * 8 + x] = tile[x][y];
}
