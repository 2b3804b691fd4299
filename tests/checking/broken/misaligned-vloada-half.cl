/*!
[test]
global_size: 1
arg_out: 0 buffer float[4] any
arg_in: 1 buffer short[8] repeat 0
!*/
kernel void k(global float4 *out, global const half *in) {
    out[0] = vloada_half4(0, in + 1);
    //^ misaligned access: read of 8 bytes at offset 2 of global argument 'in' *
}
