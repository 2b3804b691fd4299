/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] any
arg_in: 1 local int[4]
arg_in: 2 int 1
!*/
struct pair {
    int items[2];
};

kernel void k(global int *out, local struct pair *pairs, int i) {
    pairs[0].items[0] = 1;
    pairs[1] = pairs[0];
    //^ unwritten local memory: read of 4 bytes at offset 4 of local argument 'pairs' *
    struct pair copy = pairs[i];
    out[0] = copy.items[i];
}
