/*!
[test]
name: 0 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 0 0 0 0 0 0 0 0 0 0 0
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 0

[test]
name: 1 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 3 3 6 9 1 1 5 5 2 5 4
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 1

[test]
name: 2 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 10 14 23 29 8 7 18 18 12 24 13
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 2

[test]
name: 3 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 34 45 72 93 33 22 55 59 41 74 44
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 3

[test]
name: 4 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 103 136 221 284 101 71 169 180 126 228 141
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 4

[test]
name: 5 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 314 412 666 855 309 222 508 541 383 689 425
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 5

[test]
name: 6 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 951 1237 1999 2570 932 668 1529 1627 1152 2070 1281
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 6

[test]
name: 7 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 2855 3716 6001 7713 2799 2010 4596 4882 3457 6215 3848
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 7

[test]
name: 8 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 8571 11157 18004 23140 8402 6035 13790 14651 10375 18648 11547
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 8

[test]
name: 9 turns
kernel_name: uniform
global_size: 11
local_size: 11
arg_in: 0 buffer uint[11] repeat 0
arg_out: 0 buffer uint[11] 25718 33473 54017 69424 25209 18108 41376 43962 31126 55945 34646
arg_in: 1 buffer uint[99] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 int 9

[test]
name: each lane has its own bounds, some of them crossed
kernel_name: varying
global_size: 20
local_size: 20
arg_in: 0 buffer uint[20] repeat 0
arg_out: 0 buffer uint[20] \
  0 0 0 93 74 33 1529 1237 1627 55945 0 0 14 18 23 309 425 222 14651 18004
arg_in: 1 buffer uint[180] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: bytes and longs
kernel_name: mixed
global_size: 10
local_size: 10
arg_in: 0 buffer long[10] repeat 0
arg_out: 0 buffer long[10] 0 9 61 121 111 124 77 86 125 215
arg_in: 1 buffer uchar[90] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_in: 2 buffer long[90] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: each turn reads what the one before wrote
kernel_name: running
global_size: 10
local_size: 10
arg_in: 0 buffer int[90] repeat 3 1 4 1 5 9 2 6 5 3 5
arg_out: 0 buffer int[90] \
  3 1 4 1 5 9 2 6 5 3 5 3 1 4 1 5 9 2 6 11 3 5 3 1 4 1 5 9 11 17 5 3 5 3 1 4 1 6 15 17 6 5 3 5 3 \
  1 5 6 11 20 2 6 5 3 5 8 9 13 14 19 9 2 6 5 8 13 16 17 21 22 5 9 2 8 13 16 21 24 25 29 1 5 14 \
  16 22 27 30 35 38 39
!*/

/* Each work-item walks its own row. Several turns are taken at once, and then the rest. */
kernel void uniform(global uint *out, global const uint *in, int turns)
{
    int id = get_global_id(0);
    uint hash = 0;
    for (int i = 0; i < turns; i++)
        hash = hash * 3 + in[id * 9 + i];
    out[id] = hash;
}

kernel void varying(global uint *out, global const uint *in)
{
    uint id = get_global_id(0), hash = 0;
    for (uint at = id * 9 + id % 3, end = id * 9 + id % 10; at < end; at++)
        hash = hash * 3 + in[at];
    out[id] = hash;
}

kernel void mixed(global long *out, global const uchar *bytes, global const long *longs)
{
    int id = get_global_id(0);
    long sum = 0;
    for (int i = 0; i < id; i++)
        sum += bytes[id * 9 + i] * longs[id * 9 + i];
    out[id] = sum;
}

kernel void running(global int *rows)
{
    int id = get_global_id(0);
    for (int i = 1; i < id; i++)
        rows[id * 9 + i] += rows[id * 9 + i - 1];
}
