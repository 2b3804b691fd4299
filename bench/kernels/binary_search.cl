// Lookups that branch on data at every step.
// global: 262144
// args: u32[65536] u32[262144] i32[262144]=0 i32:65536
kernel void run(global const uint *keys, global const uint *wanted, global int *found, int n) {
    uint key = wanted[get_global_id(0)];
    int low = 0, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    found[get_global_id(0)] = low;
}
