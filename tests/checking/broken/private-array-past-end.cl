/*!
[test]
global_size: 1
arg_out: 0 buffer int[1] 3
arg_in: 1 int 4
!*/
kernel void k(global int *out, int i) {
    int a[4] = {1, 2, 3, 4};
    a[i] = 9;
    //^ out-of-bounds access: write of 4 bytes at offset 16 of private variable 'a' (16 bytes) *
    out[0] = a[i - 2];
}
