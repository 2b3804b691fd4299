#include "runtime/objects/memory.h"

#include "common/settings.h"
#include "runtime/info.h"
#include "runtime/observer.h"

#include <search.h>
#include <stdlib.h>

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
};

struct mapping {
    void *address;
    cl_uint count;
    struct extent written;
};

cl_mem memory_retain_weakly(cl_mem memory) {
    if (memory)
        atomic_fetch_add_explicit(&memory->weak_references, 1, memory_order_relaxed);
    return memory;
}

void memory_release_weakly(cl_mem memory) {
    if (memory && atomic_fetch_sub(&memory->weak_references, 1) == 1)
        free(memory);
}

static void free_memory(struct task *task) {
    cl_mem memory = CONTAINER_OF(task, struct _cl_mem, destruction);
    for (struct destructor destructor; destructors_take(&memory->destructors, &destructor);)
        destructor.of_memory(memory, destructor.user_data);
    tdestroy(memory->mappings, free);
    NOTIFY(will_free, memory);
    storage_free(&memory->storage);
    if (memory->has_claim)
        context_return_memory(memory->context, memory->size);
    release(memory->parent);
    release(memory->svm);
    release(memory->context);
    memory_release_weakly(memory);
}

static void destroy_memory(void *object) {
    cl_mem memory = object;
    memory->destruction.run = free_memory;
    if (memory->destructors)
        workers_call_back(&memory->destruction);
    else
        free_memory(&memory->destruction);
}

const struct object_type memory_type = {"a memory object", CL_INVALID_MEM_OBJECT, destroy_memory};

static bool at_most_one(cl_mem_flags flags) {
    return flags == 0 || is_power_of_two(flags);
}

bool check_memory_flags(cl_mem_flags flags) {
    cl_mem_flags known = KERNEL_ACCESS | HOST_POINTER | (has_version_1_2() ? HOST_ACCESS : 0);
    bool agree = at_most_one(flags & KERNEL_ACCESS) && at_most_one(flags & HOST_ACCESS) &&
                 (!(flags & CL_MEM_USE_HOST_PTR) || at_most_one(flags & HOST_POINTER));
    return REQUIRE(!(flags & ~known), CL_INVALID_VALUE, "flags has the unknown bits 0x%llX",
                   (unsigned long long)(flags & ~known)) &&
           REQUIRE(agree, CL_INVALID_VALUE, "flags 0x%llX has bits that exclude each other",
                   (unsigned long long)flags);
}

bool check_memory_properties(const cl_mem_properties *properties) {
    return read_property_list(properties, NULL, 0, CL_INVALID_PROPERTY, &(struct property_list){0});
}

bool check_buffer_size(cl_context context, size_t size) {
    return REQUIRE(size > 0 && size <= context->largest_allocation, CL_INVALID_BUFFER_SIZE,
                   "size is %zu, not from 1 to CL_DEVICE_MAX_MEM_ALLOC_SIZE, which is %zu", size,
                   (size_t)context->largest_allocation);
}

bool check_host_pointer(cl_mem_flags flags, const void *host_ptr) {
    bool is_needed = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    return REQUIRE(is_needed == (host_ptr != NULL), CL_INVALID_HOST_PTR,
                   "host_ptr is %s CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR",
                   is_needed ? "null under" : "given without");
}

bool inherit_memory_flags(cl_mem parent, cl_mem_flags *flags) {
    cl_mem_flags kernel = *flags & KERNEL_ACCESS, parent_kernel = parent->flags & KERNEL_ACCESS;
    cl_mem_flags host = *flags & HOST_ACCESS, parent_host = parent->flags & HOST_ACCESS;
    bool narrows = (!kernel || !parent_kernel || parent_kernel == CL_MEM_READ_WRITE ||
                    kernel == parent_kernel) &&
                   (!host || !parent_host || host == CL_MEM_HOST_NO_ACCESS || host == parent_host);
    if (!check_memory_flags(*flags) ||
        !REQUIRE(!(*flags & HOST_POINTER), CL_INVALID_VALUE,
                 "flags has host pointer bits, which come from the buffer") ||
        !REQUIRE(narrows, CL_INVALID_VALUE, "flags allows an access that the buffer does not"))
        return false;
    *flags = (kernel ? kernel : parent_kernel) | (host ? host : parent_host) |
             (parent->flags & HOST_POINTER);
    return true;
}

static cl_mem create_empty(cl_context context, cl_mem_object_type type, cl_mem_flags flags,
                           size_t size) {
    cl_mem memory = object_create(&memory_type, sizeof *memory);
    if (memory) {
        memory->context = retain(context);
        atomic_init(&memory->weak_references, 1);
        memory->type = type;
        memory->flags = flags;
        memory->size = size;
    }
    return memory;
}

cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                     void *host_ptr) {
    cl_mem memory = create_empty(context, type, flags ? flags : CL_MEM_READ_WRITE, size);
    if (!memory)
        return NULL;
    memory->given_pointer = host_ptr;
    memory->has_claim = context_claim_memory(context, size);
    bool uses_host_pointer = flags & CL_MEM_USE_HOST_PTR;
    memory->mirror = uses_host_pointer && context->device_memory &&
                             window_of(host_ptr) != context->device_memory->window
                         ? host_ptr
                         : NULL;
    if (memory->has_claim)
        memory->data = uses_host_pointer && !memory->mirror
                           ? host_ptr
                           : storage_allocate(&memory->storage, context->device_memory, size);
    if (memory->has_claim &&
        REQUIRE(memory->data, CL_MEM_OBJECT_ALLOCATION_FAILURE, "no memory for %zu bytes", size))
        return memory;
    release(memory);
    return NULL;
}

cl_mem memory_create_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset,
                          size_t size) {
    cl_mem memory = create_empty(parent->context, type, flags, size);
    if (memory) {
        memory->parent = retain(parent);
        memory->offset = offset;
        memory->data = parent->data + offset;
        memory->mirror = parent->mirror ? parent->mirror + offset : NULL;
    }
    return memory;
}

bool check_host_access(cl_mem memory, unsigned access) {
    bool may_read = !(memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS));
    bool may_write = !(memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS));
    return REQUIRE(may_read || !(access & HOST_READS), CL_INVALID_OPERATION,
                   "the memory object's flags forbid the host to read it") &&
           REQUIRE(may_write || !(access & HOST_WRITES), CL_INVALID_OPERATION,
                   "the memory object's flags forbid the host to write it");
}

bool check_buffer_range(cl_mem buffer, size_t offset, size_t size, const char *argument) {
    return REQUIRE(offset <= buffer->size && size <= buffer->size - offset, CL_INVALID_VALUE,
                   "%zu bytes at offset %zu do not fit in the %zu of %s", size, offset,
                   buffer->size, argument);
}

static int compare_mappings(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const struct mapping *)a)->address;
    uintptr_t second = (uintptr_t)((const struct mapping *)b)->address;
    return (first > second) - (first < second);
}

bool memory_add_mapping(cl_mem memory, void *address, struct extent written) {
    struct mapping *mapping = allocate(1, sizeof *mapping);
    if (!mapping)
        return false;
    mapping->address = address;
    objects_lock();
    struct mapping **found = tsearch(mapping, &memory->mappings, compare_mappings);
    if (!found || *found != mapping)
        free(mapping);
    if (found) {
        struct extent earlier = (*found)->written;
        (*found)->written = (struct extent){larger_of(written.width, earlier.width),
                                            larger_of(written.rows, earlier.rows),
                                            larger_of(written.slices, earlier.slices)};
        (*found)->count++;
        memory->mapping_count++;
    }
    objects_unlock();
    return REQUIRE(found, CL_OUT_OF_HOST_MEMORY, "no memory for the mapping");
}

static struct mapping *mapping_at(cl_mem memory, void *address) {
    struct mapping **found =
        tfind(&(struct mapping){.address = address}, &memory->mappings, compare_mappings);
    return found ? *found : NULL;
}

bool memory_find_mapping(cl_mem memory, void *address, struct extent *written) {
    objects_lock();
    const struct mapping *mapping = mapping_at(memory, address);
    *written = mapping ? mapping->written : (struct extent){0};
    objects_unlock();
    return mapping != NULL;
}

void memory_remove_mapping(cl_mem memory, void *address) {
    objects_lock();
    struct mapping *mapping = mapping_at(memory, address);
    memory->mapping_count -= mapping != NULL;
    if (mapping && --mapping->count == 0) {
        tdelete(mapping, &memory->mappings, compare_mappings);
        free(mapping);
    }
    objects_unlock();
}

cl_int clRetainMemObject(cl_mem memobj) {
    return retain_call(__func__, memobj, &memory_type);
}

cl_int clReleaseMemObject(cl_mem memobj) {
    return release_call(__func__, memobj, &memory_type);
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj,
                                        void(CL_CALLBACK *pfn_notify)(cl_mem, void *),
                                        void *user_data) {
    begin_call(__func__);
    if (check_handle(memobj, &memory_type, "memobj"))
        destructors_add(&memobj->destructors,
                        (struct destructor){.of_memory = pfn_notify, .user_data = user_data});
    return call_status();
}

static cl_uint count_mappings(cl_mem memory) {
    objects_lock();
    cl_uint count = memory->mapping_count;
    objects_unlock();
    return count;
}

/* OpenCL 1.1 reports the pointer that was copied from too. 1.2 reports only one that is in use. */
static void *reported_host_pointer(cl_mem memory) {
    if (memory->flags & CL_MEM_USE_HOST_PTR)
        return memory->mirror ? memory->mirror : memory->data;
    char *source = (memory->parent ? memory->parent : memory)->given_pointer;
    return source && settings_get()->cl_version == 110 ? source + memory->offset : NULL;
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size,
                          void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_handle(memobj, &memory_type, "memobj") || !check_query_version(query))
        return call_status();
    switch (param_name) {
    case CL_MEM_TYPE: return ANSWER(query, cl_mem_object_type, memobj->type);
    case CL_MEM_FLAGS: return ANSWER(query, cl_mem_flags, memobj->flags);
    case CL_MEM_SIZE: return ANSWER(query, size_t, memobj->size);
    case CL_MEM_HOST_PTR: return ANSWER(query, void *, reported_host_pointer(memobj));
    case CL_MEM_MAP_COUNT: return ANSWER(query, cl_uint, count_mappings(memobj));
    case CL_MEM_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(memobj));
    case CL_MEM_CONTEXT: return ANSWER(query, cl_context, memobj->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return ANSWER(query, cl_mem, memobj->parent);
    case CL_MEM_OFFSET: return ANSWER(query, size_t, memobj->offset);
    case CL_MEM_USES_SVM_POINTER:
        return ANSWER(query, cl_bool, (memobj->parent ? memobj->parent : memobj)->svm != NULL);
    case CL_MEM_PROPERTIES:
        return answer_property_list(query,
                                    &(struct property_list){.length = memobj->has_properties});
    default: return answer_unknown(query);
    }
}
