/* Filters an image with a square of weights. The image has a border, so every tap is inside it. */
kernel void convolve(global const float *image, global const float *weights, int taps,
                     global float *filtered) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    int pitch = width + taps - 1;
    float sum = 0;
    for (int down = 0; down < taps; down++)
        for (int across = 0; across < taps; across++)
            sum += image[(y + down) * pitch + x + across] * weights[down * taps + across];
    filtered[y * width + x] = sum;
}
