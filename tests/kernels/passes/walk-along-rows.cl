/*!
# Each work-item walks its own row, so four iterations load as one record.
[test]
global_size: 64
local_size: 64
arg_in: 0 buffer int[576] repeat 1 2 3
arg_out: 1 buffer int[64] repeat 18
arg_in: 2 int 9
expect_report: global load, as records: 4
!*/
kernel void k(global const int *in, global int *out, int length) {
    int row = get_global_id(0), sum = 0;
    for (int i = 0; i < length; i++)
        sum += in[row * length + i];
    out[row] = sum;
}
