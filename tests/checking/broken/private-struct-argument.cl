/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 int2 1 2
arg_in: 2 int 2
!*/
struct pair {
    int items[2];
};

kernel void k(global int *out, struct pair pair, int i) {
    out[0] = pair.items[i];
    //^ out-of-bounds access: read of 4 bytes at offset 8 of private variable 'pair' (8 bytes) *
}
