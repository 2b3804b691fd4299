/*!
[test]
global_size: 1
arg_in: 0 buffer int[4] repeat 0
arg_out: 0 buffer int[4] any
!*/
/* Refused reads would keep this loop going for ever. */
kernel void k(global int *a) {
    long i = 0;
    while (a[i] != 1)
    //^ out-of-bounds access: read of 4 bytes at offset 16 of global argument 'a' *
        i++;
    a[0] = i;
}
//: kernel k: stopped, as one work-item has made 1000000 bad accesses
