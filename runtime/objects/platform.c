#include "runtime/objects/platform.h"

#include "compiler/program/program.h"
#include "runtime/info.h"
#include "runtime/objects/device.h"

#include <pthread.h>
#include <stdio.h>

struct _cl_platform_id {
    struct object object;
};

static const struct object_type platform_type = {"the ManyCL platform", CL_INVALID_PLATFORM, NULL};
static struct _cl_platform_id platform_object = {
    {.dispatch = &dispatch_table.calls, .type = &platform_type, .references = 1}};
struct _cl_platform_id *const the_platform = &platform_object;

static char version[64];

static void write_version(void) {
    snprintf(version, sizeof version, "OpenCL %s " PLATFORM_NAME " " MANYCL_VERSION,
             version_name());
}

const char *platform_version(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, write_version);
    return version;
}

static bool are_all_embedded(cl_uint count, const cl_device_id *devices) {
    unsigned lacks = LACKS_FULL_PROFILE;
    for (cl_uint i = 0; i < count; i++)
        lacks &= device_target(devices[i])->lacks;
    return lacks;
}

const char *profile_name_of(cl_uint count, const cl_device_id *devices) {
    return are_all_embedded(count, devices) ? "EMBEDDED_PROFILE" : "FULL_PROFILE";
}

struct extension_list extensions_of(cl_uint count, const cl_device_id *devices) {
    unsigned lacks = 0;
    for (cl_uint i = 0; i < count; i++)
        lacks |= device_target(devices[i])->lacks;
    struct extension_list all, kept;
    snprintf(all.text, sizeof all.text, "cl_khr_icd cl_ext_device_fission %scl_manycl_spread %s%s",
             device_runs_host_functions(devices[0]) ? "cl_manycl_c_kernel " : "",
             program_language_extensions,
             are_all_embedded(count, devices) ? " cles_khr_int64" : "");
    filter_names(all.text, lacks, kept.text, sizeof kept.text);
    return kept;
}

/* Where the specification leaves a null platform to the implementation, it means this one. */
static bool check_platform(cl_platform_id platform) {
    return !platform || check_handle(platform, &platform_type, "platform");
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    begin_call(__func__);
    if (!check_list_output(num_entries, platforms, num_platforms))
        return call_status();
    if (platforms)
        platforms[0] = the_platform;
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                              cl_uint *num_platforms) {
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_platform(platform) || !check_query_version(query))
        return call_status();
    cl_device_id devices[MAX_DEVICES];
    cl_uint count = all_root_devices(devices);
    switch (param_name) {
    case CL_PLATFORM_PROFILE: return answer_string(query, profile_name_of(count, devices));
    case CL_PLATFORM_VERSION: return answer_string(query, platform_version());
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return answer_string(query, PLATFORM_NAME);
    case CL_PLATFORM_EXTENSIONS: return answer_string(query, extensions_of(count, devices).text);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_versioned_names(query, extensions_of(count, devices).text);
    case CL_PLATFORM_NUMERIC_VERSION: return ANSWER(query, cl_version, CL_MAKE_VERSION(3, 0, 0));
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return ANSWER(query, cl_ulong, 0);
    case CL_PLATFORM_ICD_SUFFIX_KHR: return answer_string(query, "MANYCL");
    default: return answer_unknown(query);
    }
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    begin_call(__func__);
    if (!check_platform(platform) || !check_list_output(num_entries, devices, num_devices))
        return call_status();
    cl_device_id found[MAX_DEVICES];
    cl_uint count = find_root_devices(device_type, devices ? found : NULL);
    for (cl_uint i = 0; devices && i < count && i < num_entries; i++)
        devices[i] = found[i];
    if (num_devices)
        *num_devices = count;
    return call_status();
}

/* The compiler is part of the library. What can go is its memory of earlier builds. */
cl_int clUnloadCompiler(void) {
    program_forget_builds();
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    begin_call(__func__);
    if (require_version_1_2() && check_handle(platform, &platform_type, "platform"))
        program_forget_builds();
    return call_status();
}
