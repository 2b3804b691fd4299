/* Buffers: creation, transfers, rectangles, maps and destructors. */
#include "tests/support/fixture.h"

static struct fixture cl;
static const size_t zeros[3] = {0};

static cl_mem create(cl_mem_flags flags, size_t size, void *memory) {
    return clCreateBuffer(cl.context, flags, size, memory, &last_status);
}

static cl_int read_bytes(cl_mem buffer, size_t offset, size_t size, void *bytes) {
    return clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, offset, size, bytes, 0, NULL, NULL);
}

static cl_int copy(cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size) {
    return clEnqueueCopyBuffer(cl.queue, from, to, from_offset, to_offset, size, 0, NULL, NULL);
}

static cl_int fill(cl_mem buffer, size_t pattern_size, size_t offset, size_t size) {
    return clEnqueueFillBuffer(cl.queue, buffer, "patterns", pattern_size, offset, size, 0, NULL,
                               NULL);
}

static char *map(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size) {
    return clEnqueueMapBuffer(cl.queue, buffer, CL_TRUE, flags, offset, size, 0, NULL, NULL,
                              &last_status);
}

static void bad_buffers_are_refused(void) {
    char byte;
    REFUSES_TO_CREATE(CL_INVALID_BUFFER_SIZE, create(0, SIZE_MAX, NULL));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, create(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 1, NULL));
    REFUSES_TO_CREATE(CL_INVALID_VALUE,
                      create(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 1, &byte));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, create(1 << 20, 1, NULL));
    REFUSES_TO_CREATE(CL_INVALID_HOST_PTR, create(CL_MEM_COPY_HOST_PTR, 1, NULL));
    REFUSES_TO_CREATE(CL_INVALID_HOST_PTR, create(0, 1, &byte));
}

static void sub_buffers_inherit_and_narrow(void) {
    cl_mem buffer = create(CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, 1024, NULL);
    REFUSES_TO_CREATE(CL_INVALID_VALUE, make_sub_buffer(buffer, CL_MEM_READ_WRITE, 0, 1));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, make_sub_buffer(buffer, CL_MEM_HOST_READ_ONLY, 0, 1));
    REFUSES_TO_CREATE(CL_INVALID_VALUE, make_sub_buffer(buffer, 0, 128, SIZE_MAX));
    REFUSES_TO_CREATE(CL_INVALID_BUFFER_SIZE, make_sub_buffer(buffer, 0, 0, 0));
    REFUSES_TO_CREATE(CL_MISALIGNED_SUB_BUFFER_OFFSET, make_sub_buffer(buffer, 0, 4, 4));
    cl_mem part = make_sub_buffer(buffer, 0, 128, 256);
    REFUSES_TO_CREATE(CL_INVALID_MEM_OBJECT, make_sub_buffer(part, 0, 0, 1));
    CHECK_EQUAL(QUERY(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS),
                CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
    REFUSES(CL_INVALID_OPERATION, read_bytes(part, 0, 1, &(char){0}));
    REFUSES_TO_CREATE(CL_INVALID_OPERATION, map(part, CL_MAP_READ, 0, 1));
    REFUSES(CL_MEM_COPY_OVERLAP, copy(buffer, part, 130, 0, 3));
    SUCCEEDS(clReleaseMemObject(buffer));
    SUCCEEDS(fill(part, 1, 0, 256));
    SUCCEEDS(clReleaseMemObject(part));
}

static void bad_transfers_are_refused(void) {
    char bytes[64];
    cl_mem buffer = create(0, sizeof bytes, NULL);
    REFUSES(CL_INVALID_VALUE, read_bytes(buffer, 1, 64, bytes));
    REFUSES(CL_INVALID_VALUE, read_bytes(buffer, SIZE_MAX, 2, bytes));
    REFUSES(CL_INVALID_VALUE, read_bytes(buffer, 0, 1, NULL));
    REFUSES(CL_MEM_COPY_OVERLAP, copy(buffer, buffer, 0, 7, 8));
    REFUSES(CL_INVALID_VALUE, fill(buffer, 3, 0, 6));
    REFUSES(CL_INVALID_VALUE, fill(buffer, 4, 2, 8));
    REFUSES(CL_INVALID_VALUE,
            clEnqueueReadBufferRect(cl.queue, buffer, CL_TRUE, (size_t[]){0, SIZE_MAX / 8 + 1, 0},
                                    zeros, (size_t[]){8, 1, 1}, 0, 0, 0, 0, bytes, 0, NULL, NULL));
    struct fixture other = open_fixture(0);
    REFUSES(CL_INVALID_CONTEXT,
            clEnqueueWriteBuffer(other.queue, buffer, CL_TRUE, 0, 1, bytes, 0, NULL, NULL));
    close_fixture(&other);
    SUCCEEDS(clReleaseMemObject(buffer));
}

/* The larger sizes go through the transfer threads, in pieces. */
static void transfers_move_the_right_bytes(size_t size) {
    unsigned char *bytes = malloc(size), *back = malloc(size);
    CHECK(bytes && back);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(i % 251);
    cl_mem first = create(CL_MEM_COPY_HOST_PTR, size, bytes), second = create(0, size, NULL);
    size_t half = size / 16 * 8;
    SUCCEEDS(clEnqueueWriteBuffer(cl.queue, second, CL_FALSE, 0, size, bytes, 0, NULL, NULL));
    SUCCEEDS(copy(first, second, 0, 1, size - 1));
    SUCCEEDS(fill(second, 8, 8, half));
    SUCCEEDS(read_bytes(second, 0, size, back));
    for (size_t i = 1; i < size; i++)
        CHECK_EQUAL(back[i], i >= 8 && i < 8 + half ? "patterns"[i % 8] : bytes[i - 1]);
    CHECK_EQUAL((uintptr_t)map(first, CL_MAP_READ, 0, size) % 128, 0);
    SUCCEEDS(clReleaseMemObject(first));
    SUCCEEDS(clReleaseMemObject(second));
    free(bytes);
    free(back);
}

static cl_int copy_columns(cl_mem buffer, size_t to_column) {
    return clEnqueueCopyBufferRect(cl.queue, buffer, buffer, zeros, (size_t[]){to_column, 0, 0},
                                   (size_t[]){2, 2, 2}, 4, 8, 4, 8, 0, NULL, NULL);
}

static void rectangles_may_interleave(void) {
    char text[] = "ab..cd..ef..gh..", corner[] = "....";
    cl_mem buffer = make_buffer(cl.context, 16, text);
    REFUSES(CL_MEM_COPY_OVERLAP, copy_columns(buffer, 1));
    REFUSES(CL_INVALID_VALUE, copy_columns(buffer, 3));
    SUCCEEDS(copy_columns(buffer, 2));
    SUCCEEDS(clEnqueueReadBufferRect(cl.queue, buffer, CL_TRUE, (size_t[]){3, 1, 0},
                                     (size_t[]){1, 0, 0}, (size_t[]){1, 1, 2}, 4, 8, 2, 0, corner,
                                     0, NULL, NULL));
    CHECK_CONTAINS(text, "ababcdcdefefghgh");
    CHECK_CONTAINS(corner, ".d.h");
    SUCCEEDS(clReleaseMemObject(buffer));
}

/* Narrow rows have code of their own, and the pieces of a large box begin in the middle of rows. */
static void boxes_move_their_rows_alone(size_t width, size_t rows) {
    enum { SLICES = 3, GAP = 3 };
    size_t pitch = width + GAP, slice_pitch = pitch * (rows + 1), size = slice_pitch * SLICES;
    unsigned char *packed = malloc(size), *spread = calloc(size, 1);
    CHECK(packed && spread);
    for (size_t i = 0; i < size; i++)
        packed[i] = (unsigned char)(i % 251 + 1);
    cl_mem buffer = make_buffer(cl.context, size, spread);
    SUCCEEDS(clEnqueueWriteBufferRect(cl.queue, buffer, CL_TRUE, zeros, zeros,
                                      (size_t[]){width, rows, SLICES}, pitch, slice_pitch, 0, 0,
                                      packed, 0, NULL, NULL));
    for (size_t i = 0, next = 0; i < size; i++)
        CHECK_EQUAL(spread[i],
                    i % pitch < width && i % slice_pitch / pitch < rows ? packed[next++] : 0);
    SUCCEEDS(clReleaseMemObject(buffer));
    free(packed);
    free(spread);
}

static cl_mem create_marked(size_t size, char mark, char **bytes) {
    cl_mem buffer = create(0, size, NULL);
    *bytes = map(buffer, CL_MAP_WRITE, 0, size);
    memset(*bytes, mark, size);
    return buffer;
}

static void released_memory_serves_one_new_buffer(void) {
    enum { SIZE = 3 << 20, COUNT = 12 };
    char *old = NULL, *bytes[COUNT];
    cl_mem buffers[COUNT];
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < COUNT; i++)
            buffers[i] = create_marked(SIZE, (char)i, &bytes[i]);
        /* The last to be released goes first. Buffers start at different places in a huge page. */
        CHECK(!old || (uintptr_t)bytes[0] / (2 << 20) == (uintptr_t)old / (2 << 20));
        for (int i = 0; i < COUNT; i++) {
            CHECK(bytes[i][0] == i && bytes[i][SIZE - 1] == i);
            SUCCEEDS(clReleaseMemObject(buffers[i]));
        }
        old = bytes[COUNT - 1];
    }
}

static void maps_use_the_memory_in_place(void) {
    char bytes[32];
    cl_mem buffer = make_buffer(cl.context, 31, bytes + 1);
    CHECK(map(buffer, CL_MAP_WRITE_INVALIDATE_REGION, 4, 4) == bytes + 5);
    CHECK_EQUAL(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
    REFUSES_TO_CREATE(CL_INVALID_VALUE,
                      map(buffer, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 1));
    SUCCEEDS(clEnqueueUnmapMemObject(cl.queue, buffer, bytes + 5, 0, NULL, NULL));
    REFUSES(CL_INVALID_VALUE, clEnqueueUnmapMemObject(cl.queue, buffer, bytes + 5, 0, NULL, NULL));
    SUCCEEDS(clEnqueueMigrateMemObjects(cl.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL,
                                        NULL));
    SUCCEEDS(clFinish(cl.queue));
    CHECK_EQUAL(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT), 1);
    SUCCEEDS(clReleaseMemObject(buffer));
}

static atomic_int destructor_count;

static void CL_CALLBACK note_turn(cl_mem memory, void *turn) {
    (void)memory;
    *(int *)turn = destructor_count;
    destructor_count++;
}

static void destructors_wait_for_commands_and_run_in_reverse(void) {
    int turns[2] = {-1, -1};
    cl_mem buffer = create(0, 8, NULL);
    cl_event gate = make_user_event(cl.context);
    SUCCEEDS(clSetMemObjectDestructorCallback(buffer, note_turn, &turns[0]));
    SUCCEEDS(clSetMemObjectDestructorCallback(buffer, note_turn, &turns[1]));
    SUCCEEDS(clEnqueueWriteBuffer(cl.queue, buffer, CL_FALSE, 0, 1, "x", 1, &gate, NULL));
    SUCCEEDS(clReleaseMemObject(buffer));
    CHECK_EQUAL(destructor_count, 0);
    SUCCEEDS(clSetUserEventStatus(gate, CL_COMPLETE));
    await_count(&destructor_count, 2);
    CHECK(turns[1] == 0 && turns[0] == 1);
    complete(gate);
}

int main(void) {
    cl = open_fixture(0);
    bad_buffers_are_refused();
    sub_buffers_inherit_and_narrow();
    bad_transfers_are_refused();
    transfers_move_the_right_bytes(100);
    transfers_move_the_right_bytes(600001);
    transfers_move_the_right_bytes((5 << 20) + 3);
    rectangles_may_interleave();
    for (size_t width = 1; width <= 17; width++)
        boxes_move_their_rows_alone(width, width % 4 ? 5 : 20011);
    boxes_move_their_rows_alone(10007, 101);
    released_memory_serves_one_new_buffer();
    maps_use_the_memory_in_place();
    destructors_wait_for_commands_and_run_in_reverse();
    close_fixture(&cl);
    return 0;
}
