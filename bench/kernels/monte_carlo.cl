// Random numbers, a branch, and one atomic sum of the hits.
// global: 262144
// args: u32[1]=0 i32:32
uint next(uint *state) {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    return *state ^= *state << 5;
}

kernel void run(global uint *total, int samples) {
    uint state = get_global_id(0) * 2654435761u + 1, hits = 0;
    for (int i = 0; i < samples; i++) {
        float x = (next(&state) >> 22) / 1024.0f, y = (next(&state) >> 22) / 1024.0f;
        if (x * x + y * y < 1)
            hits++;
    }
    atomic_add(total, hits);
}
