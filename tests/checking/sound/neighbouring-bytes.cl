/*!
[test]
global_size: 8
local_size: 4
arg_out: 0 buffer char[8] 0 1 2 3 4 5 6 7
!*/
kernel void k(global char *out) {
    out[get_global_id(0)] = get_global_id(0);
}
