/*!
[test]
name: a row ends at its bound
kernel_name: corner
dimensions: 2
global_size: 96 3 0
global_offset: 1 0 0
arg_in: 0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] 0 1 1 0 0 1 1 0
arg_in: 1 int 3
expect_ir: column ... less ... break ... less ... break ... store

[test]
name: a lower bound ends nothing
kernel_name: beyond
dimensions: 1
global_size: 96
global_offset: 0 0 0
arg_in: 0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] 0 1 1 1 0 0 0 0
arg_in: 1 int 88

[test]
name: nor does a bound with work after it
kernel_name: sequel
global_size: 96
arg_in: 0 buffer int[8] repeat 0
arg_out: 0 buffer int[8] 1 1 0 0 0 0 0 2
arg_in: 1 int 2
!*/
kernel void corner(global int *out, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= n || y >= n - 1)
        return;
    out[4 * y + x] = 1;
}

kernel void beyond(global int *out, int n) {
    int x = get_global_id(0);
    if (x > n && x <= n + 3)
        out[x - n] = 1;
}

kernel void sequel(global int *out, int n) {
    int x = get_global_id(0);
    if (x < n)
        out[x] = 1;
    if (x == 95)
        out[7] = 2;
}
