/* Pipelined transfers: upload, kernel and download, cut into chunks across the range's last
 * dimension. The uploads are one chain and the downloads another, with each chunk's kernel between,
 * so it runs while its neighbours' bytes move. The order adds one rule:
 *
 *     depth-first     a chunk is uploaded only when the one two before it is done
 *     breadth-first   nothing is downloaded until everything has been uploaded */
#include "runtime/commands/ndrange.h"
#include "runtime/commands/transfer.h"
#include "runtime/objects/kernel.h"
#include "runtime/spread/composite.h"

#include <stdlib.h>

enum { CHUNKS_UNDER_WAY = 2 };

struct chunk {
    cl_event uploaded; /* the last upload that it needs, or NULL */
    cl_event done;     /* its last part so far, from its kernel on */
};

struct pipeline {
    struct composite composite;
    cl_kernel kernel;
    struct range range;
    struct kernel_launch whole;
    const cl_pipeline_transfer_manycl *transfers;
    cl_uint transfer_count;
    size_t chunk_count;
    struct chunk *chunks;
    cl_event last_upload, computed, last_download;
};

/* Checking */

static bool is_upload(const cl_pipeline_transfer_manycl *transfer) {
    return transfer->direction == CL_PIPELINE_UPLOAD_MANYCL;
}

static bool check_transfer(cl_command_queue queue, const cl_pipeline_transfer_manycl *transfer,
                           cl_uint index) {
    return REQUIRE(is_upload(transfer) || transfer->direction == CL_PIPELINE_DOWNLOAD_MANYCL,
                   CL_INVALID_VALUE, "transfer %u has the unknown direction %u", index,
                   transfer->direction) &&
           check_buffer(queue, transfer->buffer, "the buffer of a transfer") &&
           REQUIRE(transfer->host_ptr, CL_INVALID_VALUE, "transfer %u has a null host_ptr",
                   index) &&
           check_host_access(transfer->buffer, is_upload(transfer) ? HOST_WRITES : HOST_READS);
}

static char *source_of(const cl_pipeline_transfer_manycl *transfer) {
    return is_upload(transfer) ? transfer->host_ptr : transfer->buffer->data;
}

static char *target_of(const cl_pipeline_transfer_manycl *transfer) {
    return is_upload(transfer) ? transfer->buffer->data : transfer->host_ptr;
}

/* Whether `download` stays behind `upload` in memory that they both start at. Then so does all
 * that the kernel writes there. */
static bool trails(const cl_pipeline_transfer_manycl *download,
                   const cl_pipeline_transfer_manycl *upload, bool is_buffer) {
    if (upload->slice_size == 0)
        return true;
    if (download->slice_size == 0)
        return !is_buffer;
    return download->slice_size == upload->slice_size &&
           (!is_buffer || download->halo <= upload->halo);
}

/* Whether what `writer` writes gets in the way of `other`, which reads or writes at `place`. */
static bool clashes(const cl_pipeline_transfer_manycl *writer,
                    const cl_pipeline_transfer_manycl *other, const char *place) {
    uintptr_t written = (uintptr_t)target_of(writer), start = (uintptr_t)place;
    if (written + writer->buffer->size <= start || start + other->buffer->size <= written)
        return false;
    if (written != start || is_upload(writer) == is_upload(other))
        return true;
    return is_upload(writer) ? !trails(other, writer, place == other->buffer->data)
                             : !trails(writer, other, false);
}

static bool check_transfers(cl_command_queue queue, cl_uint count,
                            const cl_pipeline_transfer_manycl *transfers) {
    if (!REQUIRE((count > 0) == (transfers != NULL), CL_INVALID_VALUE,
                 "num_transfers is %u, but transfers is %snull", count, transfers ? "not " : ""))
        return false;
    for (cl_uint i = 0; i < count; i++)
        if (!check_transfer(queue, &transfers[i], i))
            return false;
    for (cl_uint i = 0; i < count; i++) {
        for (cl_uint j = 0; j < count; j++) {
            const cl_pipeline_transfer_manycl *writer = &transfers[i], *other = &transfers[j];
            if (!REQUIRE(i == j || (!clashes(writer, other, source_of(other)) &&
                                    !clashes(writer, other, target_of(other))),
                         CL_MEM_COPY_OVERLAP, "the chunks of transfers %u and %u overlap", i, j))
                return false;
        }
    }
    return true;
}

/* Cutting */

static unsigned cut_dimension(const struct pipeline *pipeline) {
    return pipeline->range.dimensions - 1;
}

/* The first chunks have one work-group more, if they do not divide evenly. */
static uint64_t first_group(const struct pipeline *pipeline, size_t chunk) {
    uint64_t groups = pipeline->whole.group_count[cut_dimension(pipeline)];
    return groups / pipeline->chunk_count * chunk +
           smaller_of(chunk, groups % pipeline->chunk_count);
}

/* The byte at which a chunk's share of a transfer begins. Uploads run ahead of the kernel by their
 * halo and downloads lag by theirs, so no byte moves twice. */
static size_t first_byte(const struct pipeline *pipeline,
                         const cl_pipeline_transfer_manycl *transfer, size_t chunk) {
    size_t size = transfer->buffer->size;
    if (chunk == 0 || chunk == pipeline->chunk_count)
        return chunk == 0 ? 0 : size;
    if (transfer->slice_size == 0)
        return is_upload(transfer) ? size : 0;
    unsigned d = cut_dimension(pipeline);
    uint64_t slice = pipeline->whole.global_offset[d] +
                     first_group(pipeline, chunk) * pipeline->whole.local_size[d];
    if (is_upload(transfer))
        slice += smaller_of(transfer->halo, UINT64_MAX - slice);
    else
        slice -= smaller_of(transfer->halo, slice);
    return slice > size / transfer->slice_size ? size : slice * transfer->slice_size;
}

/* Enqueueing */

/* Leaves out the null ones of the two earlier parts. */
static struct request request_after(const struct pipeline *pipeline, cl_command_type type,
                                    const cl_event after[2]) {
    cl_uint count = (after[0] != NULL) + (after[1] != NULL);
    return composite_request(&pipeline->composite, type, count, after + !after[0]);
}

/* Adds the chunk's share of a transfer to the chain that ends in `*last`. */
static bool add_copy(struct pipeline *pipeline, const cl_pipeline_transfer_manycl *transfer,
                     size_t chunk, cl_event *last, cl_event also_after) {
    size_t begin = first_byte(pipeline, transfer, chunk);
    struct extent extent = line_extent(first_byte(pipeline, transfer, chunk + 1) - begin);
    if (extent.width == 0)
        return true;
    struct place device = {transfer->buffer, packed_box(transfer->buffer->data + begin, extent)};
    struct place host = {NULL, packed_box((char *)transfer->host_ptr + begin, extent)};
    bool is_up = is_upload(transfer);
    const cl_event after[] = {*last, also_after};
    struct request request =
        request_after(pipeline, is_up ? CL_COMMAND_WRITE_BUFFER : CL_COMMAND_READ_BUFFER, after);
    cl_event copy = transfer_create(&request, is_up ? device : host, is_up ? host : device, extent);
    *last = composite_add(&pipeline->composite, &request, copy);
    return *last != NULL;
}

static bool add_copies(struct pipeline *pipeline, cl_uint direction, size_t chunk, cl_event *last,
                       cl_event also_after) {
    for (cl_uint i = 0; i < pipeline->transfer_count; i++)
        if (pipeline->transfers[i].direction == direction &&
            !add_copy(pipeline, &pipeline->transfers[i], chunk, last, also_after))
            return false;
    return true;
}

static bool add_uploads(struct pipeline *pipeline, size_t chunk, cl_event also_after) {
    bool added =
        add_copies(pipeline, CL_PIPELINE_UPLOAD_MANYCL, chunk, &pipeline->last_upload, also_after);
    pipeline->chunks[chunk].uploaded = pipeline->last_upload;
    return added;
}

/* A chunk's kernel may start on the PEs that the one before has left, unless it would double a
 * reservation. A download may need all of the kernels so far, so a marker stands for those. */
static bool add_kernel(struct pipeline *pipeline, size_t chunk) {
    uint64_t first = first_group(pipeline, chunk);
    struct range_part part = {cut_dimension(pipeline), first,
                              first_group(pipeline, chunk + 1) - first};
    cl_event after[] = {pipeline->kernel->reserved_count ? pipeline->computed : NULL,
                        pipeline->chunks[chunk].uploaded};
    struct request request = request_after(pipeline, CL_COMMAND_NDRANGE_KERNEL, after);
    cl_event launch = ndrange_create(&request, pipeline->kernel, pipeline->range, &part);
    if (!composite_add(&pipeline->composite, &request, launch))
        return false;
    after[0] = pipeline->computed;
    after[1] = launch;
    request = request_after(pipeline, CL_COMMAND_MARKER, after);
    pipeline->computed = composite_add_marker(&pipeline->composite, &request);
    pipeline->chunks[chunk].done = pipeline->computed;
    return pipeline->computed != NULL;
}

static bool add_downloads(struct pipeline *pipeline, size_t chunk) {
    cl_event before = pipeline->last_download, *done = &pipeline->chunks[chunk].done;
    bool added =
        add_copies(pipeline, CL_PIPELINE_DOWNLOAD_MANYCL, chunk, &pipeline->last_download, *done);
    if (pipeline->last_download != before)
        *done = pipeline->last_download;
    return added;
}

static void add_depth_first(struct pipeline *pipeline) {
    for (size_t chunk = 0; chunk < pipeline->chunk_count; chunk++) {
        cl_event room =
            chunk < CHUNKS_UNDER_WAY ? NULL : pipeline->chunks[chunk - CHUNKS_UNDER_WAY].done;
        if (!add_uploads(pipeline, chunk, room) || !add_kernel(pipeline, chunk) ||
            !add_downloads(pipeline, chunk))
            return;
    }
}

static void add_breadth_first(struct pipeline *pipeline) {
    bool added = true;
    for (size_t chunk = 0; added && chunk < pipeline->chunk_count; chunk++)
        added = add_uploads(pipeline, chunk, NULL);
    for (size_t chunk = 0; added && chunk < pipeline->chunk_count; chunk++)
        added = add_kernel(pipeline, chunk);
    pipeline->last_download = pipeline->last_upload;
    for (size_t chunk = 0; added && chunk < pipeline->chunk_count; chunk++)
        added = add_downloads(pipeline, chunk);
}

cl_int clEnqueuePipelinedKernelMANYCL(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                                      const size_t *global_work_offset,
                                      const size_t *global_work_size, const size_t *local_work_size,
                                      cl_uint num_chunks, cl_uint order, cl_uint num_transfers,
                                      const cl_pipeline_transfer_manycl *transfers,
                                      cl_uint num_events, const cl_event *wait_list,
                                      cl_event *event) {
    struct request request = {
        CL_COMMAND_PIPELINED_KERNEL_MANYCL, queue, num_events, wait_list, event, false};
    struct pipeline pipeline = {
        .kernel = kernel,
        .range = {work_dim, global_work_offset, global_work_size, local_work_size, 0},
        .transfers = transfers,
        .transfer_count = num_transfers};
    bool is_depth_first = order == CL_PIPELINE_DEPTH_FIRST_MANYCL;
    bool needs_gang;
    if (!begin_request(__func__, &request) ||
        !REQUIRE(num_chunks > 0, CL_INVALID_VALUE, "num_chunks is 0") ||
        !REQUIRE(is_depth_first || order == CL_PIPELINE_BREADTH_FIRST_MANYCL, CL_INVALID_VALUE,
                 "order is %u", order) ||
        !check_transfers(queue, num_transfers, transfers) ||
        !ndrange_settle(&request, kernel, pipeline.range, &pipeline.whole, &needs_gang))
        return call_status();
    pipeline.chunk_count =
        needs_gang ? 1
                   : smaller_of(num_chunks, pipeline.whole.group_count[cut_dimension(&pipeline)]);
    pipeline.chunks = allocate(pipeline.chunk_count, sizeof *pipeline.chunks);
    if (!pipeline.chunks)
        return call_status();
    if (composite_begin(&pipeline.composite, &request))
        (is_depth_first ? add_depth_first : add_breadth_first)(&pipeline);
    free(pipeline.chunks);
    return composite_end(&pipeline.composite);
}
