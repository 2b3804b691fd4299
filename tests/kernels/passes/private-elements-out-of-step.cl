/*!
[config]
global_size: 16
local_size: 16

[test]
kernel_name: packed_header
arg_out: 0 buffer uint[16] repeat 0x05040302 0x09080706
arg_in: 1 buffer uint[4] 0x03020100 0x07060504 0x0b0a0908 0x0f0e0d0c

[test]
kernel_name: moving_window
arg_out: 0 buffer uint[16] repeat 0x03020100 0x04030201 0x05040302 0x06050403
arg_in: 1 buffer uint[4] 0x03020100 0x07060504 0x0b0a0908 0x0f0e0d0c
!*/

/* Every access is of four bytes, but they do not all start at a multiple of four. */
typedef union {
    uint words[4];
    struct __attribute__((packed)) { ushort kind; uint field[3]; } header;
} message;

kernel void packed_header(global uint *out, global const uint *in)
{
    message m;
    for (int i = 0; i < 4; i++)
        m.words[i] = in[i];
    out[get_global_id(0)] = m.header.field[get_global_id(0) & 1];
}

typedef struct __attribute__((packed)) { uint value; } unaligned;

kernel void moving_window(global uint *out, global const uint *in)
{
    uint words[4];
    for (int i = 0; i < 4; i++)
        words[i] = in[i];
    uchar *at = (uchar *)words;
    for (int i = 0; i < (get_global_id(0) & 3); i++)
        at++;
    out[get_global_id(0)] = ((unaligned *)at)->value;
}
