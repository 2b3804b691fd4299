/*!
[test]
global_size: 4
local_size: 4
arg_out: 0 buffer int[4] any
!*/
kernel void k(global int *out) {
    volatile local int count;
    if (get_local_id(0) == 0)
        count = 0;
    out[get_global_id(0)] = atomic_inc(&count);
    //^ data race: atomic update * by work-item 1 *; it races with the write * by work-item 0 *
}
