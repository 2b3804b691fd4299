/* Native kernels: a function of the host program, run on one PE as a single work-group. */
#include "runtime/commands/reservation.h"
#include "runtime/objects/memory.h"

#include <fenv.h>
#include <string.h>

struct native_kernel {
    struct pe_command command;
    void(CL_CALLBACK *function)(void *arguments);
    void *arguments;
};

static void call_function(const struct kernel_launch *launch, struct pe_context *pe,
                          uint64_t first_group, uint64_t end_group) {
    (void)pe, (void)first_group, (void)end_group;
    const struct native_kernel *native = launch->arguments;
    native->function(native->arguments);
    fesetenv(FE_DFL_ENV); /* later kernels count on it */
}

static const struct kernel_code *current_code(struct array_launch *launch) {
    (void)launch;
    static const struct kernel_code code = {.entry = call_function};
    return &code;
}

static const struct array_launch_calls calls = {current_code, NULL, pe_command_yielded,
                                                pe_command_finished};

static bool check_buffers(cl_command_queue queue, const char *args, size_t size, cl_uint count,
                          const cl_mem *buffers, const void **places) {
    if (!REQUIRE((count > 0) == (buffers != NULL) && (count > 0) == (places != NULL),
                 CL_INVALID_VALUE, "num_mem_objects is %u, which mem_list or args_mem_loc belies",
                 count))
        return false;
    for (cl_uint i = 0; i < count; i++) {
        size_t offset = (uintptr_t)places[i] - (uintptr_t)args;
        if (!REQUIRE(offset < size && size - offset >= sizeof(void *), CL_INVALID_VALUE,
                     "entry %u of args_mem_loc is not within args", i) ||
            (buffers[i] && !check_buffer(queue, buffers[i], "an entry of mem_list")))
            return false;
    }
    return true;
}

cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *user_func)(void *),
                             void *args, size_t cb_args, cl_uint num_mem_objects,
                             const cl_mem *mem_list, const void **args_mem_loc, cl_uint num_events,
                             const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_NATIVE_KERNEL, queue, num_events, wait_list, event, false};
    if (!begin_request(__func__, &request) ||
        !REQUIRE(device_runs_host_functions(queue->device), CL_INVALID_OPERATION,
                 "the device cannot run functions of the host") ||
        !REQUIRE(user_func, CL_INVALID_VALUE, "user_func is null") ||
        !REQUIRE((cb_args > 0) == (args != NULL), CL_INVALID_VALUE,
                 "cb_args is %zu, but args is %snull", cb_args, args ? "not " : "") ||
        !check_buffers(queue, args, cb_args, num_mem_objects, mem_list, args_mem_loc))
        return call_status();

    struct pe_demand demand;
    find_plain_demand(NULL, queue->device, &demand);
    void *copy = NULL;
    struct command_size size = {sizeof(struct native_kernel), num_mem_objects, cb_args};
    struct native_kernel *native = pe_command_create(&request, size, args ? &copy : NULL, &demand);
    if (!native)
        return call_status();
    native->function = user_func;
    native->arguments = args ? memcpy(copy, args, cb_args) : NULL;
    for (cl_uint i = 0; args && i < num_mem_objects; i++) {
        void *address = mem_list[i] ? mem_list[i]->data : NULL;
        memcpy((char *)copy + ((const char *)args_mem_loc[i] - (char *)args), &address,
               sizeof address);
        command_hold(&native->command.event, mem_list[i]);
    }
    struct array_launch *launch = &native->command.launch;
    launch->calls = &calls;
    launch->kernel.arguments = native;
    launch->group_count = launch->group_granule = 1;
    native->command.may_wait = true;
    if (!pe_command_provide(&native->command) ||
        !notify_launch_made(&native->command, (struct launch_origin){0})) {
        command_discard(&native->command.event);
        return call_status();
    }
    return command_enqueue(&request, &native->command.event);
}
