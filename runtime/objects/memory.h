/* Memory objects: what buffers and images share. The host and every device of their context use
 * their bytes in place. */
#ifndef MANYCL_RUNTIME_OBJECTS_MEMORY_H
#define MANYCL_RUNTIME_OBJECTS_MEMORY_H

#include "common/thread.h"
#include "model/cost.h"
#include "runtime/objects/box.h"
#include "runtime/objects/context.h"
#include "runtime/objects/storage.h"
#include "runtime/objects/workers.h"

struct _cl_mem {
    struct object object;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags;
    char *data;
    void *given_pointer; /* host_ptr at creation, which may be long gone */
    /* Under CL_MEM_USE_HOST_PTR, where devices cannot reach it: the application's bytes, which are
     * brought up to date by maps and read by unmaps. Otherwise NULL. */
    char *mirror;
    size_t size;
    bool has_claim;      /* on the devices' memory */
    cl_mem parent;       /* whose bytes a sub-buffer or a buffer image uses */
    size_t offset;       /* of a sub-buffer in its parent */
    cl_mem svm;          /* the SVM allocation that host_ptr lay in, or NULL */
    bool has_properties; /* it was made with a list, which can only be empty */
    struct storage storage;
    struct kernel_image image;

    atomic_uint weak_references; /* plus 1 while it has ordinary references */

    /* Under objects_lock. */
    void *mappings; /* a tsearch tree, by address */
    cl_uint mapping_count;
    struct destructor *destructors;
    struct task destruction;
};

enum host_access { HOST_NEITHER = 0, HOST_READS = 1, HOST_WRITES = 2 };

extern const struct object_type memory_type;

bool check_memory_flags(cl_mem_flags flags);
bool check_memory_properties(const cl_mem_properties *properties);
bool check_buffer_size(cl_context context, size_t size);
bool check_host_pointer(cl_mem_flags flags, const void *host_ptr);

/* Checks the flags of an object that uses a buffer's bytes, and adds those that it inherits. */
bool inherit_memory_flags(cl_mem parent, cl_mem_flags *flags);

/* Uses `host_ptr` under CL_MEM_USE_HOST_PTR if it can, and else allocates. It copies nothing, so
 * the caller must fill an object that has a mirror. */
cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                     void *host_ptr);
cl_mem memory_create_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset,
                          size_t size);

/* A weak reference keeps only the struct, so the handle is not reused, and object_has_type can tell
 * whether the object has been released. These pass over NULL. */
cl_mem memory_retain_weakly(cl_mem memory);
void memory_release_weakly(cl_mem memory);

bool check_host_access(cl_mem memory, unsigned access);
bool check_buffer_range(cl_mem buffer, size_t offset, size_t size, const char *argument);

/* Adding may refuse the call. Finding gives all that the mappings at an address may write. */
bool memory_add_mapping(cl_mem memory, void *address, struct extent written);
bool memory_find_mapping(cl_mem memory, void *address, struct extent *written);
void memory_remove_mapping(cl_mem memory, void *address);

/* Where the timing model has it, unless a launch places it. NULL is the application's memory. */
static inline enum placement memory_placement(cl_mem memory) {
    bool is_the_hosts = !memory || memory->flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR |
                                                    CL_MEM_SVM_FINE_GRAIN_BUFFER);
    return is_the_hosts ? PLACEMENT_IN_PLACE : PLACEMENT_RESIDENT;
}

static inline cl_mem owner_of_bytes(cl_mem memory) {
    while (memory->parent)
        memory = memory->parent;
    return memory->svm ? memory->svm : memory;
}

static inline bool is_buffer(cl_mem memory) {
    return object_has_type(memory, &memory_type) && memory->type == CL_MEM_OBJECT_BUFFER;
}

static inline bool is_image(cl_mem memory) {
    return object_has_type(memory, &memory_type) && memory->type != CL_MEM_OBJECT_BUFFER;
}

static inline bool memory_overlaps(cl_mem a, cl_mem b) {
    uintptr_t start_a = (uintptr_t)a->data, start_b = (uintptr_t)b->data;
    return start_a < start_b + b->size && start_b < start_a + a->size;
}

#endif
