/* Creating and describing kernels. */
#include "runtime/objects/kernel.h"

#include "compiler/jit/launch.h"
#include "runtime/info.h"
#include "runtime/objects/memory.h"

#include <stdlib.h>
#include <string.h>

/* Forbids rebuilding the program. Each kernel holds this, as does a call that is creating some. */
static struct program *hold_builds(cl_program program) {
    objects_lock();
    struct program *code = require_executable(program);
    program->kernel_count += code != NULL;
    objects_unlock();
    return code;
}

static void count_kernels(cl_program program, int change) {
    objects_lock();
    program->kernel_count += change;
    objects_unlock();
}

static void let_go_of_builds(cl_program program) {
    count_kernels(program, -1);
}

static void destroy_kernel(void *object) {
    cl_kernel kernel = object;
    for (size_t i = 0; i < kernel->argument_count; i++)
        memory_release_weakly(kernel->arguments[i].memory);
    let_go_of_builds(kernel->program);
    release(kernel->program);
    free(kernel->bindings);
    if (kernel->original)
        kernel->original->brief_item_count = kernel->brief_item_count;
    else
        free(kernel->c_kernel);
    release(kernel->original);
    free(kernel->arguments);
    free(kernel->argument_block);
    free(kernel->pinned_pes);
    free(kernel->latest_split);
    free(kernel);
}

const struct object_type kernel_type = {"a kernel", CL_INVALID_KERNEL, destroy_kernel};

/* The kernel's index, or the number of kernels if there is none of that name. */
static size_t find_kernel(const struct program *code, const char *name) {
    size_t index = 0, count = program_kernel_count(code);
    while (index < count && strcmp(program_kernel(code, index)->name, name) != 0)
        index++;
    return index;
}

static bool take_same_arguments(const struct kernel_signature *a,
                                const struct kernel_signature *b) {
    bool same = a->parameter_count == b->parameter_count;
    for (size_t i = 0; same && i < a->parameter_count; i++) {
        const struct kernel_parameter *x = &a->parameters[i], *y = &b->parameters[i];
        same = x->kind == y->kind && x->offset == y->offset && x->size == y->size;
    }
    return same;
}

/* Devices may have been built with different options, and so have different kernels. */
static bool bind_devices(cl_kernel kernel, const struct program *first, size_t first_index) {
    const struct kernel_signature *signature = kernel->signature;
    for (cl_uint i = 0; i < kernel->program->device_count; i++) {
        struct program *code = build_executable(&kernel->program->builds[i]);
        if (!code)
            continue;
        size_t index = code == first ? first_index : find_kernel(code, signature->name);
        if (!REQUIRE(index < program_kernel_count(code) &&
                         take_same_arguments(signature, program_kernel(code, index)),
                     CL_INVALID_KERNEL_DEFINITION, "%s differs between the program's devices",
                     signature->name))
            return false;
        kernel->bindings[i] = (struct kernel_binding){
            .signature = program_kernel(code, index), .code = code, .index = index};
    }
    return true;
}

cl_kernel kernel_object_create(cl_program program, const struct kernel_signature *signature) {
    cl_kernel kernel = object_create(&kernel_type, sizeof *kernel);
    if (!kernel)
        return NULL;
    count_kernels(program, 1);
    kernel->program = retain(program);
    kernel->signature = signature;
    kernel->reserved_count = settings_reservation(signature->name);
    kernel->reserved_by_setting = true;
    kernel->bindings = allocate(program->device_count, sizeof *kernel->bindings);
    kernel->arguments = allocate(signature->parameter_count, sizeof *kernel->arguments);
    kernel->argument_count = kernel->arguments ? signature->parameter_count : 0;
    kernel->argument_block = allocate(signature->argument_block_size, 1);
    if (kernel->bindings && kernel->arguments && kernel->argument_block)
        return kernel;
    release(kernel);
    return NULL;
}

static cl_kernel copy_state(cl_kernel original, const struct kernel_signature *signature) {
    cl_kernel copy = kernel_object_create(original->program, signature);
    if (!copy)
        return NULL;
    memcpy(copy->arguments, original->arguments,
           original->signature->parameter_count * sizeof *copy->arguments);
    for (size_t i = 0; i < original->argument_count; i++)
        memory_retain_weakly(copy->arguments[i].memory);
    memcpy(copy->argument_block, original->argument_block,
           original->signature->argument_block_size);
    copy->reserved_count = original->reserved_count;
    copy->reserved_by_setting = original->reserved_by_setting;
    if (!original->pinned_pes)
        return copy;
    copy->pinned_pes = allocate(copy->reserved_count, sizeof(pe_id));
    if (!copy->pinned_pes) {
        release(copy);
        return NULL;
    }
    memcpy(copy->pinned_pes, original->pinned_pes, copy->reserved_count * sizeof(pe_id));
    return copy;
}

static cl_kernel copy_bound(cl_kernel original) {
    cl_kernel copy = copy_state(original, original->signature);
    if (!copy)
        return NULL;
    memcpy(copy->bindings, original->bindings,
           original->program->device_count * sizeof *copy->bindings);
    copy->brief_item_count = original->brief_item_count;
    return copy;
}

cl_kernel kernel_copy(cl_kernel original) {
    cl_kernel copy = copy_bound(original);
    if (copy) {
        copy->original = retain(original);
        copy->c_kernel = original->c_kernel;
    }
    return copy;
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int *errcode_ret) {
    begin_call(__func__);
    if (!require_version_3_0() || !check_kernel(source_kernel))
        return call_result(NULL, errcode_ret);
    /* Only a C function needs its original to stay. */
    return call_result((source_kernel->c_kernel ? kernel_copy : copy_bound)(source_kernel),
                       errcode_ret);
}

cl_kernel kernel_derive(cl_kernel original, struct program *code) {
    cl_kernel derived = copy_state(original, program_kernel(code, 0));
    for (cl_uint i = 0; derived && i < original->program->device_count; i++)
        derived->bindings[i] =
            (struct kernel_binding){.signature = derived->signature, .code = code};
    return derived;
}

/* The builds must be held. */
static cl_kernel create_kernel(cl_program program, const struct program *code, size_t index) {
    cl_kernel kernel = kernel_object_create(program, program_kernel(code, index));
    if (!kernel || bind_devices(kernel, code, index))
        return kernel;
    release(kernel);
    return NULL;
}

cl_kernel clCreateKernel(cl_program program, const char *kernel_name, cl_int *errcode_ret) {
    begin_call(__func__);
    const struct program *code = check_program(program) ? hold_builds(program) : NULL;
    if (!code)
        return call_result(NULL, errcode_ret);
    cl_kernel kernel = NULL;
    if (REQUIRE(kernel_name, CL_INVALID_VALUE, "kernel_name is null")) {
        size_t index = find_kernel(code, kernel_name);
        if (REQUIRE(index < program_kernel_count(code), CL_INVALID_KERNEL_NAME,
                    "program has no kernel named %s", kernel_name))
            kernel = create_kernel(program, code, index);
    }
    let_go_of_builds(program);
    return call_result(kernel, errcode_ret);
}

static bool create_all(cl_program program, const struct program *code, cl_uint capacity,
                       cl_kernel *kernels) {
    size_t count = program_kernel_count(code);
    if (!REQUIRE(capacity >= count, CL_INVALID_VALUE, "num_kernels is %u, but program has %zu",
                 capacity, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        kernels[i] = create_kernel(program, code, i);
        if (!kernels[i]) {
            while (i > 0)
                release(kernels[--i]);
            return false;
        }
    }
    return true;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel *kernels,
                                cl_uint *num_kernels_ret) {
    begin_call(__func__);
    const struct program *code = check_program(program) ? hold_builds(program) : NULL;
    if (!code)
        return call_status();
    if ((!kernels || create_all(program, code, num_kernels, kernels)) && num_kernels_ret)
        *num_kernels_ret = (cl_uint)program_kernel_count(code);
    let_go_of_builds(program);
    return call_status();
}

cl_int clRetainKernel(cl_kernel kernel) {
    return retain_call(__func__, kernel, &kernel_type);
}

cl_int clReleaseKernel(cl_kernel kernel) {
    return release_call(__func__, kernel, &kernel_type);
}

const struct kernel_binding *kernel_binding_for(cl_kernel kernel, cl_device_id device) {
    cl_program program = kernel->program;
    for (; device; device = device->parent) {
        cl_uint index = device_index(program->devices, program->device_count, device);
        if (index < program->device_count && kernel->bindings[index].signature)
            return &kernel->bindings[index];
    }
    return NULL;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_kernel(kernel) || !check_query_version(query))
        return call_status();
    const struct kernel_signature *signature = kernel->signature;
    switch (param_name) {
    case CL_KERNEL_FUNCTION_NAME: return answer_string(query, signature->name);
    case CL_KERNEL_NUM_ARGS: return ANSWER(query, cl_uint, (cl_uint)signature->parameter_count);
    case CL_KERNEL_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(kernel));
    case CL_KERNEL_CONTEXT: return ANSWER(query, cl_context, kernel->program->context);
    case CL_KERNEL_PROGRAM: return ANSWER(query, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES: return answer_string(query, signature->attributes);
    default: return answer_unknown(query);
    }
}

static const struct kernel_signature *signature_on(cl_kernel kernel, cl_device_id device) {
    if (!device)
        return REQUIRE(kernel->program->device_count == 1, CL_INVALID_DEVICE,
                       "device is null, but kernel has several")
                   ? kernel->signature
                   : NULL;
    if (!check_handle(device, &device_object_type, "device"))
        return NULL;
    const struct kernel_binding *binding = kernel_binding_for(kernel, device);
    if (!REQUIRE(binding, CL_INVALID_DEVICE, "kernel was not built for device"))
        return NULL;
    return binding->signature;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    const struct kernel_signature *signature =
        check_kernel(kernel) ? signature_on(kernel, device) : NULL;
    if (!signature)
        return call_status();
    const struct device_target *target =
        device_target(device ? device : kernel->program->devices[0]);
    uint64_t local_size = kernel_lay_out_local_memory(kernel, signature, NULL);
    unsigned largest_group = largest_fitting_group(target, signature, local_size);
    switch (param_name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return ANSWER(query, size_t, largest_group);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer_bytes(query, signature->required_group_size,
                            sizeof signature->required_group_size);
    case CL_KERNEL_LOCAL_MEM_SIZE: return ANSWER(query, cl_ulong, local_size);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(query, size_t, smaller_of(LAUNCH_PREFERRED_GROUP_MULTIPLE, largest_group));
    case CL_KERNEL_PRIVATE_MEM_SIZE: return ANSWER(query, cl_ulong, signature->private_size);
    default: return answer_unknown(query);
    }
}
