/* Programs choose kernels and sizes by what a device reports, so every platform is made to look
 * alike: of the type in METER_TYPE (cpu, or else gpu), with the same names and limits. */
#include "bench/programs/meter.h"

#include "common/basics.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_GROUP = 1024, LOCAL_MEMORY_SIZE = 32 << 10, GROUP_MULTIPLE = 32 };

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    (void)device_type;
    return REAL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, num_entries, devices, num_devices);
}

cl_context clCreateContextFromType(const cl_context_properties *properties,
                                   cl_device_type device_type,
                                   void (*pfn_notify)(const char *, const void *, size_t, void *),
                                   void *user_data, cl_int *errcode_ret) {
    cl_platform_id platform = NULL;
    cl_device_id device = NULL;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, device_type, 1, &device, NULL);
    return clCreateContext(properties, 1, &device, pfn_notify, user_data, errcode_ret);
}

static cl_int answer(const void *value, size_t size, size_t room, void *out, size_t *size_out) {
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    const char *wanted = getenv("METER_TYPE");
    bool is_cpu = wanted && strcmp(wanted, "cpu") == 0;
    cl_device_type type = is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
    if (param_name == CL_DEVICE_TYPE)
        return answer(&type, sizeof type, param_value_size, param_value, param_value_size_ret);
    /* CLBlast has parameters for Intel's CPUs, and gives them to both peers. */
    const char *text = param_name == CL_DEVICE_NAME ? "device" : is_cpu ? "Intel" : "Generic";
    if (param_name == CL_DEVICE_VENDOR || param_name == CL_DEVICE_NAME)
        return answer(text, strlen(text) + 1, param_value_size, param_value, param_value_size_ret);
    cl_int error = REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                         param_value_size_ret);
    if (error || !param_value)
        return error;
    if (param_name == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        *(size_t *)param_value = smaller_of(*(size_t *)param_value, LARGEST_GROUP);
    if (param_name == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)param_value = smaller_of(*(cl_ulong *)param_value, LOCAL_MEMORY_SIZE);
    return CL_SUCCESS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret) {
    cl_int error = REAL(clGetKernelWorkGroupInfo)(kernel, device, param_name, param_value_size,
                                                  param_value, param_value_size_ret);
    if (error || !param_value)
        return error;
    if (param_name == CL_KERNEL_WORK_GROUP_SIZE)
        *(size_t *)param_value = smaller_of(*(size_t *)param_value, LARGEST_GROUP);
    if (param_name == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)
        *(size_t *)param_value = GROUP_MULTIPLE;
    return CL_SUCCESS;
}

/* METER_PREFIX goes before each source. */
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    const char *prefix = getenv("METER_PREFIX");
    if (!prefix)
        return REAL(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
    const char **parts = calloc(count + 1, sizeof *parts);
    size_t *sizes = calloc(count + 1, sizeof *sizes);
    if (!parts || !sizes)
        abort();
    parts[0] = prefix;
    memcpy(parts + 1, strings, count * sizeof *parts);
    if (lengths)
        memcpy(sizes + 1, lengths, count * sizeof *sizes);
    cl_program program =
        REAL(clCreateProgramWithSource)(context, count + 1, parts, sizes, errcode_ret);
    free(parts);
    free(sizes);
    return program;
}
