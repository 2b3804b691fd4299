/*!
[test]
global_size: 2
local_size: 2
arg_in: 0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] 1 5 2 6 0 3 4 7
!*/
/* Work-items may share a vector, if each keeps to its own components. */
kernel void k(global int8 *out) {
    if (get_local_id(0) == 0) {
        out->s02 = (int2)(1, 2);
        out->s56 = out->s02 + 2;
    } else {
        out->s137 = (int3)(5, 6, 7) + out->s444;
    }
}
