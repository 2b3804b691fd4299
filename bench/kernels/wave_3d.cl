// One step of the wave equation with a 13-point stencil, on a grid with a border two cells deep.
// global: 160 96 96
// args: f32[1640000] f32[1640000] f32[1640000]=0 i32:164 i32:16400
kernel void run(global const float *now, global const float *before, global float *next, int row,
                int plane) {
    const float weights[] = {-7.5f, 4.0f / 3, -1.0f / 12};
    int at = (get_global_id(2) + 2) * plane + (get_global_id(1) + 2) * row + get_global_id(0) + 2;
    float curvature = weights[0] * now[at];
    for (int d = 1; d <= 2; d++)
        curvature += weights[d] * (now[at - d] + now[at + d] + now[at - d * row] +
                                   now[at + d * row] + now[at - d * plane] + now[at + d * plane]);
    next[at] = 2 * now[at] - before[at] + 0.1f * curvature;
}
