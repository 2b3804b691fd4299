/*!
[test]
global_size: 20
arg_in: 0 buffer uint[20] repeat 8388608
arg_out: 0 buffer uint[20] repeat 4194304
!*/

/* Half of the smallest normal float is denormal. */
kernel void k(global float *values)
{
    values[get_global_id(0)] *= 0.5f;
}
