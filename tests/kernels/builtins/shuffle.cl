/*!
[test]
global_size: 2
arg_in: 0 buffer ushort4[2] 0 7 18 65535   9 1 1 12
arg_out: 1 buffer short4[2] 10 17 12 17   11 11 11 14
arg_out: 2 buffer short4[2] 10 17 12 -17   -11 11 11 -14
arg_out: 3 buffer float4[2] repeat 2.5 1.5 1.5 2.5
!*/

/* Only as many low bits of an index count as the source needs. */
kernel void k(global const ushort4 *masks, global short4 *one, global short4 *two,
              global float4 *widened)
{
    size_t i = get_global_id(0);
    short8 source = (short8)(10, 11, 12, 13, 14, 15, 16, 17);
    one[i] = shuffle(source, masks[i]);
    two[i] = shuffle2(source, -source, masks[i]);
    widened[i] = shuffle((float2)(1.5f, 2.5f), (uint4)(1, 0, 2, 3));
}
