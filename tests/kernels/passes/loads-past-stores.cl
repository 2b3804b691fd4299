/*!
[config]
global_size: 4

[test]
name: a store to one buffer does not hide a load from another
kernel_name: two_buffers
arg_out: 0 buffer int[8] 1 2 3 4 1 2 3 4
arg_in: 1 buffer int[4] 1 2 3 4
expect_ir: 1 times load global size=4

[test]
name: but one through a pointer that may lead to either does
kernel_name: either_buffer
arg_in: 0 buffer int[4] repeat 0
arg_out: 0 buffer int[4] 2 10 6 12
arg_in: 1 buffer int[4] 1 2 3 4
!*/

kernel void two_buffers(global int *out, global const int *in)
{
    size_t id = get_global_id(0);
    out[id] = in[id];
    out[id + 4] = in[id];
}

kernel void either_buffer(global int *out, global int *in)
{
    size_t id = get_global_id(0);
    int before = in[id];
    (id & 1 ? in : out)[id] = 8;
    out[id] = before + in[id];
}
