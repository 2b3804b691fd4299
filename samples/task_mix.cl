/* Three unrelated tasks that only compute. Each is a long chain of the same multiply-add, so a
 * work-group of any of them is the same amount of work. */

void iterate(global float *results, int steps, float factor) {
    float value = get_global_id(0) % 251;
    for (int i = 0; i < steps; i++)
        value = fma(value, factor, 1.0f);
    results[get_global_id(0)] = value;
}

kernel void filter(global float *results, int steps) {
    iterate(results, steps, 0.9999f);
}

kernel void track(global float *results, int steps) {
    iterate(results, steps, -0.9998f);
}

kernel void encode(global float *results, int steps) {
    iterate(results, steps, 0.9997f);
}
