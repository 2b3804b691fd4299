/* A sweep with regular accesses: one image goes through many filters. Neighbouring work-items
 * already read neighbouring pixels, so interleaving the results has little to offer. */
#include "samples/sweeps/swept.h"

#include <stdlib.h>

extern const char convolution_source[];

static size_t side = 256, tap_count = 5, filter_count = 64;

static const struct sample_option options[] = {
    {"--size", "pixels along a side of the image", &side, 1, 8192},
    {"--taps", "weights along a side of a filter", &tap_count, 1, 15},
    {"--sets", "filters", &filter_count, 1, 1 << 16},
    SWEPT_OPTIONS,
    {0},
};

/* Small whole numbers, so that sums are exact. */
static float *random_numbers(size_t count, int lowest, int range) {
    float *numbers = sample_array(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (float)(lowest + (int)(random_fraction() * range));
    return numbers;
}

static void convolve_in_c(const float *image, const float *weights, float *filtered) {
    size_t pitch = side + tap_count - 1;
    for (size_t y = 0; y < side; y++)
        for (size_t tap = 0; tap < tap_count * tap_count; tap++)
            for (size_t x = 0; x < side; x++)
                filtered[y * side + x] +=
                    image[(y + tap / tap_count) * pitch + x + tap % tap_count] * weights[tap];
}

static cl_mem sweep_filters(struct swept_job *job) {
    sweep_once(job);
    return job->swept[1].buffer;
}

int main(int argc, char **argv) {
    struct sample sample =
        sample_open(argc, argv, "Sweeps many filters over one image.", options, convolution_source);
    size_t pitch = side + tap_count - 1, pixels = side * side, weight_count = tap_count * tap_count;
    float *image = random_numbers(pitch * pitch, 0, 256);
    float *weights = random_numbers(filter_count * weight_count, -8, 17);
    float *expected = sample_array(filter_count * pixels, sizeof *expected);
    for (size_t filter = 0; filter < filter_count; filter++)
        convolve_in_c(image, weights + filter * weight_count, expected + filter * pixels);

    size_t filter_size = weight_count * sizeof(float), result_size = pixels * sizeof(float);
    cl_mem image_buffer = sample_buffer(&sample, pitch * pitch * sizeof *image, image);
    cl_sweep_arg_manycl swept[] = {
        {1, filter_size, .buffer = sample_buffer(&sample, filter_count * filter_size, weights)},
        {3, result_size, .buffer = sample_buffer(&sample, filter_count * result_size, NULL)},
    };
    struct swept_job job = {.kernel = sample_kernel(&sample, "convolve"),
                            .dimensions = 2,
                            .global_size = {side, side},
                            .set_count = (cl_uint)filter_count,
                            .swept_count = 2,
                            .swept = swept,
                            .run = sweep_filters,
                            .expected = expected};
    cl_int taps = (cl_int)tap_count;
    SET_ARGUMENT(job.kernel, 0, image_buffer);
    SET_ARGUMENT(job.kernel, 2, taps);
    size_t mismatches = compare_sweeps(&sample, &job);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
