/* How a program reaches the entry points: the dispatch table, and look-up by name. */
#include "runtime/objects/kernel.h"
#include "runtime/objects/platform.h"
#include "runtime/tool_calls.h"

#include <stdarg.h>
#include <string.h>

/* The loader calls slots unchecked, so the calls that this platform lacks must exist too.
 * Their arguments before errcode_ret all take one word. */

static const struct object_type pipe_type = {"a pipe", CL_INVALID_MEM_OBJECT, NULL};

static cl_int refuse_absent(const char *name, const void *first, const struct object_type *type) {
    begin_call(name);
    if (!type || !has_version_3_0() || check_handle(first, type, "the first argument"))
        refuse(CL_INVALID_OPERATION, "this platform lacks the feature that the call belongs to");
    return call_status();
}

static void *refuse_absent_creator(const char *name, unsigned leading_count, va_list rest) {
    refuse_absent(name, NULL, NULL);
    cl_int *errcode_ret = NULL;
    for (unsigned i = 0; i < leading_count; i++)
        errcode_ret = va_arg(rest, cl_int *);
    return call_result(NULL, errcode_ret);
}

#define CALL(name, version)
#define KHRONOS_EXTENSION(name, version)
#define BY_NAME(name)
#define ABSENT(name, version)                                                                      \
    CL_API_ENTRY cl_int absent_##name(void) __asm__(#name);                                        \
    cl_int absent_##name(void) {                                                                   \
        return refuse_absent(#name, NULL, NULL);                                                   \
    }
#define ABSENT_OPTION(name, version, type)                                                         \
    CL_API_ENTRY cl_int absent_##name(const void *first) __asm__(#name);                           \
    cl_int absent_##name(const void *first) {                                                      \
        return refuse_absent(#name, first, &(type));                                               \
    }
#define LATER ABSENT
#define ABSENT_CREATOR(name, version, leading_count)                                               \
    CL_API_ENTRY void *absent_##name(void *first, ...) __asm__(#name);                             \
    void *absent_##name(void *first, ...) {                                                        \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        void *nothing = refuse_absent_creator(#name, leading_count, rest);                         \
        va_end(rest);                                                                              \
        return nothing;                                                                            \
    }
#include "runtime/entry_points.def"

union dispatch_table dispatch_table = {.calls = {
#define CALL(name, version) .name = (name),
#define KHRONOS_EXTENSION CALL
#define BY_NAME(name)
#define ABSENT(name, version) .name = (void *)absent_##name,
#define ABSENT_OPTION(name, version, type) ABSENT(name, version)
#define ABSENT_CREATOR(name, version, leading_count) ABSENT(name, version)
#define LATER(name, version)
#include "runtime/entry_points.def"
                                       }};

static cl_int refuse_later(void) {
    return refuse_absent("a call newer than OpenCL 3.0", NULL, NULL);
}

/* How many slots the headers name depends on their age, and the loader may be newer still. */
__attribute__((constructor)) static void fill_empty_slots(void) {
    for (size_t slot = 0; slot < COUNT_OF(dispatch_table.slots); slot++)
        if (!dispatch_table.slots[slot])
            dispatch_table.slots[slot] = refuse_later;
}

static const struct {
    const char *name;
    void *address;
} named_calls[] = {
#define CALL(name, version)
#define KHRONOS_EXTENSION(name, version) BY_NAME(name)
#define BY_NAME(name) {#name, (void *)(name)},
#define ABSENT(name, version)
#define ABSENT_OPTION(name, version, type)
#define LATER(name, version)
#define ABSENT_CREATOR(name, version, leading_count)
#include "runtime/entry_points.def"
    {"clGetPlatformInfo", (void *)clGetPlatformInfo}, /* the loader asks for it this way */
    {TOOL_CALLS_NAME, (void *)&tool_calls},
};

void *clGetExtensionFunctionAddress(const char *func_name) {
    for (size_t i = 0; func_name && i < COUNT_OF(named_calls); i++)
        if (strcmp(named_calls[i].name, func_name) == 0)
            return named_calls[i].address;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
    return platform == the_platform ? clGetExtensionFunctionAddress(func_name) : NULL;
}
