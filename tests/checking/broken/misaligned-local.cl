/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 int 2
!*/
kernel void k(global int *out, int i) {
    local int tile[4];
    *(local int *)((local char *)tile + i) = 1;
    //^ misaligned access: write of 4 bytes at offset 2 of local variable 'tile' *
    tile[3] = 1;
    out[0] = tile[i + 1];
}
