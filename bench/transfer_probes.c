/* The commands that move or map bytes, each waited for, at the size that the job names. */
#include "bench/probe.h"

#include <stdlib.h>
#include <string.h>

enum { PIXEL_SIZE = 4, COLUMN_WIDTH = 4, NARROW_PITCH = 16, FILLER = 0x5A };

static const size_t corner[3];

/* The bytes are also a square of pixels. Every action brings some of `original`, or FILLER, to
 * `result`, `target` or `target_image`. */
struct mover {
    const struct probe *probe;
    cl_command_queue queue;
    size_t size, pixels[3];
    unsigned char *original, *result;
    cl_mem source, target, source_image, target_image;
    cl_kernel copy;
};

static void write_all(const struct mover *mover) {
    write_buffer(mover->probe, mover->target, mover->size, mover->original);
}

static void read_all(const struct mover *mover) {
    read_buffer(mover->probe, mover->source, mover->size, mover->result);
}

static void copy_all(const struct mover *mover) {
    MUST(clEnqueueCopyBuffer(mover->queue, mover->source, mover->target, 0, 0, mover->size, 0, NULL,
                             NULL));
}

static void fill_all(const struct mover *mover) {
    const unsigned char pattern[] = {FILLER, FILLER, FILLER, FILLER};
    MUST(clEnqueueFillBuffer(mover->queue, mover->target, pattern, sizeof pattern, 0, mover->size,
                             0, NULL, NULL));
}

static void copy_rows(const struct mover *mover, size_t width, size_t pitch) {
    MUST(clEnqueueCopyBufferRect(mover->queue, mover->source, mover->target, corner, corner,
                                 (size_t[]){width, mover->size / pitch, 1}, pitch, 0, pitch, 0, 0,
                                 NULL, NULL));
}

static void copy_left_half(const struct mover *mover) {
    size_t pitch = mover->pixels[0] * PIXEL_SIZE;
    copy_rows(mover, pitch / 2, pitch);
}

static void copy_column(const struct mover *mover) {
    copy_rows(mover, COLUMN_WIDTH, NARROW_PITCH);
}

static void write_image(const struct mover *mover) {
    MUST(clEnqueueWriteImage(mover->queue, mover->target_image, CL_TRUE, corner, mover->pixels, 0,
                             0, mover->original, 0, NULL, NULL));
}

static void copy_image(const struct mover *mover) {
    MUST(clEnqueueCopyImage(mover->queue, mover->source_image, mover->target_image, corner, corner,
                            mover->pixels, 0, NULL, NULL));
}

static void fill_image(const struct mover *mover) {
    const cl_uint color[] = {FILLER, FILLER, FILLER, FILLER};
    MUST(clEnqueueFillImage(mover->queue, mover->target_image, color, corner, mover->pixels, 0,
                            NULL, NULL));
}

static void map_and_unmap(const struct mover *mover) {
    cl_int status;
    unsigned char *bytes = clEnqueueMapBuffer(mover->queue, mover->source, CL_TRUE, CL_MAP_READ, 0,
                                              mover->size, 0, NULL, NULL, &status);
    require_success(status, "clEnqueueMapBuffer");
    memcpy(mover->result, bytes, COLUMN_WIDTH);
    MUST(clEnqueueUnmapMemObject(mover->queue, mover->source, bytes, 0, NULL, NULL));
}

static void read_sub_buffer(const struct mover *mover) {
    cl_int status;
    cl_mem part = clCreateSubBuffer(mover->source, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){0, mover->size / 2}, &status);
    require_success(status, "clCreateSubBuffer");
    read_buffer(mover->probe, part, COLUMN_WIDTH, mover->result);
    MUST(clReleaseMemObject(part));
}

/* As an array library does for each expression. */
static void compute_into_new_buffer(const struct mover *mover) {
    cl_mem output = make_buffer(mover->probe, mover->size);
    MUST(clSetKernelArg(mover->copy, 1, sizeof(cl_mem), &output));
    size_t items = mover->size / sizeof(cl_uint);
    MUST(clEnqueueNDRangeKernel(mover->queue, mover->copy, 1, NULL, &items, NULL, 0, NULL, NULL));
    read_buffer(mover->probe, output, COLUMN_WIDTH, mover->result);
    MUST(clReleaseMemObject(output));
}

enum destination { HOST, BUFFER, IMAGE };

static const struct movement {
    const char *name;
    void (*enqueue)(const struct mover *mover);
    enum destination destination;
    bool fills, is_whole; /* if it is not whole, the first COLUMN_WIDTH bytes are checked */
} movements[] = {
    {"write", write_all, BUFFER, false, true},
    {"read", read_all, HOST, false, true},
    {"copy", copy_all, BUFFER, false, true},
    {"fill", fill_all, BUFFER, true, true},
    {"copy a rectangle", copy_left_half, BUFFER, false, false},
    {"copy a column", copy_column, BUFFER, false, false},
    {"write an image", write_image, IMAGE, false, true},
    {"copy an image", copy_image, IMAGE, false, true},
    {"fill an image", fill_image, IMAGE, true, true},
    {"map and unmap", map_and_unmap, HOST, false, false},
    {"new sub-buffer", read_sub_buffer, HOST, false, false},
    {"launch into a new buffer", compute_into_new_buffer, HOST, false, false},
};

struct attempt {
    const struct mover *mover;
    const struct movement *movement;
};

static void move_and_wait(void *state) {
    const struct attempt *attempt = state;
    attempt->movement->enqueue(attempt->mover);
    MUST(clFinish(attempt->mover->queue));
}

static void clear_destinations(const struct mover *mover) {
    memset(mover->result, 0, mover->size);
    write_buffer(mover->probe, mover->target, mover->size, mover->result);
    MUST(clEnqueueWriteImage(mover->queue, mover->target_image, CL_TRUE, corner, mover->pixels, 0,
                             0, mover->result, 0, NULL, NULL));
}

static void check_movement(const struct mover *mover, const struct movement *movement) {
    if (movement->destination == BUFFER)
        read_buffer(mover->probe, mover->target, mover->size, mover->result);
    if (movement->destination == IMAGE)
        MUST(clEnqueueReadImage(mover->queue, mover->target_image, CL_TRUE, corner, mover->pixels,
                                0, 0, mover->result, 0, NULL, NULL));
    for (size_t i = 0; i < (movement->is_whole ? mover->size : COLUMN_WIDTH); i++)
        if (mover->result[i] != (movement->fills ? FILLER : mover->original[i]))
            fail("%s: byte %zu is wrong", movement->name, i);
}

static cl_mem make_image(const struct mover *mover) {
    cl_int status;
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = mover->pixels[0],
                           .image_height = mover->pixels[1]};
    cl_mem image = clCreateImage(mover->probe->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                 &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, &shape,
                                 mover->original, &status);
    require_success(status, "clCreateImage");
    return image;
}

static struct mover open_mover(struct probe *probe, size_t size) {
    open_device(probe);
    size_t side = 1;
    while (side * side * PIXEL_SIZE < size)
        side *= 2;
    struct mover mover = {
        .probe = probe,
        .queue = probe->queue,
        .size = size,
        .pixels = {side, side, 1},
        .original = allocate(size),
        .result = allocate(size),
        .source = make_buffer(probe, size),
        .target = make_buffer(probe, size),
        .copy = build_kernel(probe, "kernel void run(global const uint *from, global uint *to) {"
                                    "    to[get_global_id(0)] = from[get_global_id(0)]; }"),
    };
    for (size_t i = 0; i < size; i++)
        mover.original[i] = (unsigned char)(i % 251 + 1);
    write_buffer(probe, mover.source, size, mover.original);
    MUST(clSetKernelArg(mover.copy, 0, sizeof(cl_mem), &mover.source));
    mover.source_image = make_image(&mover);
    mover.target_image = make_image(&mover);
    return mover;
}

/* The job is a power of four, as in "256 KiB". */
void probe_transfers(struct probe *probe) {
    struct mover mover = open_mover(probe, strtoul(probe->job, NULL, 10) << 10);
    for (const struct movement *next = movements; next < movements + COUNT_OF(movements); next++) {
        clear_destinations(&mover);
        double seconds = time_action(probe, move_and_wait, &(struct attempt){&mover, next});
        check_movement(&mover, next);
        report_figure(probe, next->name, "us", seconds * 1e6);
    }
    free(mover.original);
    free(mover.result);
}
