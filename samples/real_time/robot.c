/* A camera pipeline at 50 frames a second, beside a control loop at 1 kHz. The loop holds PEs, so
 * that none of the pipeline's long work-groups is ever in its way. docs/tutorial.md sizes a chip
 * for it. */
#include "samples/support/sample.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern const char robot_source[];

/* As in the kernels. */
enum { WIDTH = 160, HEIGHT = 120, FILTERS = 8, TAPS = 5, STATES = 64 };
enum { PIXELS = WIDTH * HEIGHT, TICKS_PER_FRAME = 20, CONTROL_GROUPS = 2 };

static size_t frame_count = 10;

static const struct sample_option options[] = {
    {"--size", "frames, of 20 ms each", &frame_count, 1, 10000},
    {0},
};

struct camera {
    cl_command_queue queue;
    cl_kernel smooth, classify;
    cl_mem frame, classes;
    cl_uchar *frames, *results; /* one after the other */
    cl_char *weights;
};

struct loop {
    cl_command_queue queue;
    cl_kernel control;
    cl_mem states;
    cl_char *gains;
};

static void *random_bytes(size_t count) {
    cl_uchar *bytes = sample_array(count, 1);
    for (size_t i = 0; i < count; i++)
        bytes[i] = (cl_uchar)(random_fraction() * 256);
    return bytes;
}

static cl_int reading_at(size_t tick) {
    return (cl_int)(tick * 37 % 2001) - 1000;
}

/* The pipeline */

static struct camera open_camera(const struct sample *sample) {
    size_t weight_count = (size_t)FILTERS * TAPS * TAPS;
    struct camera camera = {.queue = sample_queue(sample, 0),
                            .smooth = sample_kernel(sample, "smooth"),
                            .classify = sample_kernel(sample, "classify"),
                            .frame = sample_buffer(sample, PIXELS, NULL),
                            .classes = sample_buffer(sample, PIXELS, NULL),
                            .frames = random_bytes(frame_count * PIXELS),
                            .results = sample_array(frame_count, PIXELS),
                            .weights = random_bytes(weight_count)};
    cl_mem grey = sample_buffer(sample, PIXELS, NULL);
    cl_mem weights = sample_buffer(sample, weight_count, camera.weights);
    SET_ARGUMENT(camera.smooth, 0, camera.frame);
    SET_ARGUMENT(camera.smooth, 1, grey);
    SET_ARGUMENT(camera.classify, 0, grey);
    SET_ARGUMENT(camera.classify, 1, weights);
    SET_ARGUMENT(camera.classify, 2, camera.classes);
    return camera;
}

static void start_frame(const struct camera *camera, size_t frame) {
    static const size_t global[] = {WIDTH, HEIGHT}, local[] = {16, 8};
    cl_command_queue queue = camera->queue;
    MUST(clEnqueueWriteBuffer(queue, camera->frame, CL_FALSE, 0, PIXELS,
                              camera->frames + frame * PIXELS, 0, NULL, NULL));
    MUST(clEnqueueNDRangeKernel(queue, camera->smooth, 2, NULL, global, local, 0, NULL, NULL));
    MUST(clEnqueueNDRangeKernel(queue, camera->classify, 2, NULL, global, local, 0, NULL, NULL));
    MUST(clEnqueueReadBuffer(queue, camera->classes, CL_FALSE, 0, PIXELS,
                             camera->results + frame * PIXELS, 0, NULL, NULL));
    MUST(clFlush(queue));
}

static int clamp(int value, int limit) {
    return value < 0 ? 0 : value < limit ? value : limit - 1;
}

/* Over a square around a pixel. No weights means all 1. */
static int convolve(const cl_uchar *picture, int pixel, const cl_char *weights, int side) {
    int sum = 0;
    for (int tap = 0; tap < side * side; tap++) {
        int x = clamp(pixel % WIDTH + tap % side - side / 2, WIDTH);
        int y = clamp(pixel / WIDTH + tap / side - side / 2, HEIGHT);
        sum += picture[y * WIDTH + x] * (weights ? weights[tap] : 1);
    }
    return sum;
}

static size_t check_frame(const struct camera *camera, size_t frame) {
    static cl_uchar grey[PIXELS];
    for (int pixel = 0; pixel < PIXELS; pixel++)
        grey[pixel] = (cl_uchar)(convolve(camera->frames + frame * PIXELS, pixel, NULL, 3) / 9);
    size_t mismatches = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        int best = 0, strongest = INT_MIN;
        for (int filter = 0; filter < FILTERS; filter++) {
            int sum = convolve(grey, pixel, &camera->weights[(size_t)filter * TAPS * TAPS], TAPS);
            best = sum > strongest ? filter : best;
            strongest = sum > strongest ? sum : strongest;
        }
        mismatches += camera->results[frame * PIXELS + (size_t)pixel] != best;
    }
    return mismatches;
}

/* The control loop */

/* A call would override MANYCL_HOLD, which is how a plan is tried. One PE always stays shared. */
static void hold_pes(const struct sample *sample) {
    if (!sample->reserve_pes || getenv("MANYCL_HOLD"))
        return;
    cl_uint count = sample->pe_count > CONTROL_GROUPS ? CONTROL_GROUPS : sample->pe_count - 1;
    MUST(EXTENSION_CALL(clSetDevicePEHoldMANYCL)(sample->device, "control", count));
    printf("control holds %u of %u PEs\n", count, sample->pe_count);
}

static struct loop open_loop(const struct sample *sample) {
    size_t gain_count = (size_t)STATES * STATES;
    cl_int at_rest[2 * STATES] = {0};
    struct loop loop = {sample_queue(sample, 0), sample_kernel(sample, "control"),
                        sample_buffer(sample, sizeof at_rest, at_rest), random_bytes(gain_count)};
    cl_mem gains = sample_buffer(sample, gain_count, loop.gains);
    SET_ARGUMENT(loop.control, 0, loop.states);
    SET_ARGUMENT(loop.control, 1, gains);
    return loop;
}

static void start_tick(const struct loop *loop, size_t tick) {
    static const size_t global = STATES, local = STATES / CONTROL_GROUPS;
    cl_int number = (cl_int)tick, reading = reading_at(tick);
    SET_ARGUMENT(loop->control, 2, number);
    SET_ARGUMENT(loop->control, 3, reading);
    MUST(clEnqueueNDRangeKernel(loop->queue, loop->control, 1, NULL, &global, &local, 0, NULL,
                                NULL));
    MUST(clFlush(loop->queue));
}

static size_t check_loop(const struct loop *loop, size_t tick_count) {
    cl_int expected[2][STATES] = {{0}}, found[2][STATES];
    for (size_t tick = 0; tick < tick_count; tick++)
        for (size_t row = 0; row < STATES; row++) {
            int sum = 0;
            for (size_t k = 0; k < STATES; k++)
                sum += loop->gains[row * STATES + k] * expected[tick % 2][k];
            expected[(tick + 1) % 2][row] = sum / 8192 + reading_at(tick);
        }
    MUST(clEnqueueReadBuffer(loop->queue, loop->states, CL_TRUE, 0, sizeof found, found, 0, NULL,
                             NULL));
    return memcmp(expected, found, sizeof found) != 0;
}

/* Each tick has its own time, so that one late tick does not delay the rest. */
static void await_next_tick(struct timespec *time) {
    enum { MILLISECOND = 1000000, SECOND = 1000 * MILLISECOND };
    time->tv_sec += (time->tv_nsec + MILLISECOND) / SECOND;
    time->tv_nsec = (time->tv_nsec + MILLISECOND) % SECOND;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, time, NULL);
}

int main(int argc, char **argv) {
    struct sample sample =
        sample_open(argc, argv, "Runs a camera pipeline beside a control loop that holds PEs.",
                    options, robot_source);
    hold_pes(&sample);
    struct camera camera = open_camera(&sample);
    struct loop loop = open_loop(&sample);
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    for (size_t tick = 0; tick < frame_count * TICKS_PER_FRAME; tick++) {
        start_tick(&loop, tick);
        if (tick % TICKS_PER_FRAME == 0)
            start_frame(&camera, tick / TICKS_PER_FRAME);
        await_next_tick(&time);
    }
    MUST(clFinish(camera.queue));
    size_t mismatches = check_loop(&loop, frame_count * TICKS_PER_FRAME);
    for (size_t frame = 0; frame < frame_count; frame++)
        mismatches += check_frame(&camera, frame);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
