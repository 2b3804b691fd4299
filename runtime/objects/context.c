#include "runtime/objects/context.h"

#include "common/log.h"
#include "runtime/objects/platform.h"
#include "runtime/objects/storage.h"
#include "runtime/observer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void free_context(struct task *task) {
    cl_context context = CONTAINER_OF(task, struct _cl_context, destruction);
    for (cl_uint i = 0; i < context->device_count; i++)
        device_end_use(context->devices[i]);
    storage_free_spares();
    for (struct destructor destructor; destructors_take(&context->destructors, &destructor);)
        destructor.of_context(context, destructor.user_data);
    free(context);
}

static void destroy_context(void *object) {
    cl_context context = object;
    context->destruction.run = free_context;
    if (!context->destructors)
        free_context(&context->destruction);
    else if (call_is_release())
        workers_call_back(&context->destruction);
    else /* the last reference may be a command's, which goes under the graph's lock */
        workers_post_callback(&context->destruction);
}

const struct object_type context_type = {"a context", CL_INVALID_CONTEXT, destroy_context};

bool check_context_device(cl_context context, cl_device_id device, const char *argument) {
    return check_handle(device, &device_object_type, argument) &&
           REQUIRE(device_index(context->devices, context->device_count, device) <
                       context->device_count,
                   CL_INVALID_DEVICE, "%s is not a device of the context", argument);
}

struct report {
    struct task task;
    cl_context context;
    char message[512];
};

static void deliver_report(struct task *task) {
    struct report *report = CONTAINER_OF(task, struct report, task);
    const struct listener *listener = &report->context->object.listener;
    listener->notify(report->message, NULL, 0, listener->user_data);
    release(report->context);
    free(report);
}

void context_report(cl_context context, cl_int code, const char *format, ...) {
    struct report report = {.task.run = deliver_report, .context = context};
    size_t used = (size_t)snprintf(report.message, sizeof report.message, "%s: ", error_name(code));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report.message + used, sizeof report.message - used, format, arguments);
    va_end(arguments);
    log_explain("%s", report.message);

    struct report *copy = context->object.listener.notify ? malloc(sizeof *copy) : NULL;
    if (!copy)
        return;
    *copy = report;
    retain(context);
    workers_post_callback(&copy->task);
}

/* The root of one of the context's devices, unless it does not count, or an earlier one has it. */
static cl_device_id counting_root(cl_context context, cl_uint index) {
    cl_device_id root = context->devices[index]->root;
    for (cl_uint i = 0; root && i < index; i++)
        root = context->devices[i]->root == root ? NULL : root;
    return root && root->target->counts_allocations ? root : NULL;
}

static void return_memory(cl_context context, size_t size, cl_uint device_count) {
    for (cl_uint i = 0; i < device_count; i++)
        if (counting_root(context, i))
            context->devices[i]->root->allocated -= size;
}

bool context_claim_memory(cl_context context, size_t size) {
    for (cl_uint i = 0; i < context->device_count; i++) {
        cl_device_id root = counting_root(context, i);
        uint64_t before = root ? atomic_fetch_add(&root->allocated, size) : 0;
        if (!root || before + size <= root->target->global_memory_size)
            continue;
        return_memory(context, size, i + 1);
        refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE,
               "%zu bytes do not fit: the device has %zu of global memory, and %zu are in use",
               size, (size_t)root->target->global_memory_size, (size_t)before);
        return false;
    }
    return true;
}

void context_return_memory(cl_context context, size_t size) {
    return_memory(context, size, context->device_count);
}

static bool read_properties(const cl_context_properties *given, struct property_list *list) {
    _Static_assert(sizeof *given == sizeof(cl_properties), "the host has 64-bit addresses");
    struct property known[] = {{CL_CONTEXT_PLATFORM, (uintptr_t)the_platform},
                               {CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE}};
    return read_property_list((const cl_properties *)given, known, has_version_1_2() ? 2 : 1,
                              CL_INVALID_PROPERTY, list) &&
           REQUIRE(known[0].value == (uintptr_t)the_platform, CL_INVALID_PLATFORM,
                   "CL_CONTEXT_PLATFORM in properties is not the ManyCL platform") &&
           REQUIRE(known[1].value <= CL_TRUE, CL_INVALID_PROPERTY,
                   "CL_CONTEXT_INTEROP_USER_SYNC in properties is neither true nor false");
}

static bool add_device(cl_context context, cl_device_id device) {
    if (!check_handle(device, &device_object_type, "an entry of devices"))
        return false;
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i] == device)
            return true;
    if (!device_use(device))
        return false;
    context->devices[context->device_count++] = device;
    const struct device_target *target = device_target(device);
    if (!device_shares_addresses(device))
        context->device_memory = jit_options(target)->device_memory;
    context->largest_allocation =
        larger_of(context->largest_allocation, target->largest_allocation);
    context->has_images |= !(target->lacks & LACKS_IMAGES);
    return true;
}

static cl_context create_context(const struct property_list *properties, cl_uint device_count,
                                 const cl_device_id *devices) {
    cl_context context =
        object_create(&context_type, sizeof *context + device_count * sizeof *devices);
    if (!context)
        return NULL;
    context->properties = *properties;
    for (cl_uint i = 0; i < device_count; i++) {
        if (!add_device(context, devices[i])) {
            release(context);
            return NULL;
        }
    }
    return context;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices, error_notify *pfn_notify, void *user_data,
                           cl_int *errcode_ret) {
    begin_call(__func__);
    call_offer_listener((struct listener){pfn_notify, user_data});
    struct property_list list;
    bool valid = read_properties(properties, &list) && check_user_data(pfn_notify, user_data) &&
                 REQUIRE(devices && num_devices, CL_INVALID_VALUE, "devices is null or empty");
    return call_result(valid ? create_context(&list, num_devices, devices) : NULL, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   error_notify *pfn_notify, void *user_data, cl_int *errcode_ret) {
    begin_call(__func__);
    call_offer_listener((struct listener){pfn_notify, user_data});
    cl_device_id devices[MAX_DEVICES];
    struct property_list list;
    bool valid = read_properties(properties, &list) && check_user_data(pfn_notify, user_data);
    cl_uint count = valid ? find_root_devices(type, devices) : 0;
    return call_result(count ? create_context(&list, count, devices) : NULL, errcode_ret);
}

cl_int clRetainContext(cl_context context) {
    return retain_call(__func__, context, &context_type);
}

cl_int clReleaseContext(cl_context context) {
    return release_call(__func__, context, &context_type);
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK *pfn_notify)(cl_context, void *),
                                      void *user_data) {
    begin_call(__func__);
    if (require_version_3_0() && check_context(context))
        destructors_add(&context->destructors,
                        (struct destructor){.of_context = pfn_notify, .user_data = user_data});
    return call_status();
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_context(context))
        return call_status();
    switch (param_name) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, settled_count(&context->object.references));
    case CL_CONTEXT_NUM_DEVICES: return ANSWER(query, cl_uint, context->device_count);
    case CL_CONTEXT_DEVICES:
        return answer_bytes(query, context->devices, context->device_count * sizeof(cl_device_id));
    case CL_CONTEXT_PROPERTIES: return answer_property_list(query, &context->properties);
    default: return answer_unknown(query);
    }
}
