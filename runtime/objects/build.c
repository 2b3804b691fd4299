/* Building, compiling and linking programs. All three finish before they return.
 *
 * Devices with the same target and input share the compiler's output. */
#include "runtime/objects/program.h"

#include <stdlib.h>
#include <string.h>

typedef void CL_CALLBACK build_notify(cl_program program, void *user_data);

/* One call's work. */
struct build {
    cl_program program;
    cl_uint device_count; /* 0 for all the program's devices */
    const cl_device_id *devices;
    const char *options;
    cl_int failure_code, bad_options_code;
    /* Makes the code for one device. */
    struct build_result (*make)(const struct build *build, cl_uint index);

    struct build_header *headers;
    cl_uint header_count;
    struct program **inputs; /* `input_count` of them for each device */
    cl_uint input_count;
};

static struct build_request source_request(const struct build *build, cl_uint index) {
    struct build_request request =
        target_build_request(device_target(build->program->devices[index]));
    request.source = build->program->source;
    request.length = build->program->source_length;
    request.options = build->options;
    request.headers = build->headers;
    request.header_count = build->header_count;
    return request;
}

static struct build_result make_executable(const struct build *build, cl_uint index) {
    if (build->program->origin == FROM_BINARY)
        return program_build_loaded(build->program->builds[index].code, build->options,
                                    settings_get()->cl_version);
    struct build_request request = source_request(build, index);
    return program_build(&request);
}

static struct build_result make_object(const struct build *build, cl_uint index) {
    struct build_request request = source_request(build, index);
    return program_compile(&request);
}

static struct program **inputs_for(const struct build *build, cl_uint index) {
    return build->inputs + (size_t)index * build->input_count;
}

static struct build_result make_linked(const struct build *build, cl_uint index) {
    return program_link(inputs_for(build, index), build->input_count, build->options);
}

static bool is_chosen(const struct build *build, cl_uint index) {
    if (build->inputs)
        return inputs_for(build, index)[0] != NULL;
    /* A build for a device also serves its sub-devices, and they may stand in for it. */
    cl_program program = build->program;
    for (cl_uint i = 0; i < build->device_count; i++)
        if (program_build_for(program, build->devices[i]) == &program->builds[index])
            return true;
    return build->device_count == 0 || device_index(build->devices, build->device_count,
                                                    program->devices[index]) < build->device_count;
}

static bool begin_building(const struct build *build) {
    cl_program program = build->program;
    objects_lock();
    bool may_begin =
        REQUIRE(!program->is_building, CL_INVALID_OPERATION, "program is being built already") &&
        REQUIRE(program->kernel_count == 0, CL_INVALID_OPERATION, "program still has %u kernels",
                program->kernel_count);
    for (cl_uint i = 0; may_begin && i < program->device_count; i++)
        if (is_chosen(build, i))
            program->builds[i].status = CL_BUILD_IN_PROGRESS;
    program->is_building |= may_begin;
    objects_unlock();
    return may_begin;
}

static void refuse_result(const struct build *build, const struct build_result *result) {
    const cl_int codes[] = {
        [BUILD_FAILED] = build->failure_code,
        [BUILD_BAD_OPTIONS] = build->bad_options_code,
        [BUILD_BAD_BINARY] = CL_INVALID_BINARY,
        [BUILD_OUT_OF_MEMORY] = CL_OUT_OF_HOST_MEMORY,
    };
    const char *log = result->log ? result->log : "";
    const char *error = strstr(log, "error: ");
    while (error && error > log && error[-1] != '\n')
        error--;
    const char *line = error ? error : log;
    refuse(codes[result->status], "the build log says: %.*s", (int)strcspn(line, "\n"), line);
}

static char *copy_text(const char *text) {
    char *copy = text ? allocate(strlen(text) + 1, 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static void publish(const struct build *build, cl_uint index, const struct build_result *result) {
    cl_program program = build->program;
    struct device_build old = program->builds[index];
    struct device_build new = {result->program ? CL_BUILD_SUCCESS : CL_BUILD_ERROR,
                               copy_text(build->options), copy_text(result->log), result->program};
    if (!new.code && program->origin == FROM_BINARY)
        new.code = old.code; /* for another try */
    if (new.code)
        program_retain(new.code);
    objects_lock();
    program->builds[index] = new;
    objects_unlock();
    build_clear(&old);
}

static void discard_result(struct build_result *result) {
    program_release(result->program);
    free(result->log);
}

static void run_build(const struct build *build, build_notify *notify, void *user_data) {
    cl_program program = build->program;
    if (!begin_building(build))
        return;
    struct build_result result = {0};
    const struct device_target *built_for = NULL;
    for (cl_uint i = 0; i < program->device_count; i++) {
        if (!is_chosen(build, i))
            continue;
        const struct device_target *target = device_target(program->devices[i]);
        if (!built_for || program->origin != FROM_SOURCE || target->lacks != built_for->lacks ||
            target->pointer_size != built_for->pointer_size) {
            discard_result(&result);
            result = build->make(build, i);
            built_for = target;
            if (!result.program)
                refuse_result(build, &result);
        }
        publish(build, i, &result);
    }
    discard_result(&result);
    objects_lock();
    program->is_building = false;
    objects_unlock();

    struct call call = suspend_call();
    if (notify)
        notify(program, user_data);
    resume_call(call);
}

static bool check_build(const struct build *build, build_notify *notify, void *user_data) {
    return check_program(build->program) &&
           check_device_list(build->device_count, build->devices, build->program->device_count,
                             build->program->devices) &&
           check_user_data(notify, user_data);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, build_notify *pfn_notify, void *user_data) {
    begin_call(__func__);
    struct build build = {program,
                          num_devices,
                          device_list,
                          options,
                          .failure_code = CL_BUILD_PROGRAM_FAILURE,
                          .bad_options_code = CL_INVALID_BUILD_OPTIONS,
                          .make = make_executable};
    if (check_build(&build, pfn_notify, user_data) &&
        REQUIRE(program->origin == FROM_SOURCE || program->origin == FROM_BINARY,
                CL_INVALID_OPERATION, "program was made from neither source nor binaries"))
        run_build(&build, pfn_notify, user_data);
    return call_status();
}

static bool read_headers(struct build *build, const cl_program *headers, const char **names) {
    cl_uint count = build->header_count;
    if (!REQUIRE(
            (count > 0) == (headers != NULL) && (count > 0) == (names != NULL), CL_INVALID_VALUE,
            "num_input_headers is %u, which input_headers or header_include_names belies", count))
        return false;
    build->headers = allocate(count, sizeof *build->headers);
    for (cl_uint i = 0; build->headers && i < count; i++) {
        if (!check_handle(headers[i], &program_type, "an entry of input_headers") ||
            !REQUIRE(headers[i]->source, CL_INVALID_OPERATION, "header %u has no source", i) ||
            !REQUIRE(names[i], CL_INVALID_VALUE, "entry %u of header_include_names is null", i))
            return false;
        build->headers[i] =
            (struct build_header){names[i], headers[i]->source, headers[i]->source_length};
    }
    return build->headers != NULL;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        build_notify *pfn_notify, void *user_data) {
    begin_call(__func__);
    struct build build = {program,
                          num_devices,
                          device_list,
                          options,
                          .failure_code = CL_COMPILE_PROGRAM_FAILURE,
                          .bad_options_code = CL_INVALID_COMPILER_OPTIONS,
                          .make = make_object,
                          .header_count = num_input_headers};
    if (check_build(&build, pfn_notify, user_data) && require_version_1_2() &&
        read_headers(&build, input_headers, header_include_names) &&
        REQUIRE(program->origin == FROM_SOURCE, CL_INVALID_OPERATION, "program has no source"))
        run_build(&build, pfn_notify, user_data);
    free(build.headers);
    return call_status();
}

/* Retains the object or library that a program has for a device, if it has one. */
static struct program *take_linkable(cl_program program, cl_device_id device) {
    objects_lock();
    const struct device_build *build = program_build_for(program, device);
    struct program *code = build && !program->is_building ? build->code : NULL;
    if (code && program_kind(code) == PROGRAM_EXECUTABLE)
        code = NULL;
    if (code)
        program_retain(code);
    objects_unlock();
    return code;
}

/* A device needs code from all of the inputs, or from none, in which case it is left out. */
static bool take_inputs(const struct build *build, const cl_program *programs) {
    bool has_any = false;
    for (cl_uint device = 0; device < build->device_count; device++) {
        struct program **inputs = inputs_for(build, device);
        cl_uint found = 0;
        for (cl_uint i = 0; i < build->input_count; i++) {
            inputs[i] = take_linkable(programs[i], build->devices[device]);
            found += inputs[i] != NULL;
        }
        if (!REQUIRE(found == 0 || found == build->input_count, CL_INVALID_OPERATION,
                     "only %u of input_programs are compiled objects or libraries", found))
            return false;
        has_any |= found > 0;
    }
    return REQUIRE(has_any, CL_INVALID_OPERATION,
                   "none of input_programs is a compiled object or a library");
}

static bool check_inputs(cl_context context, cl_uint count, const cl_program *programs) {
    bool valid = REQUIRE(count && programs, CL_INVALID_VALUE, "input_programs is null or empty");
    for (cl_uint i = 0; valid && i < count; i++)
        valid = check_handle(programs[i], &program_type, "an entry of input_programs") &&
                REQUIRE(programs[i]->context == context, CL_INVALID_PROGRAM,
                        "entry %u of input_programs is from another context", i);
    return valid;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, build_notify *pfn_notify,
                         void *user_data, cl_int *errcode_ret) {
    begin_call(__func__);
    if (!check_context(context) || !require_version_1_2() ||
        !check_device_list(num_devices, device_list, context->device_count, context->devices) ||
        !check_user_data(pfn_notify, user_data) ||
        !check_inputs(context, num_input_programs, input_programs))
        return call_result(NULL, errcode_ret);

    struct build build = {.device_count = device_list ? num_devices : context->device_count,
                          .devices = device_list ? device_list : context->devices,
                          .options = options,
                          .failure_code = CL_LINK_PROGRAM_FAILURE,
                          .bad_options_code = CL_INVALID_LINKER_OPTIONS,
                          .make = make_linked,
                          .input_count = num_input_programs};
    size_t input_total = (size_t)build.device_count * build.input_count;
    build.inputs = allocate(input_total, sizeof *build.inputs);
    if (build.inputs && take_inputs(&build, input_programs))
        build.program =
            program_object_create(context, FROM_LINKING, build.device_count, build.devices);
    if (build.program)
        run_build(&build, NULL, NULL);
    for (size_t i = 0; build.inputs && i < input_total; i++)
        program_release(build.inputs[i]);
    free(build.inputs);

    /* A link that failed still gives a program, for its log. */
    if (call_status() != CL_SUCCESS && call_status() != CL_LINK_PROGRAM_FAILURE) {
        release(build.program);
        return call_result(NULL, errcode_ret);
    }
    call_result(build.program, errcode_ret);
    if (pfn_notify)
        pfn_notify(build.program, user_data);
    return build.program;
}
