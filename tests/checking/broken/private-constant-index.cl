/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
!*/
kernel void k(global int *out) {
    int a[4] = {1, 2, 3, 4};
    for (int i = 0; i <= 4; i++)
        out[0] += a[i];
        //^ out-of-bounds access: read of 4 bytes at offset 16 of private variable 'a' *
}
