#include "runtime/objects/context.h"

#include "common/log.h"
#include "runtime/info.h"
#include "runtime/objects/platform.h"
#include "runtime/objects/storage.h"
#include "runtime/objects/workers.h"
#include "runtime/observer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void destroy_context(void *object) {
    cl_context context = object;
    for (cl_uint i = 0; i < context->device_count; i++)
        device_end_use(context->devices[i]);
    storage_free_spares();
    free(context);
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

static bool check_property(cl_context_properties name, cl_context_properties value) {
    if (name == CL_CONTEXT_PLATFORM)
        return REQUIRE(value == (cl_context_properties)the_platform, CL_INVALID_PLATFORM,
                       "CL_CONTEXT_PLATFORM in properties is not the ManyCL platform");
    return REQUIRE(name == CL_CONTEXT_INTEROP_USER_SYNC && has_version_1_2(), CL_INVALID_PROPERTY,
                   "properties has the unknown name 0x%tX", name) &&
           REQUIRE(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY,
                   "CL_CONTEXT_INTEROP_USER_SYNC in properties is %td", value);
}

static bool check_properties(const cl_context_properties *properties) {
    for (size_t i = 0; properties && properties[i]; i += 2) {
        for (size_t earlier = 0; earlier < i; earlier += 2)
            if (!REQUIRE(properties[earlier] != properties[i], CL_INVALID_PROPERTY,
                         "properties has the name 0x%tX twice", properties[i]))
                return false;
        if (!check_property(properties[i], properties[i + 1]))
            return false;
    }
    return true;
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
    return true;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint device_count,
                                 const cl_device_id *devices) {
    cl_context context =
        object_create(&context_type, sizeof *context + device_count * sizeof *devices);
    if (!context)
        return NULL;
    observers_choose();
    if (properties) {
        size_t count = 0;
        while (properties[count])
            count += 2;
        memcpy(context->properties, properties, count * sizeof *properties);
        context->property_count = count + 1;
    }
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
    bool valid = check_properties(properties) && check_user_data(pfn_notify, user_data) &&
                 REQUIRE(devices && num_devices, CL_INVALID_VALUE, "devices is null or empty");
    return call_result(valid ? create_context(properties, num_devices, devices) : NULL,
                       errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   error_notify *pfn_notify, void *user_data, cl_int *errcode_ret) {
    begin_call(__func__);
    call_offer_listener((struct listener){pfn_notify, user_data});
    cl_device_id devices[MAX_DEVICES];
    bool valid = check_properties(properties) && check_user_data(pfn_notify, user_data);
    cl_uint count = valid ? find_root_devices(type, devices) : 0;
    return call_result(count ? create_context(properties, count, devices) : NULL, errcode_ret);
}

cl_int clRetainContext(cl_context context) {
    return retain_call(__func__, context, &context_type);
}

cl_int clReleaseContext(cl_context context) {
    return release_call(__func__, context, &context_type);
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
    case CL_CONTEXT_PROPERTIES:
        return answer_bytes(query, context->properties,
                            context->property_count * sizeof *context->properties);
    default: return answer_unknown(query);
    }
}
