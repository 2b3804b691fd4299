/*!
[test]
name: int
kernel_name: ints
global_size: 16
local_size: 16
arg_in: 0 buffer int[16] repeat 0
arg_out: 0 buffer int[16] repeat 12
arg_in: 1 buffer int[16] \
  -2147483647 -2147483648 2147483647 2147483646 1 2 6 7 640 641 2147483646 2147483645 1073741824 \
  -1 -7 -8
arg_in: 2 buffer int[12] 1 2 3 7 10 16 641 65537 2147483647 -3 -8 2147483647

[test]
name: uint
kernel_name: uints
global_size: 16
local_size: 16
arg_in: 0 buffer int[16] repeat 0
arg_out: 0 buffer int[16] repeat 12
arg_in: 1 buffer uint[16] \
  5 0 4294967295 4294967294 1 2 6 7 640 641 4294967292 4294967291 2147483648 8 9 10
arg_in: 2 buffer uint[12] 1 2 3 7 10 16 641 65537 2147483647 4294967293 4294967288 4294967295

[test]
name: long
kernel_name: longs
global_size: 16
local_size: 16
arg_in: 0 buffer int[16] repeat 0
arg_out: 0 buffer int[16] repeat 12
arg_in: 1 buffer long[16] \
  -9223372036854775807 -9223372036854775808 9223372036854775807 9223372036854775806 1 2 6 7 640 \
  641 9223372036854775807 9223372036854775806 4611686018427387904 -1 -7 -8
arg_in: 2 buffer long[12] 1 2 3 7 10 16 641 65537 2147483647 -3 -8 9223372036854775807

[test]
name: ulong
kernel_name: ulongs
global_size: 16
local_size: 16
arg_in: 0 buffer int[16] repeat 0
arg_out: 0 buffer int[16] repeat 12
arg_in: 1 buffer ulong[16] \
  5 0 18446744073709551615 18446744073709551614 1 2 6 7 640 641 18446744073709551614 \
  18446744073709551613 9223372036854775808 8 9 10
arg_in: 2 buffer ulong[12] \
  1 2 3 7 10 16 641 65537 2147483647 18446744073709551613 18446744073709551608 \
  18446744073709551615
!*/

/* Division by a constant becomes multiplying and shifting. Each kernel counts the divisors for
 * which that agrees with dividing by the same value from memory. */
#define AGREES(i, d) (x / (d) == x / divisors[i] && x % (d) == x % divisors[i])

#define COMPARE(type, largest)                                                                     \
    kernel void type##s(global int *out, global const type *in, global const type *divisors)       \
    {                                                                                              \
        type x = in[get_global_id(0)];                                                             \
        out[get_global_id(0)] = AGREES(0, 1) + AGREES(1, 2) + AGREES(2, 3) + AGREES(3, 7) +        \
                                AGREES(4, 10) + AGREES(5, 16) + AGREES(6, 641) +                   \
                                AGREES(7, 65537) + AGREES(8, INT_MAX) + AGREES(9, (type)-3) +      \
                                AGREES(10, (type)-8) + AGREES(11, largest);                        \
    }

COMPARE(int, INT_MAX)
COMPARE(uint, UINT_MAX)
COMPARE(long, LONG_MAX)
COMPARE(ulong, ULONG_MAX)
