/* Launches of kernels, for the calls that enqueue several at once. */
#ifndef MANYCL_RUNTIME_COMMANDS_NDRANGE_H
#define MANYCL_RUNTIME_COMMANDS_NDRANGE_H

#include "model/run.h"
#include "runtime/commands/command.h"

/* The range as the application gives it. */
struct range {
    cl_uint dimensions;
    const size_t *offset, *global_size, *local_size;
    unsigned pe_count; /* that a local size is chosen for; 0 for those of the launch itself */
    /* Where the timing model finds the buffers, by parameter. NULL for memory_placement. */
    const struct run_buffer *placements;
};

/* The work-groups whose id in one dimension is from `first` on. They must be within the range.
 * Their ids and sizes stay those of the whole range. */
struct range_part {
    unsigned dimension;
    uint64_t first, count;
};

/* Checks everything, takes the kernel's arguments as they are now, and gets its code. The request
 * has passed begin_request. `part` is NULL for the whole range.
 * Returns a command to enqueue or discard, or NULL and a refusal. */
cl_event ndrange_create(const struct request *request, cl_kernel kernel, struct range range,
                        const struct range_part *part);

/* Makes the same checks, and gives the whole range with its local size and group counts, and with
 * the kernel's own argument block. Pass that local size for each part, so that all agree.
 * `needs_gang`, unless NULL, says whether the work-groups of an OpenCL C kernel may wait for each
 * other, and would all run at once in a plain launch. Such a range must be launched as it is. */
bool ndrange_settle(const struct request *request, cl_kernel kernel, struct range range,
                    struct kernel_launch *whole, bool *needs_gang);

#endif
