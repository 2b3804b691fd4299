/*!
[test]
global_size: 4
local_size: 4
arg_in: 0 buffer int[64] repeat 1 2 3
arg_out: 0 buffer int[64] any
!*/
kernel void k(global int *data) {
    local int a[4], b[4], c[4];
    event_t done = async_work_group_copy(a, data, 4, 0);
    //^ async copy never awaited: *
    done = async_work_group_copy(b, data, 4, 0);
    async_work_group_copy(c, data, 4, done);
    wait_group_events(1, &done);
    data[4 + get_local_id(0)] = b[0] + c[0];
}
