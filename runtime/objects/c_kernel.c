#include "runtime/objects/c_kernel.h"

#include "runtime/objects/kernel.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARAMETER_NAME_SIZE = sizeof "args[4294967295]" };

/* The parameters are followed by their names, and then the kernel's. */
struct c_kernel {
    cl_kernel_function_manycl function;
    struct kernel_code code;
    struct kernel_signature signature;
    struct kernel_parameter parameters[];
};

/* Running */

static void *address_of(const struct kernel_parameter *parameter, const char *argument_block,
                        const struct pe_context *pe) {
    const void *slot = argument_block + parameter->offset;
    switch (parameter->kind) {
    case PARAMETER_BUFFER: return *(void *const *)slot;
    case PARAMETER_LOCAL: return (char *)pe->local_memory + *(const uint64_t *)slot;
    default: return (void *)slot;
    }
}

static cl_work_group_manycl describe_group(const struct kernel_launch *launch, unsigned pe,
                                           uint64_t number) {
    cl_work_group_manycl group = {
        .struct_size = sizeof group, .work_dim = (cl_uint)launch->dimensions, .pe_id = pe};
    for (unsigned d = 0; d < 3; d++) {
        group.global_offset[d] = launch->global_offset[d];
        group.global_size[d] = launch->global_size[d];
        group.local_size[d] = launch->local_size[d];
        group.num_groups[d] = launch->group_count[d];
        group.group_id[d] = number % launch->group_count[d];
        group.first_global_id[d] = group.global_offset[d] + group.group_id[d] * group.local_size[d];
        number /= launch->group_count[d];
    }
    return group;
}

static void run_groups(const struct kernel_launch *launch, struct pe_context *pe,
                       uint64_t first_group, uint64_t end_group) {
    const struct c_kernel *kernel = launch->constant_data;
    void **arguments = pe->scratch;
    for (size_t i = 0; i < kernel->signature.parameter_count; i++)
        arguments[i] = address_of(&kernel->parameters[i], launch->arguments, pe);
    for (uint64_t number = first_group; number < end_group; number++) {
        cl_work_group_manycl group = describe_group(launch, pe->id, number);
        kernel->function(&group, arguments);
    }
    fesetenv(FE_DFL_ENV); /* later kernels count on it */
}

/* Each group costs a call, so groups are made as large as they can be with one for each PE. */
static void choose_local_size(const struct launch_request *request, struct kernel_launch *launch) {
    const uint64_t *global = launch->global_size;
    uint64_t share = global[0] * global[1] * global[2] / request->pe_count;
    uint64_t room = smaller_of(share, request->largest_group);
    for (unsigned d = 0; d < 3; d++) {
        uint64_t size = larger_of(largest_divisor(global[d], room, 1), 1);
        launch->local_size[d] = size;
        room /= size;
    }
}

void c_kernel_prepare(const struct c_kernel *kernel, const struct launch_request *request,
                      struct kernel_launch *launch) {
    if (launch->local_size[0] == 0)
        choose_local_size(request, launch);
    for (unsigned d = 0; d < 3; d++)
        launch->group_count[d] = launch->global_size[d] / launch->local_size[d];
    launch->constant_data = kernel;
}

const struct kernel_code *c_kernel_code(const struct c_kernel *kernel) {
    return &kernel->code;
}

/* Creating */

static const struct kernel_parameter kinds[] = {
    [CL_KERNEL_ARG_BUFFER_MANYCL] = {.type_name = "buffer", .kind = PARAMETER_BUFFER},
    [CL_KERNEL_ARG_LOCAL_MANYCL] = {.type_name = "local", .kind = PARAMETER_LOCAL},
    [CL_KERNEL_ARG_VALUE_MANYCL] = {.type_name = "value", .kind = PARAMETER_VALUE},
};

static size_t size_of(cl_kernel_arg_desc_manycl description) {
    return description.kind == CL_KERNEL_ARG_VALUE_MANYCL ? description.size : sizeof(uint64_t);
}

static bool check_descriptions(cl_uint count, const cl_kernel_arg_desc_manycl *list) {
    if (!REQUIRE(list || count == 0, CL_INVALID_VALUE, "arg_descs is null"))
        return false;
    size_t room = DEVICE_ARGUMENTS_SIZE;
    for (cl_uint i = 0; i < count; i++) {
        cl_uint kind = list[i].kind;
        if (!REQUIRE(kind < COUNT_OF(kinds) && kinds[kind].type_name, CL_INVALID_VALUE,
                     "entry %u of arg_descs has the unknown kind %u", i, kind) ||
            !REQUIRE((list[i].size > 0) == (kind == CL_KERNEL_ARG_VALUE_MANYCL), CL_INVALID_VALUE,
                     "entry %u of arg_descs is a %s argument of size %zu; values, and only they, "
                     "have a size",
                     i, kinds[kind].type_name, list[i].size) ||
            !REQUIRE(size_of(list[i]) <= room, CL_INVALID_VALUE,
                     "arg_descs comes to more than %d bytes", DEVICE_ARGUMENTS_SIZE))
            return false;
        room -= size_of(list[i]);
    }
    return true;
}

static struct c_kernel *describe_function(const char *name, cl_kernel_function_manycl function,
                                          cl_uint count, const cl_kernel_arg_desc_manycl *list) {
    size_t size_per_parameter = sizeof(struct kernel_parameter) + PARAMETER_NAME_SIZE;
    size_t name_size = strlen(name) + 1;
    struct c_kernel *kernel = allocate(1, sizeof *kernel + count * size_per_parameter + name_size);
    if (!kernel)
        return NULL;
    char *names = (char *)(kernel->parameters + count);
    size_t block_size = 0;
    for (cl_uint i = 0; i < count; i++, names += PARAMETER_NAME_SIZE) {
        struct kernel_parameter *parameter = &kernel->parameters[i];
        *parameter = kinds[list[i].kind];
        snprintf(names, PARAMETER_NAME_SIZE, "args[%u]", i);
        parameter->name = names;
        parameter->size = size_of(list[i]);
        parameter->offset = round_up(block_size, alignment_for_size(parameter->size));
        block_size = parameter->offset + parameter->size;
    }
    kernel->function = function;
    kernel->code = (struct kernel_code){run_groups, count * sizeof(void *), NULL};
    kernel->signature = (struct kernel_signature){
        .name = memcpy(names, name, name_size),
        .attributes = "",
        .parameters = kernel->parameters,
        .parameter_count = count,
        .argument_block_size = block_size,
    };
    return kernel;
}

/* Like every kernel it has a program, which holds the context and the devices. */
static cl_kernel create_kernel(cl_context context, struct c_kernel *c_kernel) {
    cl_program program =
        program_object_create(context, FROM_FUNCTION, context->device_count, context->devices);
    cl_kernel kernel = program ? kernel_object_create(program, &c_kernel->signature) : NULL;
    release(program);
    if (!kernel) {
        free(c_kernel);
        return NULL;
    }
    kernel->c_kernel = c_kernel;
    for (cl_uint i = 0; i < context->device_count; i++)
        kernel->bindings[i].signature = &c_kernel->signature;
    return kernel;
}

cl_kernel clCreateKernelFromFunctionMANYCL(cl_context context, const cl_ulong *properties,
                                           const char *kernel_name,
                                           cl_kernel_function_manycl function, cl_uint num_args,
                                           const cl_kernel_arg_desc_manycl *arg_descs,
                                           cl_int *errcode_ret) {
    begin_call(__func__);
    if (!check_context(context) ||
        !REQUIRE(device_runs_host_functions(context->devices[0]), CL_INVALID_OPERATION,
                 "the devices cannot run functions of the host") ||
        !REQUIRE(!properties || !*properties, CL_INVALID_PROPERTY, "properties is not empty") ||
        !REQUIRE(kernel_name && *kernel_name, CL_INVALID_VALUE, "kernel_name is null or empty") ||
        !REQUIRE(function, CL_INVALID_VALUE, "function is null") ||
        !check_descriptions(num_args, arg_descs))
        return call_result(NULL, errcode_ret);
    struct c_kernel *c_kernel = describe_function(kernel_name, function, num_args, arg_descs);
    return call_result(c_kernel ? create_kernel(context, c_kernel) : NULL, errcode_ret);
}
