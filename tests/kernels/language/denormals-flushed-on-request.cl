/*!
[config]
build_options: -cl-denorms-are-zero

[test]
global_size: 20
arg_in: 0 buffer uint[20] repeat 8388608
arg_out: 0 buffer uint[20] repeat 0
!*/

/* Half of the smallest normal float is denormal, so under this option it is zero. */
kernel void k(global float *values)
{
    values[get_global_id(0)] *= 0.5f;
}
