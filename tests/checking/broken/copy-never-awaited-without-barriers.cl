/*!
[test]
global_size: 1
local_size: 1
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
__attribute__((noinline)) event_t fetch(local int *tile, global int *data) {
    return async_work_group_copy(tile, data, 4, 0);
    //^ async copy never awaited: *
}

kernel void k(global int *data) {
    local int tile[4];
    fetch(tile, data);
}
