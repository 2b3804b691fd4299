/*!
[test]
kernel_name: rotations
global_size: 4
arg_in: 0 buffer uint[4] 0x80000001 0x12345678 0xffffff00 0x40
arg_out: 1 buffer uint[8] 0x180 3  0x34567812 0x78123456  0xffff00ff 0xffffff00  0x4000 0x40
expect_ir: 2 times = rotate_left

[test]
kernel_name: byte_swap
global_size: 4
arg_in: 0 buffer uint[4] 0x80000001 0x12345678 0xffffff00 0x40
arg_out: 0 buffer uint[4] 0x01000080 0x78563412 0x00ffffff 0x40000000
expect_ir: 2 times i32* = and

[test]
kernel_name: products
global_size: 4
arg_in: 0 buffer uint[4] 0 3 0x80000000 0xffffffff
arg_in: 1 uint 0xffffffff
arg_out: 2 buffer uint[16] 0 0 0 0  0xffffffff 3 0xffffffff 0xffffffff \
  0xffffffff 0x80000000 0x8000 0  0xffffffff 0xffffffff 0 0
expect_ir: 0 times i64* =

[test]
kernel_name: pixels
global_size: 8
arg_in: 0 buffer float[8] -1 0.5 1.5 254.5 255.5 1e20 nan 100
arg_out: 1 buffer uint[8] 0 0 0 253 255 255 0 39
expect_ir: 0 times i32* = convert
expect_ir: 0 times multiply_high
!*/

kernel void rotations(global const uint *in, global uint2 *out)
{
    uint x = in[get_global_id(0)];
    out[get_global_id(0)] = (uint2)((x << 8) + (x >> 24), x << x | x >> (32 - x));
}

kernel void byte_swap(global uint *a)
{
    a[get_global_id(0)] = as_uint(as_uchar4(a[get_global_id(0)]).wzyx);
}

kernel void products(global const uint *in, uint factor, global uint4 *out)
{
    uint x = in[get_global_id(0)];
    ulong product = (ulong)x * factor;
    long signed_product = (long)(int)x * (int)factor;
    out[get_global_id(0)] = (uint4)(product >> 32 ^ product, (product + factor) >> 32,
                                    signed_product >> 16, signed_product >> 40);
}

kernel void pixels(global const float *in, global uint *out)
{
    uchar pixel = convert_uchar_sat_rte(in[get_global_id(0)]);
    out[get_global_id(0)] = pixel * pixel / 255;
}
