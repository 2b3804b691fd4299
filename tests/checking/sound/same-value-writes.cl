/*!
[test]
global_size: 64
local_size: 4
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 1
!*/
kernel void k(global int *found) {
    *found = 1;
}
