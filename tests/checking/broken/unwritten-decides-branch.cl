/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 local int[4]
!*/
kernel void k(global int *out, local int *flags) {
    if (flags[1] > 0)
    //^ unwritten local memory: read of 4 bytes at offset 4 of local argument 'flags' *
        out[0] = 1;
}
