/* Whole numbers throughout, so that the host can check every result exactly. */
enum { WIDTH = 160, HEIGHT = 120, FILTERS = 8, TAPS = 5, STATES = 64 };

int pixel_at(global const uchar *picture, int x, int y) {
    return picture[clamp(y, 0, HEIGHT - 1) * WIDTH + clamp(x, 0, WIDTH - 1)];
}

kernel void smooth(global const uchar *frame, global uchar *grey) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            sum += pixel_at(frame, x + i, y + j);
    grey[y * WIDTH + x] = sum / 9;
}

/* One layer of a convolutional network: the filter that responds most to each place. */
kernel void classify(global const uchar *grey, constant char *weights, global uchar *classes) {
    int x = get_global_id(0), y = get_global_id(1), best = 0, strongest = INT_MIN;
    for (int filter = 0; filter < FILTERS; filter++) {
        int sum = 0;
        for (int j = 0; j < TAPS; j++)
            for (int i = 0; i < TAPS; i++)
                sum += pixel_at(grey, x + i - TAPS / 2, y + j - TAPS / 2) *
                       weights[(filter * TAPS + j) * TAPS + i];
        best = sum > strongest ? filter : best;
        strongest = max(sum, strongest);
    }
    classes[y * WIDTH + x] = best;
}

/* One step of a linear controller. The states of even and odd ticks lie one after the other. */
kernel void control(global int *states, constant char *gains, int tick, int reading) {
    int row = get_global_id(0), sum = 0;
    for (int k = 0; k < STATES; k++)
        sum += gains[row * STATES + k] * states[tick % 2 * STATES + k];
    states[(tick + 1) % 2 * STATES + row] = sum / 8192 + reading;
}
