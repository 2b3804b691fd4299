/* `table` has a function's values at 0, 1, ... `intervals`. Each position is from 0 to 1. */
kernel void interpolate(global float *values, global const float *positions,
                        global const float *table, int intervals) {
    size_t i = get_global_id(0);
    float place = positions[i] * intervals;
    int interval = min((int)place, intervals - 1);
    values[i] = mix(table[interval], table[interval + 1], place - interval);
}
