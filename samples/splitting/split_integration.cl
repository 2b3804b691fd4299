float height_at(float x) {
    return 4 / (1 + x * x);
}

/* The area from 0 to 1 is cut into a strip for each work-item, and each strip into `steps`
 * trapezoids. Each work-group adds up its strips. */
kernel void integrate(global float *areas, local float *strips, int steps) {
    float width = 1.0f / get_global_size(0) / steps;
    float start = (float)get_global_id(0) / get_global_size(0);
    float sum = (height_at(start) + height_at(start + steps * width)) / 2;
    for (int step = 1; step < steps; step++)
        sum += height_at(start + step * width);

    size_t own = get_local_id(0);
    strips[own] = sum * width;
    for (size_t half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < half_size)
            strips[own] += strips[own + half_size];
    }
    if (own == 0)
        areas[get_group_id(0)] = strips[0];
}
