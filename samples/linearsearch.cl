/* One task: looks for the key from `begin` up to `end`, and lowers `first_match` if it is there. */
kernel void search(global const int *values, int key, uint begin, uint end,
                   volatile global uint *first_match) {
    for (uint i = begin; i < end; i++) {
        if (values[i] == key) {
            atomic_min(first_match, i);
            return;
        }
    }
}
