#include "runtime/info.h"

#include <string.h>

/* Each range of names that OpenCL 1.2 added to a call that 1.1 has. */
static const struct {
    cl_uint first, last;
} added_in_1_2[] = {
    {CL_DEVICE_LINKER_AVAILABLE, CL_DEVICE_PRINTF_BUFFER_SIZE},
    {CL_IMAGE_ARRAY_SIZE, CL_IMAGE_NUM_SAMPLES},
    {CL_PROGRAM_NUM_KERNELS, CL_PROGRAM_KERNEL_NAMES},
    {CL_PROGRAM_BINARY_TYPE, CL_PROGRAM_BINARY_TYPE},
    {CL_KERNEL_ATTRIBUTES, CL_KERNEL_ATTRIBUTES},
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

bool check_query_version(const struct query *query) {
    bool is_new = false;
    for (size_t i = 0; i < COUNT_OF(added_in_1_2); i++)
        is_new |= query->name >= added_in_1_2[i].first && query->name <= added_in_1_2[i].last;
    return REQUIRE(!is_new || has_version_1_2(), CL_INVALID_VALUE,
                   "param_name 0x%X came with OpenCL 1.2, and MANYCL_CL_VERSION is 1.1",
                   query->name);
}
