/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 int 4
!*/
kernel void k(global int *counts, int i) {
    atomic_inc(&counts[i]);
    //^ out-of-bounds access: atomic update of 4 bytes at offset 16 of global argument 'counts' *
}
