/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] any
!*/
kernel void k(global int *last) {
    *last = get_global_id(0);
    //^ data race: write * by work-item 1 *; it races with the write * by work-item 0 *
}
