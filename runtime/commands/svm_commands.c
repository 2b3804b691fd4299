/* The commands on shared virtual memory. Maps and migrations only keep their place in the order. */
#include "runtime/commands/mapping.h"
#include "runtime/commands/transfer.h"
#include "runtime/objects/svm.h"

#include <string.h>

typedef void CL_CALLBACK free_function(cl_command_queue queue, cl_uint count, void **pointers,
                                       void *user_data);

static bool begin_svm_request(const char *call, const struct request *request) {
    return begin_request(call, request) && require_version_3_0() &&
           REQUIRE(device_shares_addresses(request->queue->device), CL_INVALID_OPERATION,
                   "the queue's device has no SVM");
}

static cl_mem require_range(const struct request *request, const void *start, size_t size,
                            const char *argument) {
    return require_svm_range(request->queue->context, start, size, CL_INVALID_VALUE, argument);
}

/* Copies and fills also take the application's own memory. */
static bool find_place(const struct request *request, const void *start, size_t size,
                       const char *argument, struct place *place) {
    cl_mem allocation = svm_find(request->queue->context, start);
    *place = (struct place){allocation, packed_box(start, line_extent(size))};
    return size == 0 || (start && !allocation) || require_range(request, start, size, argument);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *dst_ptr,
                          const void *src_ptr, size_t size, cl_uint num_events,
                          const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_SVM_MEMCPY, queue, num_events, wait_list, event, blocking};
    struct place source, target;
    if (!begin_svm_request(__func__, &request) ||
        !find_place(&request, src_ptr, size, "src_ptr", &source) ||
        !find_place(&request, dst_ptr, size, "dst_ptr", &target))
        return call_status();
    return enqueue_copy(&request, target, source, line_extent(size));
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, cl_uint num_events,
                           const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_SVM_MEMFILL, queue, num_events, wait_list, event, false};
    struct place target;
    if (!begin_svm_request(__func__, &request) ||
        !find_place(&request, svm_ptr, size, "svm_ptr", &target) ||
        !check_pattern(pattern, pattern_size, (uintptr_t)svm_ptr, size))
        return call_status();
    return enqueue_fill(&request, target, pattern, pattern_size, line_extent(size));
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *svm_ptr,
                       size_t size, cl_uint num_events, const cl_event *wait_list,
                       cl_event *event) {
    struct request request = {CL_COMMAND_SVM_MAP, queue, num_events, wait_list, event, blocking};
    if (!begin_svm_request(__func__, &request) || !REQUIRE(size > 0, CL_INVALID_VALUE, "size is 0"))
        return call_status();
    cl_mem allocation = require_range(&request, svm_ptr, size, "svm_ptr");
    return allocation && check_map_flags(allocation, flags) ? command_enqueue_empty(&request)
                                                            : call_status();
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *svm_ptr, cl_uint num_events,
                         const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_SVM_UNMAP, queue, num_events, wait_list, event, false};
    bool valid =
        begin_svm_request(__func__, &request) && require_range(&request, svm_ptr, 0, "svm_ptr");
    return valid ? command_enqueue_empty(&request) : call_status();
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes,
                              cl_mem_migration_flags flags, cl_uint num_events,
                              const cl_event *wait_list, cl_event *event) {
    struct request request = {
        CL_COMMAND_SVM_MIGRATE_MEM, queue, num_events, wait_list, event, false};
    bool valid = begin_svm_request(__func__, &request) && check_migration_flags(flags) &&
                 REQUIRE(num_svm_pointers && svm_pointers, CL_INVALID_VALUE,
                         "svm_pointers is null or empty");
    for (cl_uint i = 0; valid && i < num_svm_pointers; i++)
        valid = require_range(&request, svm_pointers[i], sizes ? sizes[i] : 0,
                              "an entry of svm_pointers");
    return valid ? command_enqueue_empty(&request) : call_status();
}

struct freeing {
    struct _cl_event command;
    cl_uint count;
    void **pointers;
    free_function *function; /* or NULL */
    void *user_data;
};

static void perform_freeing(cl_event command) {
    const struct freeing *freeing = (struct freeing *)command;
    if (!freeing->function) {
        for (cl_uint i = 0; i < freeing->count; i++)
            svm_free(command->context, freeing->pointers[i]);
        return;
    }
    struct call call = suspend_call();
    freeing->function(command->queue, freeing->count, freeing->pointers, freeing->user_data);
    resume_call(call);
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint num_svm_pointers, void **svm_pointers,
                        free_function *pfn_free_func, void *user_data, cl_uint num_events,
                        const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_SVM_FREE, queue, num_events, wait_list, event, false};
    if (!begin_svm_request(__func__, &request) ||
        !REQUIRE((num_svm_pointers > 0) == (svm_pointers != NULL), CL_INVALID_VALUE,
                 "num_svm_pointers is %u, but svm_pointers is %snull", num_svm_pointers,
                 svm_pointers ? "not " : ""))
        return call_status();
    size_t size = num_svm_pointers * sizeof *svm_pointers;
    void *extra;
    struct freeing *freeing =
        command_create(&request, (struct command_size){sizeof *freeing, 0, size}, &extra);
    if (!freeing)
        return call_status();
    freeing->count = num_svm_pointers;
    freeing->pointers = svm_pointers ? memcpy(extra, svm_pointers, size) : NULL;
    freeing->function = pfn_free_func;
    freeing->user_data = user_data;
    freeing->command.perform = perform_freeing;
    freeing->command.is_slow = pfn_free_func != NULL;
    return command_enqueue(&request, &freeing->command);
}
