/*!
[test]
name: a step of more than 4 GB ends the loop
kernel_name: records
global_size: 16
arg_out: 0 buffer uint[16] repeat 3
arg_in: 1 buffer uint[8] 2 0 2 0 0x40000001 1 1 1
arg_in: 2 uint 8

[test]
name: distances and stored pointers keep all their bits
kernel_name: distances
global_size: 16
arg_out: 0 buffer long[32] repeat 2147483648 1 3221225472 1
arg_in: 1 buffer uint[4] 0x40000000 2 3 0
!*/

/* Counts records, each of which starts with its length in words. */
kernel void records(global uint *out, global const uint *in, uint n)
{
    uint count = 0;
    for (global const uint *p = in; p < in + n; p += *p)
        count++;
    out[get_global_id(0)] = count;
}

kernel void distances(global long *out, global const uint *in)
{
    int id = get_global_id(0);
    global const uint *p = in;
    for (uint i = 0; i < in[1 + (id & 1)]; i++)
        p += in[0];
    global const uint *kept[2] = {in, in};
    kept[in[3]] = id & 1 ? p : in + in[0] * 2UL;
    out[2 * id] = p - in;
    out[2 * id + 1] = kept[0] == p && p > in + 4;
}
