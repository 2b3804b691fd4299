/*!
[test]
name: a branch assigns a variable, and then uses the value that it had
global_size: 16
local_size: 16
arg_in: 0 buffer int[32] repeat 2
arg_in: 1 int 1
arg_out: 2 buffer int[16] repeat 1042
!*/
kernel void k(global const int *in, int wanted, global int *out) {
    int id = get_global_id(0), now = in[id] * 3, before = 0;
    if (wanted) {
        int old = now;
        now = in[id + 16] * 5;
        before = old ^ 44;
    }
    out[id] = now * 100 + before;
}
