/* Creating and describing programs. Building them is in build.c. */
#include "runtime/objects/program.h"

#include "runtime/info.h"

#include <stdlib.h>
#include <string.h>

void build_clear(struct device_build *build) {
    program_release(build->code);
    free(build->options);
    free(build->log);
    *build = (struct device_build){.status = CL_BUILD_NONE};
}

static void destroy_program(void *object) {
    cl_program program = object;
    for (cl_uint i = 0; i < program->device_count; i++) {
        build_clear(&program->builds[i]);
        device_release(program->devices[i]);
    }
    free(program->source);
    release(program->context);
    free(program);
}

const struct object_type program_type = {"a program", CL_INVALID_PROGRAM, destroy_program};

bool check_device_list(cl_uint count, const cl_device_id *list, cl_uint allowed_count,
                       const cl_device_id *allowed) {
    bool valid = REQUIRE((count > 0) == (list != NULL), CL_INVALID_VALUE,
                         "num_devices is %u, but device_list is %snull", count, list ? "not " : "");
    for (cl_uint i = 0; valid && i < count; i++)
        valid = check_handle(list[i], &device_object_type, "an entry of device_list") &&
                REQUIRE(device_index(allowed, allowed_count, list[i]) < allowed_count,
                        CL_INVALID_DEVICE,
                        "entry %u of device_list is not a device of the program or context", i);
    return valid;
}

cl_program program_object_create(cl_context context, enum program_origin origin,
                                 cl_uint device_count, const cl_device_id *devices) {
    size_t size_per_device = sizeof(struct device_build) + sizeof(cl_device_id);
    cl_program program =
        object_create(&program_type, sizeof *program + device_count * size_per_device);
    if (!program)
        return NULL;
    program->context = retain(context);
    program->origin = origin;
    program->device_count = device_count;
    program->devices = (cl_device_id *)(program->builds + device_count);
    for (cl_uint i = 0; i < device_count; i++) {
        program->devices[i] = device_retain(devices[i]);
        program->builds[i].status = CL_BUILD_NONE;
    }
    return program;
}

struct device_build *program_build_for(cl_program program, cl_device_id device) {
    cl_uint index = device_index(program->devices, program->device_count, device);
    return index < program->device_count ? &program->builds[index] : NULL;
}

struct program *build_executable(const struct device_build *build) {
    bool runs = build && build->status == CL_BUILD_SUCCESS &&
                program_kind(build->code) == PROGRAM_EXECUTABLE;
    return runs ? build->code : NULL;
}

struct program *require_executable(cl_program program) {
    for (cl_uint i = 0; i < program->device_count && !program->is_building; i++)
        if (build_executable(&program->builds[i]))
            return program->builds[i].code;
    refuse(CL_INVALID_PROGRAM_EXECUTABLE, "program has not been built into an executable");
    return NULL;
}

/* Creating */

static size_t length_of(const char **strings, const size_t *lengths, cl_uint index) {
    return lengths && lengths[index] ? lengths[index] : strlen(strings[index]);
}

static bool join_source(cl_program program, cl_uint count, const char **strings,
                        const size_t *lengths) {
    size_t total = 1;
    for (cl_uint i = 0; i < count; i++)
        if (!REQUIRE(strings[i], CL_INVALID_VALUE, "entry %u of strings is null", i) ||
            !REQUIRE(!__builtin_add_overflow(total, length_of(strings, lengths, i), &total),
                     CL_OUT_OF_HOST_MEMORY, "lengths adds up to more than memory holds"))
            return false;
    program->source = allocate(total, 1);
    for (cl_uint i = 0; program->source && i < count; i++) {
        /* Applications often count a string's terminator in its length. */
        size_t length = length_of(strings, lengths, i);
        while (length && !strings[i][length - 1])
            length--;
        memcpy(program->source + program->source_length, strings[i], length);
        program->source_length += length;
    }
    return program->source != NULL;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    begin_call(__func__);
    if (!check_context(context) ||
        !REQUIRE(count && strings, CL_INVALID_VALUE, "strings is null or empty"))
        return call_result(NULL, errcode_ret);
    cl_program program =
        program_object_create(context, FROM_SOURCE, context->device_count, context->devices);
    if (program && !join_source(program, count, strings, lengths)) {
        release(program);
        program = NULL;
    }
    return call_result(program, errcode_ret);
}

static cl_int load_binary(cl_program program, const unsigned char *binary, size_t length,
                          cl_uint index) {
    const struct device_target *target = device_target(program->devices[index]);
    if (!REQUIRE(binary && length, CL_INVALID_VALUE, "entry %u of binaries is null or empty",
                 index))
        return CL_INVALID_VALUE;
    struct build_result result = program_load(binary, length, target->pointer_size, target->lacks);
    program->builds[index].code = result.program;
    if (!result.program)
        refuse(result.status == BUILD_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_BINARY,
               "entry %u of binaries cannot be loaded: %s", index, result.log ? result.log : "");
    free(result.log);
    return result.program ? CL_SUCCESS : call_status();
}

static bool check_required_devices(cl_context context, cl_uint count, const cl_device_id *list) {
    return check_context(context) &&
           REQUIRE(count && list, CL_INVALID_VALUE, "device_list is null or empty") &&
           check_device_list(count, list, context->device_count, context->devices);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id *device_list, const size_t *lengths,
                                     const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret) {
    begin_call(__func__);
    if (!check_required_devices(context, num_devices, device_list) ||
        !REQUIRE(lengths && binaries, CL_INVALID_VALUE, "lengths or binaries is null"))
        return call_result(NULL, errcode_ret);
    cl_program program = program_object_create(context, FROM_BINARY, num_devices, device_list);
    for (cl_uint i = 0; program && i < num_devices; i++) {
        cl_int status = load_binary(program, binaries[i], lengths[i], i);
        if (binary_status)
            binary_status[i] = status;
    }
    if (call_status() == CL_SUCCESS)
        return call_result(program, errcode_ret);
    release(program);
    return call_result(NULL, errcode_ret);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id *device_list,
                                             const char *kernel_names, cl_int *errcode_ret) {
    begin_call(__func__);
    if (check_required_devices(context, num_devices, device_list) && require_version_1_2())
        refuse(CL_INVALID_VALUE, "kernel_names is %s, but the devices have no built-in kernels",
               kernel_names ? kernel_names : "null");
    return call_result(NULL, errcode_ret);
}

cl_int clRetainProgram(cl_program program) {
    return retain_call(__func__, program, &program_type);
}

cl_int clReleaseProgram(cl_program program) {
    return release_call(__func__, program, &program_type);
}

/* Describing */

static cl_int answer_binary_sizes(const struct query *query, cl_program program) {
    cl_int status = answer_bytes(query, NULL, program->device_count * sizeof(size_t));
    size_t *sizes = query->value;
    for (cl_uint i = 0; status == CL_SUCCESS && sizes && i < program->device_count; i++)
        sizes[i] = program->builds[i].code ? program_binary_size(program->builds[i].code) : 0;
    return status;
}

static cl_int answer_binaries(const struct query *query, cl_program program) {
    cl_int status = answer_bytes(query, NULL, program->device_count * sizeof(unsigned char *));
    unsigned char **binaries = query->value;
    for (cl_uint i = 0; status == CL_SUCCESS && binaries && i < program->device_count; i++)
        if (binaries[i] && program->builds[i].code)
            program_save(program->builds[i].code, binaries[i]);
    return status;
}

static cl_int answer_kernel_names(const struct query *query, const struct program *code) {
    size_t count = program_kernel_count(code), size = count == 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(program_kernel(code, i)->name) + 1;
    cl_int status = answer_bytes(query, count == 0 ? "" : NULL, size);
    char *end = query->value;
    for (size_t i = 0; status == CL_SUCCESS && end && i < count; i++) {
        end = stpcpy(end, program_kernel(code, i)->name);
        if (i + 1 < count)
            *end++ = ';';
    }
    return status;
}

static cl_int answer_program_query(const struct query *query, cl_program program) {
    const struct program *code;
    switch (query->name) {
    case CL_PROGRAM_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(program));
    case CL_PROGRAM_CONTEXT: return ANSWER(query, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES: return ANSWER(query, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
        return answer_bytes(query, program->devices, program->device_count * sizeof(cl_device_id));
    case CL_PROGRAM_SOURCE: return answer_string(query, program->source);
    case CL_PROGRAM_IL: return answer_bytes(query, NULL, 0);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return require_executable(program) ? ANSWER(query, cl_bool, CL_FALSE) : call_status();
    case CL_PROGRAM_BINARY_SIZES: return answer_binary_sizes(query, program);
    case CL_PROGRAM_BINARIES: return answer_binaries(query, program);
    case CL_PROGRAM_NUM_KERNELS:
        code = require_executable(program);
        return code ? ANSWER(query, size_t, program_kernel_count(code)) : call_status();
    case CL_PROGRAM_KERNEL_NAMES:
        code = require_executable(program);
        return code ? answer_kernel_names(query, code) : call_status();
    default: return answer_unknown(query);
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    struct query query = {param_name, param_value_size, param_value, param_value_size_ret};
    if (check_program(program) && check_query_version(&query)) {
        objects_lock();
        answer_program_query(&query, program);
        objects_unlock();
    }
    return call_status();
}

static cl_int answer_build_query(const struct query *query, const struct device_build *build) {
    static const cl_program_binary_type binary_types[] = {
        [PROGRAM_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        [PROGRAM_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
        [PROGRAM_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
    };
    switch (query->name) {
    case CL_PROGRAM_BUILD_STATUS: return ANSWER(query, cl_build_status, build->status);
    case CL_PROGRAM_BUILD_OPTIONS: return answer_string(query, build->options);
    case CL_PROGRAM_BUILD_LOG: return answer_string(query, build->log);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: return ANSWER(query, size_t, 0);
    case CL_PROGRAM_BINARY_TYPE:
        return ANSWER(query, cl_program_binary_type,
                      build->code ? binary_types[program_kind(build->code)]
                                  : CL_PROGRAM_BINARY_TYPE_NONE);
    default: return answer_unknown(query);
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                             cl_program_build_info param_name, size_t param_value_size,
                             void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    struct query query = {param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_program(program) || !check_handle(device, &device_object_type, "device"))
        return call_status();
    const struct device_build *build = program_build_for(program, device);
    if (REQUIRE(build, CL_INVALID_DEVICE, "device is not a device of program") &&
        check_query_version(&query)) {
        objects_lock();
        answer_build_query(&query, build);
        objects_unlock();
    }
    return call_status();
}
