/*!
[test]
global_size: 1
arg_in: 0 buffer int[8] repeat 7
arg_out: 0 buffer int[8] repeat 7
!*/
kernel void k(global int *out) {
    *(global int4 *)(out + 1) = 1;
    //^ misaligned access: write of 16 bytes at offset 4 of global argument 'out' (32 bytes)
    //+ by *; the offset must be a multiple of 16 [[]alignment]
}
