/* Each work-group leaves the largest of its share of the values in `results`.
 * The local size must be a power of two. */
kernel void maximum(global const long *values, uint count, global long *results,
                    local long *tree) {
    uint place = get_local_id(0), width = get_local_size(0);
    uint share = (count + get_num_groups(0) - 1) / get_num_groups(0);
    uint begin = get_group_id(0) * share, end = min(begin + share, count);

    long largest = LONG_MIN;
    for (uint row = begin; row < end; row += width)
        if (row + place < end)
            largest = max(largest, values[row + place]);
    tree[place] = largest;

    for (uint half_width = width / 2; half_width > 0; half_width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place < half_width)
            tree[place] = max(tree[place], tree[place + half_width]);
    }
    if (place == 0)
        results[get_group_id(0)] = tree[0];
}
