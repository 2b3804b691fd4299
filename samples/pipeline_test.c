/* A stream of matrices goes through two stages, multiply and transpose. Each stage has a queue
 * and PEs of its own, so one matrix is transposed while the next is being multiplied. */
#include "samples/support/sample.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

extern const char pipeline_test_source[];

static size_t size = 192, matrix_count = 8, multiply_pes, transpose_pes;

static const struct sample_option options[] = {
    {"--size", "rows and columns of a matrix", &size, 1, 4096},
    {"--matrices", "matrices in the stream", &matrix_count, 1, 10000},
    {"--multiply-pes", "PEs of the first stage (default 3/4 of all)", &multiply_pes, 1, 4096},
    {"--transpose-pes", "PEs of the second stage (default the rest)", &transpose_pes, 1, 4096},
    {0},
};

struct stage {
    const char *name;
    cl_kernel kernel;
    cl_command_queue queue;
    cl_event *events; /* one for each matrix */
};

struct matrix {
    float *values;
    cl_mem input, product, output;
};

static size_t matrix_bytes(void) {
    return size * size * sizeof(float);
}

/* Small whole numbers keep every sum exact, so the results must match bit for bit. */
static float *random_matrix(void) {
    float *values = sample_array(size * size, sizeof *values);
    for (size_t i = 0; i < size * size; i++)
        values[i] = (float)(int)(random_fraction() * 17) - 8;
    return values;
}

static struct stage open_stage(const struct sample *sample, const char *name, size_t pe_count) {
    struct stage stage = {name, sample_kernel(sample, name),
                          sample_queue(sample, CL_QUEUE_PROFILING_ENABLE),
                          sample_array(matrix_count, sizeof(cl_event))};
    if (sample->reserve_pes && pe_count > 0)
        MUST(sample->reserve_pes(stage.kernel, (cl_uint)pe_count));
    return stage;
}

static void close_stage(struct stage *stage) {
    for (size_t i = 0; i < matrix_count; i++)
        MUST(clReleaseEvent(stage->events[i]));
}

static void enqueue_stage(const struct stage *stage, size_t index, cl_event after) {
    const size_t range[] = {size, size};
    MUST(clEnqueueNDRangeKernel(stage->queue, stage->kernel, 2, NULL, range, NULL, 1, &after,
                                &stage->events[index]));
}

static void run_pipeline(const struct sample *sample, const struct stage *multiply,
                         const struct stage *transpose, struct matrix *stream, cl_mem factor) {
    /* The stream is held back until all of it is enqueued, so that the timings show the device. */
    cl_int status, side = (cl_int)size;
    cl_event start = clCreateUserEvent(sample->context, &status);
    must_succeed(status, "clCreateUserEvent");
    for (size_t i = 0; i < matrix_count; i++) {
        SET_ARGUMENT(multiply->kernel, 0, stream[i].input);
        SET_ARGUMENT(multiply->kernel, 1, factor);
        SET_ARGUMENT(multiply->kernel, 2, stream[i].product);
        SET_ARGUMENT(multiply->kernel, 3, side);
        enqueue_stage(multiply, i, start);
        SET_ARGUMENT(transpose->kernel, 0, stream[i].product);
        SET_ARGUMENT(transpose->kernel, 1, stream[i].output);
        SET_ARGUMENT(transpose->kernel, 2, side);
        enqueue_stage(transpose, i, multiply->events[i]);
    }
    MUST(clFlush(multiply->queue));
    MUST(clSetUserEventStatus(start, CL_COMPLETE));
    MUST(clWaitForEvents((cl_uint)matrix_count, transpose->events));
    MUST(clReleaseEvent(start));
}

/* Prints them as ranges, such as "0-15,32". */
static void print_pes(const struct sample *sample, cl_event event) {
    cl_uint *pes = allocate(sample->pe_count, sizeof *pes), count;
    MUST(sample->get_event_pes(event, sample->pe_count, pes, &count));
    printf(" on %4u PEs: ", count);
    for (cl_uint first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && pes[last + 1] == pes[last] + 1;)
            last++;
        printf("%s%u", first ? "," : "", pes[first]);
        if (last > first)
            printf("-%u", pes[last]);
    }
    free(pes);
}

static double started(const struct stage *stage, size_t index) {
    return event_time(stage->events[index], CL_PROFILING_COMMAND_START);
}

static double ended(const struct stage *stage, size_t index) {
    return event_time(stage->events[index], CL_PROFILING_COMMAND_END);
}

static void print_timeline(const struct sample *sample, const struct stage *multiply,
                           const struct stage *transpose) {
    const struct stage *stages[] = {multiply, transpose};
    double origin = started(multiply, 0), overlap = 0;
    for (size_t i = 0; i < matrix_count; i++) {
        for (size_t s = 0; s < 2; s++) {
            printf("matrix %-3zu %-9s %8.3f to %8.3f ms", i, stages[s]->name,
                   started(stages[s], i) - origin, ended(stages[s], i) - origin);
            if (sample->get_event_pes)
                print_pes(sample, stages[s]->events[i]);
            printf("\n");
        }
        for (size_t j = i + 1; j < matrix_count && started(multiply, j) < ended(transpose, i); j++)
            overlap += fmax(0, fmin(ended(transpose, i), ended(multiply, j)) -
                                   fmax(started(transpose, i), started(multiply, j)));
    }
    printf("Overlap: both stages ran at once for %.3f of %.3f ms\n", overlap,
           ended(transpose, matrix_count - 1) - origin);
}

static size_t count_mismatches(cl_command_queue queue, const struct matrix *matrix,
                               const float *factor) {
    float *output = allocate(size * size, sizeof *output);
    MUST(clEnqueueReadBuffer(queue, matrix->output, CL_TRUE, 0, matrix_bytes(), output, 0, NULL,
                             NULL));
    size_t mismatches = 0;
    for (size_t row = 0; row < size; row++) {
        for (size_t column = 0; column < size; column++) {
            float sum = 0;
            for (size_t k = 0; k < size; k++)
                sum += matrix->values[row * size + k] * factor[k * size + column];
            mismatches += output[column * size + row] != sum;
        }
    }
    free(output);
    return mismatches;
}

/* With a single PE, the stages take turns on it. A call would override MANYCL_RESERVE, so with that
 * setting only the options make any. */
static void share_pes(size_t total) {
    const char *setting = getenv("MANYCL_RESERVE");
    if (setting && *setting)
        return;
    if (!multiply_pes)
        multiply_pes = transpose_pes && transpose_pes < total ? total - transpose_pes
                       : total > 1                            ? total * 3 / 4
                                                              : 1;
    if (!transpose_pes)
        transpose_pes = total > multiply_pes ? total - multiply_pes : 1;
}

int main(int argc, char **argv) {
    struct sample sample =
        sample_open(argc, argv, "Multiplies and transposes a stream of matrices in a pipeline.",
                    options, pipeline_test_source);
    share_pes(sample.pe_count);
    struct stage multiply = open_stage(&sample, "multiply", multiply_pes);
    struct stage transpose = open_stage(&sample, "transpose", transpose_pes);

    float *factor = random_matrix();
    cl_mem factor_buffer = sample_buffer(&sample, matrix_bytes(), factor);
    struct matrix *stream = sample_array(matrix_count, sizeof *stream);
    for (size_t i = 0; i < matrix_count; i++) {
        stream[i].values = random_matrix();
        stream[i].input = sample_buffer(&sample, matrix_bytes(), stream[i].values);
        stream[i].product = sample_buffer(&sample, matrix_bytes(), NULL);
        stream[i].output = sample_buffer(&sample, matrix_bytes(), NULL);
    }

    run_pipeline(&sample, &multiply, &transpose, stream, factor_buffer);
    print_timeline(&sample, &multiply, &transpose);

    size_t mismatches = 0;
    for (size_t i = 0; i < matrix_count; i++)
        mismatches += count_mismatches(transpose.queue, &stream[i], factor);
    close_stage(&multiply);
    close_stage(&transpose);
    sample_close(&sample);
    return report_mismatches(mismatches);
}
