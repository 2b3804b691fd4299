/* Setting and describing the arguments of kernels. */
#include "runtime/info.h"
#include "runtime/objects/kernel.h"
#include "runtime/objects/memory.h"
#include "runtime/objects/sampler.h"
#include "runtime/objects/svm.h"

#include <string.h>

static const cl_mem_object_type memory_types[] = {
    [PARAMETER_BUFFER] = CL_MEM_OBJECT_BUFFER,
    [PARAMETER_IMAGE_1D] = CL_MEM_OBJECT_IMAGE1D,
    [PARAMETER_IMAGE_1D_ARRAY] = CL_MEM_OBJECT_IMAGE1D_ARRAY,
    [PARAMETER_IMAGE_1D_BUFFER] = CL_MEM_OBJECT_IMAGE1D_BUFFER,
    [PARAMETER_IMAGE_2D] = CL_MEM_OBJECT_IMAGE2D,
    [PARAMETER_IMAGE_2D_ARRAY] = CL_MEM_OBJECT_IMAGE2D_ARRAY,
    [PARAMETER_IMAGE_3D] = CL_MEM_OBJECT_IMAGE3D,
};

/* One call of clSetKernelArg. */
struct assignment {
    cl_kernel kernel;
    const struct kernel_parameter *parameter;
    struct argument *argument;
    size_t size;
    const void *value;
};

static bool check_size(const struct assignment *given, size_t size) {
    return REQUIRE(given->size == size, CL_INVALID_ARG_SIZE, "arg_size is %zu, but %s %s takes %zu",
                   given->size, given->parameter->type_name, given->parameter->name, size);
}

static bool check_value(const struct assignment *given) {
    return REQUIRE(given->value, CL_INVALID_ARG_VALUE, "arg_value is null for %s",
                   given->parameter->name);
}

static void store(const struct assignment *given, const void *bytes, size_t size) {
    memcpy(given->kernel->argument_block + given->parameter->offset, bytes, size);
}

static bool set_value(const struct assignment *given) {
    if (!check_value(given) || !check_size(given, given->parameter->size))
        return false;
    store(given, given->value, given->size);
    return true;
}

static bool set_local(const struct assignment *given) {
    const char *name = given->parameter->name;
    if (!REQUIRE(!given->value, CL_INVALID_ARG_VALUE, "arg_value is not null for local %s", name) ||
        !REQUIRE(given->size > 0, CL_INVALID_ARG_SIZE, "arg_size is 0 for local %s", name))
        return false;
    given->argument->local_size = given->size;
    return true;
}

static bool set_sampler(const struct assignment *given) {
    cl_sampler sampler = NULL;
    if (!check_size(given, sizeof sampler))
        return false;
    if (given->value)
        memcpy(&sampler, given->value, sizeof sampler);
    if (!REQUIRE(object_has_type(sampler, &sampler_type) &&
                     sampler->context == given->kernel->program->context,
                 CL_INVALID_SAMPLER, "arg_value for %s is not a sampler of the kernel's context",
                 given->parameter->name))
        return false;
    store(given, &sampler->bits, sizeof sampler->bits);
    return true;
}

static bool check_memory_argument(const struct assignment *given, cl_mem memory) {
    const struct kernel_parameter *parameter = given->parameter;
    cl_mem_flags forbidden = parameter->access == ACCESS_READ_ONLY    ? CL_MEM_WRITE_ONLY
                             : parameter->access == ACCESS_WRITE_ONLY ? CL_MEM_READ_ONLY
                             : parameter->access == ACCESS_READ_WRITE
                                 ? CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY
                                 : 0;
    return REQUIRE(object_has_type(memory, &memory_type) &&
                       memory->context == given->kernel->program->context,
                   CL_INVALID_MEM_OBJECT,
                   "arg_value for %s is not a memory object of the kernel's context",
                   parameter->name) &&
           REQUIRE(memory->type == memory_types[parameter->kind], CL_INVALID_MEM_OBJECT,
                   "arg_value is the wrong kind of memory object for %s %s", parameter->type_name,
                   parameter->name) &&
           REQUIRE(!(memory->flags & forbidden), CL_INVALID_ARG_VALUE,
                   "the image's flags forbid the access that %s is declared with", parameter->name);
}

static void replace_memory(struct argument *argument, cl_mem memory) {
    if (argument->memory == memory)
        return;
    memory_release_weakly(argument->memory);
    argument->memory = memory_retain_weakly(memory);
}

static bool set_memory(const struct assignment *given) {
    bool takes_buffer = given->parameter->kind == PARAMETER_BUFFER;
    cl_mem memory = NULL;
    if (!check_size(given, sizeof memory) || (!takes_buffer && !check_value(given)))
        return false;
    if (given->value)
        memcpy(&memory, given->value, sizeof memory);
    if ((memory || !takes_buffer) && !check_memory_argument(given, memory))
        return false;
    const void *address = !memory ? NULL : takes_buffer ? memory->data : (void *)&memory->image;
    store(given, &address, sizeof address);
    if (address && !takes_buffer)
        memcpy(given->kernel->argument_block + given->parameter->descriptor_offset, address,
               sizeof memory->image);
    replace_memory(given->argument, memory);
    return true;
}

static bool assign(const struct assignment *given) {
    switch (given->parameter->kind) {
    case PARAMETER_VALUE: return set_value(given);
    case PARAMETER_LOCAL: return set_local(given);
    case PARAMETER_SAMPLER: return set_sampler(given);
    default: return set_memory(given);
    }
}

static bool check_index(cl_kernel kernel, cl_uint index) {
    return check_kernel(kernel) &&
           REQUIRE(index < kernel->signature->parameter_count, CL_INVALID_ARG_INDEX,
                   "arg_index is %u, but %s has %zu arguments", index, kernel->signature->name,
                   kernel->signature->parameter_count);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value) {
    begin_call(__func__);
    if (!check_index(kernel, arg_index))
        return call_status();
    struct assignment given = {kernel, &kernel->signature->parameters[arg_index],
                               &kernel->arguments[arg_index], arg_size, arg_value};
    if (!assign(&given))
        return call_status();
    given.argument->is_set = true;
    return CL_SUCCESS;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value) {
    begin_call(__func__);
    if (!require_version_3_0() || !check_index(kernel, arg_index) ||
        !require_svm(kernel->program->context))
        return call_status();
    const struct kernel_parameter *parameter = &kernel->signature->parameters[arg_index];
    cl_mem allocation = NULL;
    if (REQUIRE(parameter->kind == PARAMETER_BUFFER, CL_INVALID_ARG_VALUE,
                "%s is not a global or constant pointer", parameter->name) &&
        (!arg_value || (allocation = require_svm_range(kernel->program->context, arg_value, 0,
                                                       CL_INVALID_ARG_VALUE, "arg_value")))) {
        kernel_set_value(kernel, arg_index, &arg_value);
        replace_memory(&kernel->arguments[arg_index], allocation);
    }
    return call_status();
}

static bool check_svm_pointers(cl_context context, const void *const *pointers, size_t size) {
    bool valid = REQUIRE(size % sizeof *pointers == 0 && (pointers || !size), CL_INVALID_VALUE,
                         "param_value is not an array of pointers");
    for (size_t i = 0; valid && i < size / sizeof *pointers; i++)
        valid = !pointers[i] || require_svm_range(context, pointers[i], 0, CL_INVALID_VALUE,
                                                  "an entry of param_value");
    return valid;
}

/* Every launch can reach all of its context's allocations, so there is nothing to keep. */
cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                           size_t param_value_size, const void *param_value) {
    begin_call(__func__);
    if (!require_version_3_0() || !check_kernel(kernel) || !require_svm(kernel->program->context))
        return call_status();
    if (param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        check_svm_pointers(kernel->program->context, param_value, param_value_size);
    else if (param_name != CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
        refuse(CL_INVALID_VALUE, "param_name is 0x%X", param_name);
    else if (!param_value || param_value_size != sizeof(cl_bool))
        refuse(CL_INVALID_VALUE, "param_value is not a cl_bool");
    else if (*(const cl_bool *)param_value)
        refuse(CL_INVALID_OPERATION, "the devices have no fine-grained system SVM");
    return call_status();
}

void kernel_set_value(cl_kernel kernel, size_t index, const void *value) {
    const struct kernel_parameter *parameter = &kernel->signature->parameters[index];
    memcpy(kernel->argument_block + parameter->offset, value, parameter->size);
    kernel->arguments[index].is_set = true;
}

void kernel_set_buffer(cl_kernel kernel, size_t index, cl_mem buffer) {
    const void *address = buffer ? buffer->data : NULL;
    kernel_set_value(kernel, index, &address);
    replace_memory(&kernel->arguments[index], buffer);
}

/* An array of any type takes a multiple of that type's alignment. So small arrays need little
 * padding, and a kernel can use all of the local memory. */
uint64_t alignment_for_size(uint64_t size) {
    uint64_t alignment = 1;
    while (alignment < KERNEL_MEMORY_ALIGNMENT && 2 * alignment <= size)
        alignment *= 2;
    return alignment;
}

uint64_t kernel_lay_out_local_memory(cl_kernel kernel, const struct kernel_signature *signature,
                                     char *argument_block) {
    uint64_t used = signature->local_size;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        uint64_t size = smaller_of(kernel->arguments[i].local_size, UINT32_MAX);
        if (size == 0)
            continue;
        uint64_t offset = round_up(used, alignment_for_size(size));
        if (argument_block)
            memcpy(argument_block + signature->parameters[i].offset, &offset, sizeof offset);
        used = offset + size;
    }
    return used;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name,
                          size_t param_value_size, void *param_value,
                          size_t *param_value_size_ret) {
    static const cl_kernel_arg_address_qualifier spaces[] = {
        [SPACE_PRIVATE] = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        [SPACE_GLOBAL] = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        [SPACE_CONSTANT] = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        [SPACE_LOCAL] = CL_KERNEL_ARG_ADDRESS_LOCAL,
    };
    static const cl_kernel_arg_access_qualifier accesses[] = {
        [ACCESS_NONE] = CL_KERNEL_ARG_ACCESS_NONE,
        [ACCESS_READ_ONLY] = CL_KERNEL_ARG_ACCESS_READ_ONLY,
        [ACCESS_WRITE_ONLY] = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
        [ACCESS_READ_WRITE] = CL_KERNEL_ARG_ACCESS_READ_WRITE,
    };
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_index(kernel, arg_indx) || !require_version_1_2() ||
        !REQUIRE(kernel->signature->has_argument_info, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                 "kernel was built without -cl-kernel-arg-info"))
        return call_status();
    const struct kernel_parameter *parameter = &kernel->signature->parameters[arg_indx];
    switch (param_name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return ANSWER(query, cl_uint, spaces[parameter->space]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return ANSWER(query, cl_uint, accesses[parameter->access]);
    case CL_KERNEL_ARG_TYPE_NAME: return answer_string(query, parameter->type_name);
    case CL_KERNEL_ARG_NAME: return answer_string(query, parameter->name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(query, cl_kernel_arg_type_qualifier,
                      (parameter->is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
                          (parameter->is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
                          (parameter->is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0));
    default: return answer_unknown(query);
    }
}
