#include "runtime/call.h"

#include "common/log.h"
#include "common/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local struct call current;
static _Thread_local char notice[512];
static _Thread_local bool is_postponing, is_in_listener;

#define NAMED(code)                                                                                \
    { code, #code }
static const struct {
    cl_int code;
    const char *name;
} errors[] = {
    NAMED(CL_DEVICE_NOT_FOUND),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
    NAMED(CL_MEM_COPY_OVERLAP),
    NAMED(CL_IMAGE_FORMAT_MISMATCH),
    NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_COMPILE_PROGRAM_FAILURE),
    NAMED(CL_LINK_PROGRAM_FAILURE),
    NAMED(CL_DEVICE_PARTITION_FAILED),
    NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_DEVICE_TYPE),
    NAMED(CL_INVALID_PLATFORM),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_QUEUE_PROPERTIES),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_HOST_PTR),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    NAMED(CL_INVALID_IMAGE_SIZE),
    NAMED(CL_INVALID_SAMPLER),
    NAMED(CL_INVALID_BINARY),
    NAMED(CL_INVALID_BUILD_OPTIONS),
    NAMED(CL_INVALID_PROGRAM),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
    NAMED(CL_INVALID_KERNEL_NAME),
    NAMED(CL_INVALID_KERNEL_DEFINITION),
    NAMED(CL_INVALID_KERNEL),
    NAMED(CL_INVALID_ARG_INDEX),
    NAMED(CL_INVALID_ARG_VALUE),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_WORK_DIMENSION),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE),
    NAMED(CL_INVALID_GLOBAL_OFFSET),
    NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_INVALID_EVENT),
    NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
    NAMED(CL_INVALID_PROPERTY),
    NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
    NAMED(CL_INVALID_COMPILER_OPTIONS),
    NAMED(CL_INVALID_LINKER_OPTIONS),
    NAMED(CL_INVALID_DEVICE_PARTITION_COUNT),
    NAMED(CL_DEVICE_PARTITION_FAILED_EXT),
    NAMED(CL_INVALID_PARTITION_COUNT_EXT),
    NAMED(CL_INVALID_PARTITION_NAME_EXT),
};

const char *error_name(cl_int code) {
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i].code == code)
            return errors[i].name;
    return "error";
}

void begin_call(const char *name) {
    current = (struct call){.name = name, .status = CL_SUCCESS};
}

void begin_release_call(const char *name) {
    current = (struct call){.name = name, .status = CL_SUCCESS, .is_release = true};
}

bool call_is_release(void) {
    return current.is_release;
}

void call_offer_listener(struct listener listener) {
    if (!current.listener.notify)
        current.listener = listener;
}

struct listener call_listener(void) {
    return current.listener;
}

void refuse(cl_int code, const char *format, ...) {
    current.status = code;
    /* The listener's own failed calls are not reported to it, which could recurse without end. */
    current.has_notice = current.listener.notify && !is_in_listener;
    if (!current.has_notice && !settings_get()->log)
        return;
    size_t used =
        (size_t)snprintf(notice, sizeof notice, "%s: %s: ", current.name, error_name(code));
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice + used, sizeof notice - used, format, arguments);
    va_end(arguments);
    log_explain("%s", notice);
}

static void tell_listener(void) {
    if (!current.has_notice || is_postponing)
        return;
    current.has_notice = false;
    /* Calls that the listener makes overwrite both. */
    struct call call = current;
    char message[sizeof notice];
    memcpy(message, notice, sizeof message);
    is_in_listener = true;
    call.listener.notify(message, NULL, 0, call.listener.user_data);
    is_in_listener = false;
    current = call;
}

void postpone_notices(bool is_on) {
    is_postponing = is_on;
}

cl_int call_status(void) {
    tell_listener();
    return current.status;
}

void *call_result(void *result, cl_int *errcode_ret) {
    cl_int status = call_status();
    if (errcode_ret)
        *errcode_ret = status;
    return result;
}

struct call suspend_call(void) {
    tell_listener();
    return current;
}

void resume_call(struct call call) {
    current = call;
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(larger_of(count, 1), larger_of(size, 1));
    if (!memory)
        refuse(CL_OUT_OF_HOST_MEMORY, "cannot allocate %zu items of %zu bytes", count, size);
    return memory;
}

bool has_version_1_2(void) {
    return settings_get()->cl_version >= 120;
}

bool has_version_3_0(void) {
    return settings_get()->cl_version >= 300;
}

const char *version_name(void) {
    return has_version_3_0() ? "3.0" : has_version_1_2() ? "1.2" : "1.1";
}

bool require_version_3_0(void) {
    return REQUIRE(has_version_3_0(), CL_INVALID_OPERATION,
                   "this call came after OpenCL 1.2, and MANYCL_CL_VERSION is %s", version_name());
}

bool require_version_1_2(void) {
    return REQUIRE(has_version_1_2(), CL_INVALID_OPERATION,
                   "this call came with OpenCL 1.2, and MANYCL_CL_VERSION is 1.1");
}
