/*!
[test]
global_size: 1
arg_out: 0 buffer int[4] 1 2 3 4
arg_in: 1 int 0
!*/
struct small {
    char tag;
    int value, unused;
};

struct large {
    char tag;
    long values[200];
};

union either {
    char tag;
    int value;
};

kernel void k(global int *out, int i) {
    local struct small smalls[2];
    local struct large larges[2];
    local union either eithers[2];
    smalls[i].tag = 1;
    smalls[i].value = 2;
    larges[i].tag = 3;
    eithers[i].tag = 4;
    smalls[1] = smalls[0];
    larges[1] = larges[0];
    eithers[1] = eithers[0];
    struct small small = smalls[i + 1];
    struct large large = larges[i + 1];
    union either either = eithers[i + 1];
    vstore4((int4)(small.tag, small.value, large.tag, either.tag), 0, out);
}
