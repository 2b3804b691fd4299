// A scaled product of rectangular matrices, one element to a work-item.
// global: 640 384
// args: f32[153600] f32[256000] f32[245760]=0 i32:400 f32:0.5
kernel void run(global const float *a, global const float *b, global float *product, int depth,
                float scale) {
    int column = get_global_id(0), row = get_global_id(1), width = get_global_size(0);
    global const float *left = a + row * depth;
    float sum = 0;
    for (int k = 0; k < depth; k++)
        sum = mad(left[k], b[k * width + column], sum);
    product[row * width + column] = scale * sum;
}
