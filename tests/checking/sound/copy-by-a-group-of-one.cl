/*!
[test]
global_size: 3
local_size: 1
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
/* A lone work-item needs no barrier before a copy. */
kernel void k(global int *data) {
    local int total[1];
    total[0] = 5;
    event_t done = async_work_group_copy(data + get_group_id(0), total, 1, 0);
    wait_group_events(1, &done);
}
