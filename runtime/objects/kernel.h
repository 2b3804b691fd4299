/* Kernel objects: one kernel of a built program or a C function, with the arguments for its next
 * launch. As the specification allows, only one thread at a time may change a kernel. */
#ifndef MANYCL_RUNTIME_OBJECTS_KERNEL_H
#define MANYCL_RUNTIME_OBJECTS_KERNEL_H

#include "abi/kernel.h"
#include "runtime/objects/program.h"

/* What the argument block does not say about an argument. */
struct argument {
    bool is_set;
    /* A weak reference, as the specification forbids retaining it. Of an SVM pointer it is the
     * whole allocation, and the argument block has the address. */
    cl_mem memory;
    size_t local_size;
};

/* The kernel in one device's executable. */
struct kernel_binding {
    const struct kernel_signature *signature; /* NULL if the device has no executable */
    struct program *code;                     /* NULL for a C function */
    size_t index;
    atomic_uint_fast64_t
        numbers[KERNEL_ALL_DIMENSIONS + 1]; /* the observer's, by non_uniform_dimensions */
};

struct _cl_kernel {
    struct object object;
    cl_program program;
    const struct kernel_signature *signature;
    struct kernel_binding *bindings; /* for each of the program's devices */
    struct c_kernel *c_kernel;       /* NULL unless it is a C function */
    struct argument *arguments;
    size_t argument_count; /* kept here, as a derived kernel may outlive its signature */
    char *argument_block;
    cl_kernel original; /* of a copy, which shares its C function */

    unsigned reserved_count;  /* 0 without a reservation */
    bool reserved_by_setting; /* so it is cut down to fit a device, rather than refused */
    pe_id *pinned_pes;        /* `reserved_count` of them, or NULL */

    /* Launches of up to this many work-items have been too brief to gain from a second PE. */
    atomic_uint_fast64_t brief_item_count;
    /* A hash of its latest sweep, with the mode that was picked for it in the lowest bits. */
    atomic_uint_fast64_t latest_sweep;
    struct split_memo *latest_split; /* under objects_lock; may be NULL, and is freed with it */
};

extern const struct object_type kernel_type;

static inline bool check_kernel(cl_kernel kernel) {
    return check_handle(kernel, &kernel_type, "kernel");
}

/* A kernel that is not yet bound to any device, or NULL and a refusal. */
cl_kernel kernel_object_create(cl_program program, const struct kernel_signature *signature);

/* Kernels for the library's own use, with the arguments and reservation that `original` has now;
 * or NULL and a refusal. A derived one runs the only kernel of `code`, whose argument block starts
 * with the original's. */
cl_kernel kernel_copy(cl_kernel original);
cl_kernel kernel_derive(cl_kernel original, struct program *code);

/* Like clSetKernelArg, with no checks. */
void kernel_set_value(cl_kernel kernel, size_t index, const void *value);
void kernel_set_buffer(cl_kernel kernel, size_t index, cl_mem buffer);

/* NULL if the program has no executable for the device. */
const struct kernel_binding *kernel_binding_for(cl_kernel kernel, cl_device_id device);

/* An alignment that suits any object of this size. */
uint64_t alignment_for_size(uint64_t size);

/* Places the local arguments after the kernel's own variables, and returns the bytes in all.
 * Their offsets go to `argument_block` unless that is NULL. */
uint64_t kernel_lay_out_local_memory(cl_kernel kernel, const struct kernel_signature *signature,
                                     char *argument_block);

#endif
