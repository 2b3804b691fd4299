/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 int 2
!*/
int item(const int *items, int i) {
    return items[i];
    //^ out-of-bounds access: read of 4 bytes at offset 8 of private variable 'small' (8 bytes) *
}

kernel void k(global int *out, int i) {
    int small[2] = {i, 2}, large[8] = {3, i};
    out[0] = item(i > 2 ? large : small, i);
}
