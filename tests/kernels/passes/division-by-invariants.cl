/*!
[test]
name: the one division is of the multiplier, outside the loops
kernel_name: rows
global_size: 8
arg_in: 0 int 3
arg_out: 1 buffer int[8] 0 1 2 100 101 102 200 201
expect_ir: 1 times = divide
expect_ir: i32 = divide_unsigned -1 ... loop ... i32* = multiply_high_unsigned

[test]
name: int
kernel_name: ints
global_size: 16
arg_out: 0 buffer int[16] repeat 16
arg_in: 1 buffer int[16] \
  -2147483647 -2147483648 2147483647 2147483646 0 1 2 6 7 640 641 65537 1073741824 -2 -7 -8

[test]
name: uint
kernel_name: uints
global_size: 16
arg_out: 0 buffer int[16] repeat 16
arg_in: 1 buffer uint[16] \
  0 1 2 3 7 640 641 65535 65537 2147483647 2147483648 2147483649 1431655765 2863311530 4294967294 \
  4294967295
!*/

kernel void rows(int width, global int *out)
{
    out[get_global_id(0)] = get_global_id(0) / width * 100 + get_global_id(0) % width;
}

/* Counts the divisors, each the same in all lanes, for which 32 bits agree with 64. */
#define COMPARE(type)                                                                              \
    kernel void type##s(global int *out, global const type *in)                                    \
    {                                                                                              \
        type x = in[get_global_id(0)];                                                             \
        int count = 0;                                                                             \
        for (int i = 0; i < get_global_size(0); i++) {                                             \
            long wide = in[i], negated = -(long)x;                                                 \
            count += wide == 0 || (x / in[i] == -(negated / wide) &&                               \
                                   x % in[i] == -(negated % wide));                                \
        }                                                                                          \
        out[get_global_id(0)] = count;                                                             \
    }

COMPARE(int)
COMPARE(uint)
