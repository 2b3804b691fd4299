// A 3 by 3 blur of RGBA bytes, with the edges clamped.
// global: 1024 1024
// args: u8[4194304] u8[4194304]=0 i32:1024 i32:1024
kernel void run(global const uchar4 *in, global uchar4 *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            uchar4 pixel = in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
            sum += convert_float4(pixel) * (float)((2 - abs(dx)) * (2 - abs(dy)));
        }
    out[y * width + x] = convert_uchar4_sat_rte(sum / 16);
}
