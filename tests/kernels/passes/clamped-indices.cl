/*!
# A clamped index loads contiguously in the chunks that it leaves alone, and is gathered in others.
[config]
global_size: 1024
[test]
kernel_name: edges
arg_in: 0 buffer int[1024] random 1
arg_out: 1 buffer int[1024] any
arg_in: 2 int 1000
expect_report: global load, contiguous
expect_report: global load, gathered
[test]
kernel_name: records
arg_in: 0 buffer int[4096] random 2
arg_out: 1 buffer int[1024] any
arg_in: 2 int 700
expect_ir: 8 times field=
[test]
name: the index wraps within a chunk
kernel_name: wraps
arg_in: 0 buffer int[4] 5 6 7 8
arg_out: 1 buffer int[1024] any
arg_in: 2 int 2147483640
!*/
kernel void edges(global const int *in, global int *out, int n) {
    int i = get_global_id(0);
    out[i] = in[clamp(i - 2, 0, n - 1)] ^ in[min(i + 30, n)] ^ in[max(n - 2 * i, 3)];
}

kernel void records(global const int4 *in, global int *out, int n) {
    int i = get_global_id(0);
    int4 v = in[min(i, n)];
    out[i] = v.x ^ v.y ^ v.z ^ v.w;
}

kernel void wraps(global const int *in, global int *out, int n) {
    uint i = get_global_id(0);
    out[i] = in[clamp(as_int(i + n), 0, 3)];
}
