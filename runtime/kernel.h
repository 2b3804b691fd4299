/* Kernel objects: one kernel of a built program, with the arguments for its next launch.
 * As the specification allows, only one thread at a time may change a kernel. */
#ifndef MANYCL_RUNTIME_KERNEL_H
#define MANYCL_RUNTIME_KERNEL_H

#include "runtime/program.h"

/* What the argument block does not say about an argument. */
struct argument {
    bool is_set;
    cl_mem memory; /* not retained, as the specification demands */
    size_t local_size;
};

/* The kernel in one device's executable. `code` is NULL if the device has none. */
struct kernel_binding {
    struct program *code;
    size_t index;
};

struct _cl_kernel {
    struct object object;
    cl_program program;
    const struct kernel_signature *signature;
    struct kernel_binding *bindings; /* for each of the program's devices */
    struct argument *arguments;
    char *argument_block;

    unsigned reserved_count;  /* 0 without a reservation */
    bool reserved_by_setting; /* so it is cut down to fit a device, rather than refused */
    pe_id *pinned_pes;        /* `reserved_count` of them, or NULL */

    /* Launches of up to this many work-items have been too brief to gain from a second PE. */
    atomic_uint_fast64_t brief_item_count;
};

extern const struct object_type kernel_type;

static inline bool check_kernel(cl_kernel kernel) {
    return check_handle(kernel, &kernel_type, "kernel");
}

/* NULL if the program has no executable for the device. */
const struct kernel_binding *kernel_binding_for(cl_kernel kernel, cl_device_id device);

/* Places the local arguments after the kernel's own variables, and returns the bytes in all.
 * Their offsets go to `argument_block` unless that is NULL. */
uint64_t kernel_lay_out_local_memory(cl_kernel kernel, const struct kernel_signature *signature,
                                     char *argument_block);

#endif
