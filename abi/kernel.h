/* The kernel entry ABI: all that compiled code, the runtime and the PE array agree on.
 *
 * It uses no thread-local state and passes no vector by value, so that libtcc, the system
 * compiler and a kernel written by hand in C can all implement it. The structs have the host's
 * layout on every device: one with 32-bit pointers reads the low half of each (common/window.h). */
#ifndef MANYCL_ABI_KERNEL_H
#define MANYCL_ABI_KERNEL_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Of the argument block, constant data, local memory and scratch: that of a long16. */
    KERNEL_MEMORY_ALIGNMENT = 128,
    /* On each side of local memory, where lanes that are off may read and write back. */
    KERNEL_LOCAL_MARGIN = KERNEL_MEMORY_ALIGNMENT,
    KERNEL_MAX_GROUP_SIZE = 1024,
};

/* Receives the text of one printf call. Any PE may call it at any time. Returns 0 or -1. */
typedef int kernel_print_function(void *print_state, const char *text, size_t length);

/* Called by checked code at each of its sites: see check.h. */
struct check_item;
typedef void kernel_check_function(void *check_state, struct check_item *item);

/* One launch. It is shared by all its PEs and does not change while it runs. */
struct kernel_launch {
    /* Each argument at the offset that the kernel's signature gives:
     *   global or constant pointer   the address
     *   local pointer                a uint64_t offset into the PE's local memory
     *   image                        the address of a struct kernel_image
     *   sampler                      a uint32_t of KERNEL_SAMPLER_ bits
     *   anything else                its bytes
     * After them comes a copy of each image's struct. */
    const void *arguments;
    const void *constant_data; /* the program's constant variables and strings */
    uint64_t dimensions;
    /* Unused dimensions have offset 0 and size 1. */
    uint64_t global_offset[3], global_size[3], local_size[3], group_count[3];
    uint64_t local_memory_size; /* of a PE, for telling local addresses from others */
    kernel_print_function *print;
    void *print_state;
    kernel_check_function *check;
    void *check_state;
    const char *window; /* NULL unless the device has 32-bit pointers */
};

enum { KERNEL_ALL_DIMENSIONS = 7 };

/* A bit for each dimension whose last work-group is smaller than the local size. */
static inline unsigned non_uniform_dimensions(const struct kernel_launch *launch) {
    unsigned dimensions = 0;
    for (unsigned d = 0; d < 3; d++)
        if (launch->local_size[d] > 1 && launch->global_size[d] % launch->local_size[d] != 0)
            dimensions |= 1U << d;
    return dimensions;
}

/* What code has this library do for it, such as printf. */
typedef void kernel_host_function(const struct kernel_launch *launch, void *request);

/* What belongs to one PE. */
struct pe_context {
    uint32_t id;
    atomic_uint cancel; /* not zero: return soon, leaving the work unfinished */
    void *local_memory; /* the kernel's own local variables, then its local arguments */
    void *scratch;      /* private arrays, lane buffers and values kept across barriers */
};

/* Runs the work-groups from `first_group` up to but not including `end_group`. They are numbered
 * with dimension 0 varying fastest. The floating-point mode must be the default one. */
typedef void kernel_entry(const struct kernel_launch *launch, struct pe_context *pe,
                          uint64_t first_group, uint64_t end_group);

struct kernel_code {
    kernel_entry *entry;
    size_t scratch_size; /* bytes that `entry` needs at pe_context.scratch, in any state */
    void *loaded; /* the driver's, in place of `entry`, if PEs have their own instruction set */
};

/* Images have the same layout whatever their type. The layers of an array are slices. */
struct kernel_image {
    void *pixels;
    uint64_t row_pitch, slice_pitch;
    uint32_t width, height, depth;        /* 1 where the type has no such dimension */
    uint32_t layers;                      /* 1 unless the image is an array */
    uint32_t channel_order, channel_type; /* the values of CL_RGBA, CL_UNORM_INT8 and so on */
    uint32_t pixel_size;
};

/* These are also the values of the CLK_ constants of OpenCL C. */
enum {
    KERNEL_SAMPLER_NORMALIZED = 0x01,
    KERNEL_SAMPLER_ADDRESS_NONE = 0x00,
    KERNEL_SAMPLER_ADDRESS_CLAMP_TO_EDGE = 0x02,
    KERNEL_SAMPLER_ADDRESS_CLAMP = 0x04,
    KERNEL_SAMPLER_ADDRESS_REPEAT = 0x06,
    KERNEL_SAMPLER_ADDRESS_MIRRORED_REPEAT = 0x08,
    KERNEL_SAMPLER_ADDRESS_MASK = 0x0e,
    KERNEL_SAMPLER_FILTER_NEAREST = 0x10,
    KERNEL_SAMPLER_FILTER_LINEAR = 0x20,
};

#endif
