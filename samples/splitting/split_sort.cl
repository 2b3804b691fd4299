/* Rank sort: a key's place is the number of keys that come before it. Equal keys keep their order. */
kernel void sort(global int *sorted, global const int *keys, int count) {
    int own = get_global_id(0), key = keys[own], place = 0;
    for (int other = 0; other < count; other++)
        place += other < own ? keys[other] <= key : keys[other] < key;
    sorted[place] = key;
}
