// One compare-and-exchange step of a sorting network in global memory.
// global: 1048576
// args: u32[2097152] u32[2097152]=0 i32:64 i32:1024
kernel void run(global const uint *in, global uint *out, int gap, int size) {
    uint id = get_global_id(0), left = id % gap + id / gap * 2 * gap;
    uint a = in[left], b = in[left + gap];
    bool rising = (left & size) == 0;
    out[left] = rising ? min(a, b) : max(a, b);
    out[left + gap] = rising ? max(a, b) : min(a, b);
}
