/* Markers and barriers: commands that only wait. */
#include "runtime/commands/command.h"

static cl_int enqueue_marker(const struct request *request) {
    cl_event command = command_create_empty(request, 0, NULL);
    if (!command)
        return call_status();
    command->follows_all |= request->wait_count == 0;
    command->is_barrier = request->type == CL_COMMAND_BARRIER;
    return command_enqueue(request, command);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint num_events,
                                   const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_MARKER, queue, num_events, wait_list, event, false};
    bool valid = begin_request(__func__, &request) && require_version_1_2();
    return valid ? enqueue_marker(&request) : call_status();
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint num_events,
                                    const cl_event *wait_list, cl_event *event) {
    struct request request = {CL_COMMAND_BARRIER, queue, num_events, wait_list, event, false};
    bool valid = begin_request(__func__, &request) && require_version_1_2();
    return valid ? enqueue_marker(&request) : call_status();
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    struct request request = {.type = CL_COMMAND_MARKER, .queue = queue, .event = event};
    bool valid =
        begin_request(__func__, &request) && REQUIRE(event, CL_INVALID_VALUE, "event is null");
    return valid ? enqueue_marker(&request) : call_status();
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    struct request request = {.type = CL_COMMAND_BARRIER, .queue = queue};
    return begin_request(__func__, &request) ? enqueue_marker(&request) : call_status();
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint num_events,
                              const cl_event *event_list) {
    begin_call(__func__);
    struct request request = {CL_COMMAND_BARRIER, queue, num_events, event_list, NULL, false};
    bool valid =
        check_queue(queue) &&
        REQUIRE(num_events && event_list, CL_INVALID_VALUE, "event_list is null or empty") &&
        check_events(queue->context, num_events, event_list, CL_INVALID_EVENT);
    return valid ? enqueue_marker(&request) : call_status();
}
