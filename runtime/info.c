#include "runtime/info.h"

#include "common/settings.h"

#include <string.h>

/* Each range of names that came after OpenCL 1.1, and the oldest of our versions that has it. */
static const struct {
    cl_uint first, last;
    unsigned version;
} later_names[] = {
    {CL_DEVICE_LINKER_AVAILABLE, CL_DEVICE_PRINTF_BUFFER_SIZE, 120},
    {CL_IMAGE_ARRAY_SIZE, CL_IMAGE_NUM_SAMPLES, 120},
    {CL_PROGRAM_NUM_KERNELS, CL_PROGRAM_KERNEL_NAMES, 120},
    {CL_PROGRAM_BINARY_TYPE, CL_PROGRAM_BINARY_TYPE, 120},
    {CL_KERNEL_ATTRIBUTES, CL_KERNEL_ATTRIBUTES, 120},
    {CL_PLATFORM_HOST_TIMER_RESOLUTION, CL_PLATFORM_EXTENSIONS_WITH_VERSION, 300},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, 300},
    {CL_QUEUE_SIZE, CL_QUEUE_PROPERTIES_ARRAY, 300},
    {CL_MEM_USES_SVM_POINTER, CL_MEM_PROPERTIES, 300},
    {CL_SAMPLER_PROPERTIES, CL_SAMPLER_PROPERTIES, 300},
    {CL_PROGRAM_IL, CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, 300},
    {CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, 300},
    {CL_PROFILING_COMMAND_COMPLETE, CL_PROFILING_COMMAND_COMPLETE, 300},
};

cl_int answer_bytes(const struct query *query, const void *bytes, size_t size) {
    if (!REQUIRE(!query->value || query->capacity >= size, CL_INVALID_VALUE,
                 "param_value_size is %zu, but the answer to 0x%X takes %zu bytes", query->capacity,
                 query->name, size))
        return call_status();
    if (query->value && bytes)
        memcpy(query->value, bytes, size);
    if (query->size_ret)
        *query->size_ret = size;
    return CL_SUCCESS;
}

cl_int answer_string(const struct query *query, const char *text) {
    if (!text)
        text = "";
    return answer_bytes(query, text, strlen(text) + 1);
}

cl_int answer_unknown(const struct query *query) {
    refuse(CL_INVALID_VALUE, "param_name 0x%X is not a query of this call", query->name);
    return call_status();
}

cl_int answer_versioned_names(const struct query *query, const char *names) {
    size_t count = 0;
    for (const char *name = names; *name; name += strspn(name, " "), count++)
        name += strcspn(name, " ");
    cl_int status = answer_bytes(query, NULL, count * sizeof(cl_name_version));
    cl_name_version *entries = status == CL_SUCCESS ? query->value : NULL;
    for (size_t i = 0; entries && i < count; i++) {
        size_t length = strcspn(names, " ");
        entries[i] = (cl_name_version){.version = CL_MAKE_VERSION(1, 0, 0)};
        memcpy(entries[i].name, names, smaller_of(length, sizeof entries[i].name - 1));
        names += length + strspn(names + length, " ");
    }
    return status;
}

bool check_query_version(const struct query *query) {
    bool is_later = false;
    for (size_t i = 0; !has_version_3_0() && i < COUNT_OF(later_names); i++)
        is_later |= query->name >= later_names[i].first && query->name <= later_names[i].last &&
                    later_names[i].version > settings_get()->cl_version;
    return REQUIRE(!is_later, CL_INVALID_VALUE,
                   "param_name 0x%X came after OpenCL %s, which MANYCL_CL_VERSION asks for",
                   query->name, version_name());
}
