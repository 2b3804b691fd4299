/*!
[test]
global_size: 2
local_size: 2
arg_in: 0 buffer int[2] 0 0
arg_out: 0 buffer int[2] any
!*/
kernel void k(global int *data) {
    if (get_global_id(0) == 0)
        data[0] = -1;
    else
        ((global char *)data)[3] = 1;
        //^ data race: write of 1 byte at offset 3 *
}
