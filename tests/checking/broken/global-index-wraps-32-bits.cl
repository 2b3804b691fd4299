/*!
[test]
global_size: 1
arg_in: 0 buffer int[1] 7
arg_out: 0 buffer int[1] 7
arg_in: 1 long 1073741824
!*/
kernel void k(global int *out, long index) {
    out[index] = 1;
    //^ out-of-bounds access: write of 4 bytes at offset 4294967296 of global argument 'out' *
}
