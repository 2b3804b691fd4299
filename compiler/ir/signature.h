/* What a kernel looks like from outside: its parameters, and the memory that it needs. */
#ifndef MANYCL_COMPILER_IR_SIGNATURE_H
#define MANYCL_COMPILER_IR_SIGNATURE_H

#include "common/basics.h"

/* passes/scalar/spaces.c says which accesses stay generic. */
enum address_space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

static inline const char *address_space_name(enum address_space space) {
    static const char *const names[] = {"private", "global", "constant", "local", "generic"};
    return names[space];
}

enum parameter_kind {
    PARAMETER_VALUE,
    PARAMETER_BUFFER, /* a global or constant pointer */
    PARAMETER_LOCAL,
    PARAMETER_SAMPLER,
    PARAMETER_IMAGE_1D,
    PARAMETER_IMAGE_1D_ARRAY,
    PARAMETER_IMAGE_1D_BUFFER,
    PARAMETER_IMAGE_2D,
    PARAMETER_IMAGE_2D_ARRAY,
    PARAMETER_IMAGE_3D,
};

/* A bit for each argument. Those from the 64th on share the last bit. */
typedef uint64_t argument_set;

static inline argument_set argument_bit(size_t index) {
    return UINT64_C(1) << smaller_of(index, 63);
}

enum image_access { ACCESS_NONE, ACCESS_READ_ONLY, ACCESS_WRITE_ONLY, ACCESS_READ_WRITE };

static inline const char *image_access_name(enum image_access access) {
    static const char *const names[] = {"", "read_only", "write_only", "read_write"};
    return names[access];
}

struct kernel_parameter {
    const char *name;
    const char *type_name; /* as CL_KERNEL_ARG_TYPE_NAME spells it */
    enum parameter_kind kind;
    enum address_space space;
    enum image_access access;
    bool is_const, is_restrict, is_volatile; /* as CL_KERNEL_ARG_TYPE_QUALIFIER reports them */
    size_t offset, size;                     /* its place in the argument block (abi/kernel.h) */
    size_t descriptor_offset; /* of an image: where the block has a copy of its descriptor */
};

/* Lives as long as its program. */
struct kernel_signature {
    const char *name;
    const char *attributes; /* as CL_KERNEL_ATTRIBUTES spells them */
    const struct kernel_parameter *parameters;
    size_t parameter_count;
    size_t argument_block_size;
    size_t required_group_size[3]; /* zeros without reqd_work_group_size */
    size_t local_size;             /* bytes of its own local variables, which start at offset 0 */
    size_t private_size;           /* bytes of arrays and structs that a work-item has at once */
    size_t constant_size;          /* bytes of its program's constant variables and strings */
    bool has_collectives;          /* it may call work_group_reduce_add or the like */
    bool has_barrier, has_32_bit_pointers;
    bool has_argument_info;         /* built with -cl-kernel-arg-info, or for a 3.0 device */
    bool allows_non_uniform_groups; /* all its program is 2.0 or later, and none of it forbids them
                                     */
    bool flushes_denormals;         /* compiled with -cl-denorms-are-zero */
    bool is_debugged;               /* compiled with -g */
    bool prints;                    /* it may call printf */
};

#endif
