// Packed three-byte pixels to grey.
// global: 2097152
// args: u8[6291456] u8[2097152]=0
kernel void run(global const uchar *in, global uchar *out) {
    uint3 pixel = convert_uint3(vload3(get_global_id(0), in));
    out[get_global_id(0)] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
}
