/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 int 1
!*/
kernel void k(global int *out, int i) {
    int a[2] = {i, 2};
    out[0] = *(short *)((char *)a + i);
    //^ misaligned access: read of 2 bytes at offset 1 of private variable 'a' *
}
