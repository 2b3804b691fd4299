/* Contexts. Their devices share one memory: the host's, or if any has 32-bit pointers, its own. */
#ifndef MANYCL_RUNTIME_OBJECTS_CONTEXT_H
#define MANYCL_RUNTIME_OBJECTS_CONTEXT_H

#include "runtime/objects/destructors.h"
#include "runtime/objects/device.h"
#include "runtime/objects/workers.h"
#include "runtime/property_list.h"

struct _cl_context {
    struct object object;
    struct property_list properties;
    struct destructor *destructors;
    struct task destruction;
    void *svm_allocations;             /* see svm.h */
    atomic_size_t largest_svm_size;    /* of any allocation so far */
    struct window_heap *device_memory; /* or NULL */
    uint64_t largest_allocation;       /* that any device allows */
    bool has_images;                   /* on any device */
    cl_uint device_count;
    cl_device_id devices[];
};

extern const struct object_type context_type;

static inline bool check_context(cl_context context) {
    return check_handle(context, &context_type, "context");
}

/* Accepts the context's devices and their sub-devices. */
bool check_context_device(cl_context context, cl_device_id device, const char *argument);

/* A memory object takes room on each of the context's devices. Claiming may refuse the call. */
bool context_claim_memory(cl_context context, size_t size);
void context_return_memory(cl_context context, size_t size);

static inline bool require_images(cl_context context) {
    return REQUIRE(context->has_images, CL_INVALID_OPERATION, "no device of context has images");
}

/* For an error that no call returns, such as a command's: it goes to stderr under MANYCL_LOG=1, and
 * to the context's listener on the callback thread. Locks may be held. */
void context_report(cl_context context, cl_int code, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
