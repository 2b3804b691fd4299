/* clGetDeviceInfo. */
#include "common/thread.h"
#include "compiler/jit/launch.h"
#include "runtime/info.h"
#include "runtime/objects/device.h"
#include "runtime/objects/platform.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    FLOATING_POINT = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                     CL_FP_ROUND_TO_INF | CL_FP_FMA,
    BUFFER_SVM =
        CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS,
    MOST_FEATURES = 32,
    UNLIMITED_CONSTANT_SIZE = 1 << 20, /* what a device reports that enforces none */
    NARROW = sizeof(cl_uint),          /* also cl_bool and the enumerations */
    WIDE = sizeof(cl_ulong),           /* also size_t and the bit fields */
};

_Static_assert(sizeof(size_t) == WIDE, "the host has 64-bit addresses");

/* Work-items are coalesced into vectors, so kernels need no vector types for speed. */
#define VECTOR_WIDTH(type, native, lacks)                                                          \
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_##type, NARROW, native, lacks}, {                            \
        CL_DEVICE_NATIVE_VECTOR_WIDTH_##type, NARROW, native, lacks                                \
    }

static const struct {
    cl_device_info name;
    unsigned size;
    cl_ulong value;
    unsigned lacks; /* that make it 0 */
} constants[] = {
    {CL_DEVICE_VENDOR_ID, NARROW, .value = 0},
    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, NARROW, .value = 3},
    VECTOR_WIDTH(CHAR, 1, 0),
    VECTOR_WIDTH(SHORT, 1, 0),
    VECTOR_WIDTH(INT, 1, 0),
    VECTOR_WIDTH(LONG, 1, LACKS_LONGS),
    VECTOR_WIDTH(FLOAT, 1, 0),
    VECTOR_WIDTH(DOUBLE, 1, LACKS_DOUBLES),
    VECTOR_WIDTH(HALF, 0, 0),
    {CL_DEVICE_IMAGE_SUPPORT, NARROW, CL_TRUE, LACKS_IMAGES},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, NARROW, 128, LACKS_IMAGES},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, NARROW, 64, LACKS_IMAGES},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, WIDE, DEVICE_IMAGE_2D_SIZE, LACKS_IMAGES},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, WIDE, DEVICE_IMAGE_2D_SIZE, LACKS_IMAGES},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, WIDE, DEVICE_IMAGE_3D_SIZE, LACKS_IMAGES},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, WIDE, DEVICE_IMAGE_3D_SIZE, LACKS_IMAGES},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, WIDE, DEVICE_IMAGE_3D_SIZE, LACKS_IMAGES},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, WIDE, DEVICE_IMAGE_LAYERS, LACKS_IMAGES},
    {CL_DEVICE_MAX_SAMPLERS, NARROW, 32, LACKS_IMAGES},
    {CL_DEVICE_MAX_PARAMETER_SIZE, WIDE, .value = DEVICE_ARGUMENTS_SIZE},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, NARROW, .value = DEVICE_ALIGNMENT * 8},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, NARROW, .value = DEVICE_ALIGNMENT},
    {CL_DEVICE_DOUBLE_FP_CONFIG, WIDE, FLOATING_POINT, LACKS_DOUBLES},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, NARROW, .value = CL_READ_WRITE_CACHE},
    {CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, NARROW, .value = CACHE_LINE_SIZE},
    {CL_DEVICE_MAX_CONSTANT_ARGS, NARROW, .value = 64},
    {CL_DEVICE_LOCAL_MEM_TYPE, NARROW, .value = CL_LOCAL},
    {CL_DEVICE_ERROR_CORRECTION_SUPPORT, NARROW, .value = CL_FALSE},
    {CL_DEVICE_PROFILING_TIMER_RESOLUTION, WIDE, .value = 1},
    {CL_DEVICE_ENDIAN_LITTLE, NARROW, .value = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__},
    {CL_DEVICE_AVAILABLE, NARROW, .value = CL_TRUE},
    {CL_DEVICE_COMPILER_AVAILABLE, NARROW, .value = CL_TRUE},
    {CL_DEVICE_LINKER_AVAILABLE, NARROW, .value = CL_TRUE},
    {CL_DEVICE_QUEUE_PROPERTIES, WIDE, .value = DEVICE_QUEUE_PROPERTIES},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, WIDE, .value = 16 << 20},
    {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, NARROW, .value = CL_TRUE},
    {CL_DEVICE_PARTITION_AFFINITY_DOMAIN, WIDE, .value = 0},

    {CL_DEVICE_NUMERIC_VERSION, NARROW, .value = CL_MAKE_VERSION(3, 0, 0)},
    {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, WIDE,
     .value = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP},
    {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, WIDE,
     .value = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
              CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP},
    {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, NARROW, .value = 0}, /* that of the type */
    {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, NARROW, .value = 0},
    {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, NARROW, .value = 0},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, NARROW, 0, LACKS_IMAGES},
    {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, NARROW, .value = CL_TRUE},
    {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, NARROW, .value = CL_FALSE},
    {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, NARROW, .value = CL_FALSE},

    /* The options of OpenCL 3.0 that we lack. */
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, NARROW, .value = 0},
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, NARROW, .value = 0},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, WIDE, .value = 0},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, WIDE, .value = 0},
    {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, WIDE, .value = 0},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, WIDE, .value = 0},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, NARROW, .value = 0},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, NARROW, .value = 0},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, NARROW, .value = 0},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, NARROW, .value = 0},
    {CL_DEVICE_PIPE_SUPPORT, NARROW, .value = CL_FALSE},
    {CL_DEVICE_MAX_PIPE_ARGS, NARROW, .value = 0},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, NARROW, .value = 0},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, NARROW, .value = 0},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS, NARROW, .value = 0},
    {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, NARROW, .value = CL_FALSE},
};

#define ATOMIC_FEATURE(feature, bit)                                                               \
    {"__opencl_c_atomic_" feature, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, bit}, {                   \
        "__opencl_c_atomic_" feature, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, bit                     \
    }

/* What each feature of the language adds to a constant, so that the two cannot disagree. */
static const struct {
    const char *feature;
    cl_device_info name;
    cl_ulong bits;
} feature_bits[] = {
    ATOMIC_FEATURE("order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
    ATOMIC_FEATURE("order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST),
    ATOMIC_FEATURE("scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE),
    ATOMIC_FEATURE("scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES),
    {"__opencl_c_generic_address_space", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_TRUE},
    {"__opencl_c_read_write_images", CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64},
    {"__opencl_c_work_group_collective_functions",
     CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_TRUE},
};

static bool has_feature(const char *name) {
    const char *const *feature = program_language_features;
    while (*feature && strcmp(*feature, name) != 0)
        feature++;
    return *feature != NULL;
}

static cl_int answer_constant(const struct query *query, unsigned lacks) {
    size_t row = 0;
    while (row < COUNT_OF(constants) && constants[row].name != query->name)
        row++;
    if (row == COUNT_OF(constants))
        return answer_unknown(query);
    cl_ulong value = constants[row].value;
    for (size_t i = 0; i < COUNT_OF(feature_bits); i++)
        if (feature_bits[i].name == query->name && has_feature(feature_bits[i].feature))
            value |= feature_bits[i].bits;
    value = lacks & constants[row].lacks ? 0 : value;
    return constants[row].size == WIDE ? ANSWER(query, cl_ulong, value)
                                       : ANSWER(query, cl_uint, (cl_uint)value);
}

static cl_ulong cache_size(void) {
    long size = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return size > 0 ? (cl_ulong)size : 256 << 10;
}

static cl_int answer_features(const struct query *query, unsigned lacks) {
    cl_name_version entries[MOST_FEATURES] = {0};
    size_t count = 0;
    for (const char *const *name = program_language_features; *name && count < MOST_FEATURES;
         name++) {
        if (lacks & lacks_that_remove(*name))
            continue;
        entries[count].version = CL_MAKE_VERSION(3, 0, 0);
        snprintf(entries[count++].name, sizeof entries->name, "%s", *name);
    }
    return answer_bytes(query, entries, count * sizeof *entries);
}

static cl_int answer_version_3_0(const struct query *query, cl_device_id device) {
    /* -cl-std=CL2.0 is accepted too, but that language has features that we lack. */
    static const cl_name_version languages[] = {{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}};
    unsigned lacks = device_target(device)->lacks;
    switch (query->name) {
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return answer_bytes(query, languages, sizeof languages);
    case CL_DEVICE_OPENCL_C_FEATURES: return answer_features(query, lacks);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_versioned_names(query, extensions_of(1, &device).text);
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION: return answer_bytes(query, NULL, 0);
    case CL_DEVICE_IL_VERSION: return answer_string(query, "");
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: /* none, in the form of a date */
        return answer_string(query, "v0000-01-01-00");
    case CL_DEVICE_SVM_CAPABILITIES:
        return ANSWER(query, cl_device_svm_capabilities,
                      device_shares_addresses(device) ? BUFFER_SVM : 0);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(
            query, size_t,
            smaller_of(LAUNCH_PREFERRED_GROUP_MULTIPLE, device_profile(device)->largest_group));
    default: return answer_constant(query, lacks);
    }
}

static cl_int answer_partitioning(const struct query *query, cl_device_id device) {
    static const cl_device_partition_property none[] = {0};
    static const cl_device_partition_property ways[] = {CL_DEVICE_PARTITION_EQUALLY,
                                                        CL_DEVICE_PARTITION_BY_COUNTS};
    static const cl_device_partition_property_ext fission_ways[] = {
        CL_DEVICE_PARTITION_EQUALLY_EXT, CL_DEVICE_PARTITION_BY_COUNTS_EXT,
        CL_DEVICE_PARTITION_BY_NAMES_EXT};
    bool divides = device->pe_count > 1;
    switch (query->name) {
    case CL_DEVICE_PARENT_DEVICE:
    case CL_DEVICE_PARENT_DEVICE_EXT: return ANSWER(query, cl_device_id, device->parent);
    case CL_DEVICE_REFERENCE_COUNT:
    case CL_DEVICE_REFERENCE_COUNT_EXT: return ANSWER(query, cl_uint, reference_count(device));
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return ANSWER(query, cl_uint, divides ? device->pe_count : 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
        return answer_bytes(query, divides ? ways : none, divides ? sizeof ways : sizeof none);
    case CL_DEVICE_PARTITION_TYPES_EXT:
        return answer_bytes(query, fission_ways, sizeof fission_ways);
    case CL_DEVICE_AFFINITY_DOMAINS_EXT: return answer_bytes(query, none, 0);
    case CL_DEVICE_PARTITION_TYPE:
    case CL_DEVICE_PARTITION_STYLE_EXT:
        return device->parent
                   ? answer_bytes(query, device->partition, device->partition_length * sizeof *none)
                   : answer_bytes(query, none, sizeof none);
    default: return answer_version_3_0(query, device);
    }
}

static cl_int answer_limits(const struct query *query, cl_device_id device) {
    const struct device_target *target = device_target(device);
    uint64_t constant_size = target->room[IN_CONSTANT];
    switch (query->name) {
    case CL_DEVICE_ADDRESS_BITS: return ANSWER(query, cl_uint, 8 * target->pointer_size);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(query, cl_bool, device_shares_addresses(device));
    case CL_DEVICE_LOCAL_MEM_SIZE: return ANSWER(query, cl_ulong, target->room[IN_LOCAL]);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ANSWER(query, cl_ulong, target->global_memory_size);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(query, cl_ulong, target->largest_allocation);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return ANSWER(query, cl_ulong,
                      constant_size == NO_LIMIT ? UNLIMITED_CONSTANT_SIZE : constant_size);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
        return ANSWER(query, size_t,
                      target->lacks & LACKS_IMAGES ? 0
                                                   : image_buffer_size(target->largest_allocation));
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return ANSWER(query, cl_device_exec_capabilities,
                      CL_EXEC_KERNEL |
                          (device_runs_host_functions(device) ? CL_EXEC_NATIVE_KERNEL : 0));
    default: return answer_partitioning(query, device);
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_handle(device, &device_object_type, "device") || !check_query_version(query))
        return call_status();
    const struct profile *profile = device_profile(device);
    size_t item_sizes[] = {profile->largest_group, profile->largest_group, profile->largest_group};
    switch (param_name) {
    case CL_DEVICE_TYPE: return ANSWER(query, cl_device_type, device_reported_type());
    case CL_DEVICE_NAME: return answer_string(query, PLATFORM_NAME " PE array");
    case CL_DEVICE_VENDOR: return answer_string(query, PLATFORM_NAME);
    case CL_DRIVER_VERSION: return answer_string(query, MANYCL_VERSION);
    case CL_DEVICE_PROFILE: return answer_string(query, profile_name_of(1, &device));
    case CL_DEVICE_VERSION: return answer_string(query, platform_version());
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_string(query, has_version_1_2() ? "OpenCL C 1.2 " : "OpenCL C 1.1 ");
    case CL_DEVICE_EXTENSIONS: return answer_string(query, extensions_of(1, &device).text);
    case CL_DEVICE_BUILT_IN_KERNELS: return answer_string(query, "");
    case CL_DEVICE_PLATFORM: return ANSWER(query, cl_platform_id, the_platform);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return ANSWER(query, cl_uint, device->pe_count);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: /* nominal: PEs run at the host's speed */
        return ANSWER(query, cl_uint, divide_rounding_up(profile->classes[0].clock, 1000000));
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return ANSWER(query, size_t, profile->largest_group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return answer_bytes(query, item_sizes, sizeof item_sizes);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return ANSWER(query, cl_ulong, cache_size());
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(query, cl_device_fp_config,
                      FLOATING_POINT |
                          (has_version_1_2() ? CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : 0));
    default: return answer_limits(query, device);
    }
}
