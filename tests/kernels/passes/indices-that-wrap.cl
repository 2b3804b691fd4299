/*!
[test]
name: neighbours behind a guard
global_size: 20
local_size: 20
arg_in: 0 buffer int[20] repeat 0
arg_out: 0 buffer int[20] \
  123 103 86 1072 2065 5059 10062 17064 26077 37087 50110 65128 82159 101182 122220 247 291 322 \
  372 407
arg_in: 1 buffer int[20] 1 2 5 10 17 26 37 50 65 82 101 122 145 170 197 226 257 290 325 362
arg_in: 2 uint 12
arg_in: 3 uint 4294967290
!*/

/* In the lanes that a guard leaves out, these unsigned indices wrap to about 2^32. The last one
 * wraps in active lanes too, and comes back. */
kernel void k(global int *out, global const int *in, uint count, uint almost_zero)
{
    uint id = get_global_id(0), shifted = id - 3;
    int sum = 0;
    if (id > 0)
        sum += in[id - 1];
    if (shifted < count)
        sum += 1000 * in[shifted];
    if (id < count)
        sum += in[count - 1 - id];
    out[id] = sum + in[(id + almost_zero + 6) / 2];
}
