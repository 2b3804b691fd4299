/*!
[test]
global_size: 1
arg_in: 0 buffer int[6] repeat 7
arg_out: 0 buffer int[6] repeat 7
!*/
/* No part of the vector is written. */
kernel void k(global int *out) {
    vstore4((int4)1, 1, out);
    //^ out-of-bounds access: write of 16 bytes at offset 16 of global argument 'out' (24 bytes) *
}
