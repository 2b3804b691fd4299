/*!
[test]
name: 2 of float
kernel_name: float_2
global_size: 27
local_size: 27
arg_in: 0 buffer float[54] repeat 0
arg_out: 0 buffer float[54] \
  1 3 1 4 9 5 6 2 3 5 3 5 4 1 5 1 2 9 5 6 5 3 1 3 1 4 9 5 6 2 3 5 0 0 4 1 5 1 0 0 5 6 5 3 0 0 1 \
  4 9 5 0 0 3 5
arg_in: 1 buffer float[54] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: 3 of float
kernel_name: float_3
global_size: 27
local_size: 27
arg_in: 0 buffer float[81] repeat 0
arg_out: 0 buffer float[81] \
  4 3 4 9 1 9 5 2 5 3 3 3 1 1 1 2 5 2 3 6 3 1 5 1 5 4 5 6 9 6 5 5 5 4 3 4 9 1 9 5 2 5 3 3 3 1 1 \
  1 0 0 0 3 6 3 1 5 1 0 0 0 6 9 6 5 5 5 0 0 0 9 1 9 5 2 5 0 0 0 1 1 1
arg_in: 1 buffer float[81] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: 4 of float
kernel_name: float_4
global_size: 27
local_size: 27
arg_in: 0 buffer float[108] repeat 0
arg_out: 0 buffer float[108] \
  1 3 4 1 6 5 2 6 3 5 5 3 5 1 1 5 5 9 6 5 1 3 3 1 9 4 5 9 3 2 5 3 4 5 1 4 2 1 9 2 5 6 3 5 1 3 4 \
  1 6 5 2 6 3 5 5 3 5 1 1 5 5 9 6 5 0 0 0 0 9 4 5 9 3 2 5 3 0 0 0 0 2 1 9 2 5 6 3 5 0 0 0 0 6 5 \
  2 6 3 5 5 3 0 0 0 0 5 9 6 5
arg_in: 1 buffer float[108] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: 2 of double
kernel_name: double_2
global_size: 27
local_size: 27
arg_in: 0 buffer double[54] repeat 0
arg_out: 0 buffer double[54] \
  1 3 1 4 9 5 6 2 3 5 3 5 4 1 5 1 2 9 5 6 5 3 1 3 1 4 9 5 6 2 3 5 0 0 4 1 5 1 0 0 5 6 5 3 0 0 1 \
  4 9 5 0 0 3 5
arg_in: 1 buffer double[54] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: 3 of uchar
kernel_name: uchar_3
global_size: 27
local_size: 27
arg_in: 0 buffer uchar[81] repeat 0
arg_out: 0 buffer uchar[81] \
  4 3 4 9 1 9 5 2 5 3 3 3 1 1 1 2 5 2 3 6 3 1 5 1 5 4 5 6 9 6 5 5 5 4 3 4 9 1 9 5 2 5 3 3 3 1 1 \
  1 0 0 0 3 6 3 1 5 1 0 0 0 6 9 6 5 5 5 0 0 0 9 1 9 5 2 5 0 0 0 1 1 1
arg_in: 1 buffer uchar[81] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: 4 of uchar
kernel_name: uchar_4
global_size: 27
local_size: 27
arg_in: 0 buffer uchar[108] repeat 0
arg_out: 0 buffer uchar[108] \
  1 3 4 1 6 5 2 6 3 5 5 3 5 1 1 5 5 9 6 5 1 3 3 1 9 4 5 9 3 2 5 3 4 5 1 4 2 1 9 2 5 6 3 5 1 3 4 \
  1 6 5 2 6 3 5 5 3 5 1 1 5 5 9 6 5 0 0 0 0 9 4 5 9 3 2 5 3 0 0 0 0 2 1 9 2 5 6 3 5 0 0 0 0 6 5 \
  2 6 3 5 5 3 0 0 0 0 5 9 6 5
arg_in: 1 buffer uchar[108] repeat 3 1 4 1 5 9 2 6 5 3 5
!*/

/* Neighbouring fields are loaded and stored together. Each kernel moves fields within a record, and
 * must leave alone the records of inactive lanes. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define MOVE_FIELDS(type, n)                                                                       \
    kernel void type##_##n(global type *out, global const type *in)                                \
    {                                                                                              \
        int id = get_global_id(0);                                                                 \
        if (id < 16 || id % 3 != 1) {                                                              \
            type##n record = vload##n(id, in), turned = record;                                    \
            turned.s0 = ((private type *)&record)[n - 1];                                          \
            turned.s1 = record.s0;                                                                 \
            vstore##n(turned, id, out);                                                            \
        }                                                                                          \
    }

MOVE_FIELDS(float, 2)
MOVE_FIELDS(float, 3)
MOVE_FIELDS(float, 4)
MOVE_FIELDS(double, 2)
MOVE_FIELDS(uchar, 3)
MOVE_FIELDS(uchar, 4)
