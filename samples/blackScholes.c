/* Data parallelism: the Black-Scholes prices of many European options, one in each work-item. */
#include "samples/support/sample.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern const char blackScholes_source[];

static size_t size = 1 << 19;

static const struct sample_option options[] = {
    {"--size", "options to price", &size, 1, 1 << 28},
    {0},
};

enum column { SPOT, STRIKE, YEARS, CALL, PUT, COLUMN_COUNT };

static const float rate = 0.02F, volatility = 0.3F;

/* Prices reach 100, and the kernel works in single precision. */
static const double tolerance = 5e-4;

static double normal_distribution(double x) {
    return 0.5 * erfc(-x / sqrt(2));
}

static bool is_priced_right(float *const columns[], size_t i) {
    double spot = columns[SPOT][i], strike = columns[STRIKE][i], time = columns[YEARS][i];
    double spread = volatility * sqrt(time), discounted = strike * exp(-rate * time);
    double d1 = log(spot / discounted) / spread + spread / 2, d2 = d1 - spread;
    double call = spot * normal_distribution(d1) - discounted * normal_distribution(d2);
    double put = discounted * normal_distribution(-d2) - spot * normal_distribution(-d1);
    return fabs(columns[CALL][i] - call) < tolerance && fabs(columns[PUT][i] - put) < tolerance;
}

/* Returns the milliseconds that the kernel ran for. */
static double price_on_device(const struct sample *sample, float *const columns[]) {
    size_t bytes = size * sizeof(float);
    cl_mem buffers[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        buffers[column] = sample_buffer(sample, bytes, columns[column]);
    cl_kernel kernel = sample_kernel(sample, "black_scholes");
    SET_ARGUMENT(kernel, 0, buffers[SPOT]);
    SET_ARGUMENT(kernel, 1, buffers[STRIKE]);
    SET_ARGUMENT(kernel, 2, buffers[YEARS]);
    SET_ARGUMENT(kernel, 3, rate);
    SET_ARGUMENT(kernel, 4, volatility);
    SET_ARGUMENT(kernel, 5, buffers[CALL]);
    SET_ARGUMENT(kernel, 6, buffers[PUT]);

    cl_command_queue queue = sample_queue(sample, CL_QUEUE_PROFILING_ENABLE);
    cl_event event;
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, &event));
    for (int column = CALL; column <= PUT; column++)
        MUST(clEnqueueReadBuffer(queue, buffers[column], CL_TRUE, 0, bytes, columns[column], 0,
                                 NULL, NULL));
    double time =
        event_time(event, CL_PROFILING_COMMAND_END) - event_time(event, CL_PROFILING_COMMAND_START);

    MUST(clReleaseEvent(event));
    return time;
}

int main(int argc, char **argv) {
    struct sample sample = sample_open(argc, argv, "Prices European call and put options.", options,
                                       blackScholes_source);
    float *columns[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        columns[column] = sample_array(size, sizeof(float));
    for (size_t i = 0; i < size; i++) {
        columns[SPOT][i] = (float)(5 + 95 * random_fraction());
        columns[STRIKE][i] = (float)(5 + 95 * random_fraction());
        columns[YEARS][i] = (float)(0.25 + 9.75 * random_fraction());
    }

    printf("Priced %zu options in %.3f ms\n", size, price_on_device(&sample, columns));
    printf("The first: spot %.2f, strike %.2f, %.2f years: call %.4f, put %.4f\n", columns[SPOT][0],
           columns[STRIKE][0], columns[YEARS][0], columns[CALL][0], columns[PUT][0]);

    size_t mismatches = 0;
    for (size_t i = 0; i < size; i++)
        mismatches += !is_priced_right(columns, i);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
