#include "runtime/commands/command.h"

#include "runtime/graph/graph.h"
#include "runtime/graph/recycling.h"

#include <string.h>

bool begin_request(const char *call, const struct request *request) {
    begin_call(call);
    return check_queue(request->queue) &&
           REQUIRE((request->wait_count > 0) == (request->wait_list != NULL),
                   CL_INVALID_EVENT_WAIT_LIST,
                   "num_events_in_wait_list is %u, but event_wait_list is %snull",
                   request->wait_count, request->wait_list ? "not " : "") &&
           check_events(request->queue->context, request->wait_count, request->wait_list,
                        CL_INVALID_EVENT_WAIT_LIST);
}

bool check_memory(cl_command_queue queue, cl_mem memory, const char *argument) {
    return check_handle(memory, &memory_type, argument) &&
           REQUIRE(memory->context == queue->context, CL_INVALID_CONTEXT,
                   "%s and command_queue are from different contexts", argument);
}

bool check_buffer(cl_command_queue queue, cl_mem buffer, const char *argument) {
    return check_memory(queue, buffer, argument) &&
           REQUIRE(is_buffer(buffer), CL_INVALID_MEM_OBJECT, "%s is an image", argument);
}

bool check_image(cl_command_queue queue, cl_mem image, const char *argument) {
    return check_memory(queue, image, argument) &&
           REQUIRE(is_image(image), CL_INVALID_MEM_OBJECT, "%s is a buffer", argument);
}

void *command_create(const struct request *request, struct command_size size, void **extra) {
    size_t held_at = size.struct_size + (request->wait_count + 1UL) * sizeof(struct dependency);
    size_t extra_at = held_at + size.held_count * sizeof(void *), total = 0;
    bool is_too_large = __builtin_add_overflow(
        extra_at + (size.extra_size ? KERNEL_MEMORY_ALIGNMENT : 0), size.extra_size, &total);
    char *memory = is_too_large ? NULL : recycling_allocate(total);
    if (!REQUIRE(memory, CL_OUT_OF_HOST_MEMORY, "no memory for the command"))
        return NULL;
    if (extra)
        *extra = memory + extra_at + -(uintptr_t)(memory + extra_at) % KERNEL_MEMORY_ALIGNMENT;

    cl_event command = memset(memory, 0, size.struct_size);
    cl_command_queue queue = request->queue;
    cl_command_queue_properties properties = queue->properties;
    event_initialize(command, queue->context, request->type, CL_QUEUED);
    command->queue = retain(queue);
    command->dependencies = (struct dependency *)(memory + size.struct_size);
    command->held = (void **)(memory + held_at);
    command->is_profiled = properties & CL_QUEUE_PROFILING_ENABLE;
    command->follows_all = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    return command;
}

void command_hold(cl_event command, void *object) {
    command->held[command->held_count++] = retain(object);
}

void command_discard(cl_event command) {
    graph_release_held(command);
    release(command);
}

static bool await_success(cl_event command) {
    cl_int status = graph_wait(command);
    return REQUIRE(status >= 0, status,
                   "the command, or an event in event_wait_list, ended with an error") &&
           check_no_work_lost(command->queue);
}

cl_int command_enqueue(const struct request *request, cl_event command) {
    if (request->event || request->blocks)
        retain(command);
    graph_add(command, request->wait_count, request->wait_list, request->blocks);
    bool has_failed = request->blocks && !await_success(command);
    if (request->event && !has_failed)
        *request->event = command;
    else if (request->blocks)
        release(command);
    return call_status();
}

cl_event command_create_empty(const struct request *request, cl_uint count, const cl_mem *objects) {
    cl_event command =
        command_create(request, (struct command_size){sizeof *command, count, 0}, NULL);
    for (cl_uint i = 0; command && i < count; i++)
        command_hold(command, objects[i]);
    return command;
}

cl_int command_enqueue_empty(const struct request *request) {
    cl_event command = command_create_empty(request, 0, NULL);
    return command ? command_enqueue(request, command) : call_status();
}
