/* The commands that copy and fill. Each enqueue_ function returns the call's status. */
#ifndef MANYCL_RUNTIME_COMMANDS_TRANSFER_H
#define MANYCL_RUNTIME_COMMANDS_TRANSFER_H

#include "runtime/commands/command.h"
#include "runtime/objects/box.h"
#include "runtime/objects/memory.h"

struct place {
    cl_mem memory; /* NULL for the application's own memory */
    struct box box;
};

/* A copy that is neither checked nor enqueued, or NULL and a refusal. */
cl_event transfer_create(const struct request *request, struct place target, struct place source,
                         struct extent extent);

/* Refuses a copy whose bytes overlap. */
cl_int enqueue_copy(const struct request *request, struct place target, struct place source,
                    struct extent extent);

/* Reads from or writes to `device`, if its flags let the host do that. */
cl_int enqueue_host_copy(const struct request *request, enum host_access access,
                         struct place device, struct box host, struct extent extent);

/* `start` is an offset in a buffer, or an address. */
bool check_pattern(const void *pattern, size_t pattern_size, size_t start, size_t size);

cl_int enqueue_fill(const struct request *request, struct place target, const void *pattern,
                    size_t pattern_size, struct extent extent);

/* Checks the image and a region of it, and says where that is. */
bool find_image_region(cl_command_queue queue, cl_mem image, const char *argument,
                       const size_t *origin, const size_t *region, struct place *place,
                       struct extent *extent);

#endif
