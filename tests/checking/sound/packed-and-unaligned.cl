/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] 1 2 3 4
arg_in: 1 buffer int[8] 0 1 2 3 4 5 6 7
!*/
struct __attribute__((packed)) record {
    char tag;
    int values[2];
    int2 pair;
};

kernel void k(global int4 *out, global int *data) {
    *out = vload4(0, data + 1);
    global struct record *record = (global struct record *)data;
    struct record copy = *record;
    record->values[copy.tag] = record->pair.y;
    record->pair = copy.pair.yx;
}
