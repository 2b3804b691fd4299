/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 long 4096
!*/
kernel void k(global int *out, long address) {
    *(global int *)address = out[0];
    //^ out-of-bounds access: write of 4 bytes at address 0x1000, which is in no argument *
}
