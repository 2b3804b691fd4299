#include "runtime/objects/svm.h"

#include <search.h>
#include <stdlib.h>

enum {
    ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    SHARING_FLAGS = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
    LARGEST_ALIGNMENT = 2 << 20,
};

bool require_svm(cl_context context) {
    bool has_svm = false;
    for (cl_uint i = 0; i < context->device_count; i++)
        has_svm |= device_shares_addresses(context->devices[i]);
    return REQUIRE(has_svm, CL_INVALID_OPERATION, "no device of the context has SVM");
}

/* Ranges that touch are equal. Each allocation has a spare byte after it, so no two do. */
static int compare_ranges(const void *a, const void *b) {
    const struct _cl_mem *first = a, *second = b;
    uintptr_t first_start = (uintptr_t)first->data, second_start = (uintptr_t)second->data;
    return (first_start > second_start + second->size) - (second_start > first_start + first->size);
}

static cl_mem find_locked(cl_context context, const void *address) {
    struct _cl_mem key = {.data = (char *)address};
    cl_mem *found = tfind(&key, &context->svm_allocations, compare_ranges);
    return found ? *found : NULL;
}

cl_mem svm_find(cl_context context, const void *address) {
    objects_lock();
    cl_mem allocation = find_locked(context, address);
    objects_unlock();
    return allocation;
}

cl_mem require_svm_range(cl_context context, const void *start, size_t size, cl_int code,
                         const char *argument) {
    cl_mem allocation = svm_find(context, start);
    if (!REQUIRE(allocation, code, "%s is %s", argument,
                 start ? "not in an SVM allocation of the context" : "null"))
        return NULL;
    size_t room = allocation->size - (size_t)((const char *)start - allocation->data);
    return REQUIRE(size <= room, code, "%s has %zu bytes of its SVM allocation left, not %zu",
                   argument, room, size)
               ? allocation
               : NULL;
}

static bool check_flags(cl_svm_mem_flags flags) {
    return REQUIRE(!(flags & ~(cl_svm_mem_flags)(ACCESS_FLAGS | SHARING_FLAGS)), CL_INVALID_VALUE,
                   "flags 0x%llX has unknown bits", (unsigned long long)flags) &&
           REQUIRE((flags & SHARING_FLAGS) != CL_MEM_SVM_ATOMICS, CL_INVALID_VALUE,
                   "flags has CL_MEM_SVM_ATOMICS without CL_MEM_SVM_FINE_GRAIN_BUFFER") &&
           check_memory_flags(flags & ACCESS_FLAGS);
}

static void *allocate_shared(cl_context context, cl_svm_mem_flags flags, size_t size,
                             size_t alignment) {
    cl_mem allocation = memory_create(context, CL_MEM_OBJECT_BUFFER, flags, size + alignment, NULL);
    if (!allocation)
        return NULL;
    allocation->data += -(uintptr_t)allocation->data % alignment;
    allocation->size = size;
    objects_lock();
    bool is_kept = tsearch(allocation, &context->svm_allocations, compare_ranges);
    if (size > context->largest_svm_size)
        context->largest_svm_size = size;
    objects_unlock();
    if (REQUIRE(is_kept, CL_OUT_OF_HOST_MEMORY, "no memory to keep track of the allocation"))
        return allocation->data;
    release(allocation);
    return NULL;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    begin_call(__func__);
    alignment += alignment == 0; /* storage suits any type as it is */
    bool valid =
        require_version_3_0() && check_context(context) && require_svm(context) &&
        check_flags(flags) && check_buffer_size(context, size) &&
        REQUIRE(is_power_of_two(alignment) && alignment <= LARGEST_ALIGNMENT, CL_INVALID_VALUE,
                "alignment is %u, not a power of two up to %d", alignment, LARGEST_ALIGNMENT);
    return call_result(valid ? allocate_shared(context, flags, size, alignment) : NULL, NULL);
}

bool svm_free(cl_context context, const void *start) {
    objects_lock();
    cl_mem allocation = find_locked(context, start);
    bool is_start = allocation && allocation->data == start;
    if (is_start)
        tdelete(allocation, &context->svm_allocations, compare_ranges);
    objects_unlock();
    if (is_start)
        release(allocation);
    return is_start;
}

void clSVMFree(cl_context context, void *svm_pointer) {
    begin_release_call(__func__);
    if (require_version_3_0() && check_context(context) && svm_pointer &&
        !svm_free(context, svm_pointer))
        refuse(CL_INVALID_VALUE, "svm_pointer is not an SVM allocation of the context");
    call_status();
}

struct listing {
    cl_mem *allocations; /* NULL to count them only */
    size_t count;
};

static void list_allocation(const void *node, VISIT visit, void *state) {
    struct listing *listing = state;
    if (visit != postorder && visit != leaf)
        return;
    if (listing->allocations)
        listing->allocations[listing->count] = retain(*(const cl_mem *)node);
    listing->count++;
}

cl_mem *svm_retain_all(cl_context context, size_t *count) {
    struct listing listing = {0};
    objects_lock();
    twalk_r(context->svm_allocations, list_allocation, &listing);
    listing = (struct listing){allocate(listing.count, sizeof(cl_mem)), 0};
    if (listing.allocations)
        twalk_r(context->svm_allocations, list_allocation, &listing);
    objects_unlock();
    *count = listing.count;
    return listing.allocations;
}
