#include "runtime/graph/event.h"

#include "runtime/graph/graph.h"
#include "runtime/graph/recycling.h"
#include "runtime/info.h"

#include <stdlib.h>

/* A command may be destroyed under the graph's lock; a user event never is. */
static void destroy_event(void *object) {
    cl_event event = object;
    for (struct link *link; (link = list_pop(&event->callbacks));)
        free(CONTAINER_OF(link, struct event_callback, task.link));
    if (event->queue) {
        release(event->queue);
    } else {
        /* No one can set it now, so fail the commands that wait for it. */
        if (!list_is_empty(&event->dependents))
            context_report(
                event->context, CL_INVALID_EVENT,
                "a user event was released unset, so the commands that wait for it fail");
        graph_end_user_event(event, CL_INVALID_EVENT);
        release(event->context);
    }
    free(event->query_data);
    recycling_free(event);
}

const struct object_type event_type = {"an event", CL_INVALID_EVENT, destroy_event};

void event_initialize(cl_event event, cl_context context, cl_command_type type, cl_int status) {
    object_initialize(&event->object, &event_type);
    atomic_init(&event->status, status);
    event->object.listener = context->object.listener;
    event->context = context;
    event->type = type;
    list_clear(&event->dependents);
    list_clear(&event->callbacks);
    NOTIFY(event_made, event);
}

bool check_events(cl_context context, cl_uint count, const cl_event *events, cl_int invalid_code) {
    for (cl_uint i = 0; i < count; i++) {
        if (!REQUIRE(object_has_type(events[i], &event_type), invalid_code,
                     "entry %u of the list of events is not an event", i) ||
            !REQUIRE(events[i]->context == (context ? context : events[0]->context),
                     CL_INVALID_CONTEXT, "entry %u of the list of events is from another context",
                     i))
            return false;
    }
    return true;
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret) {
    begin_call(__func__);
    cl_event event = check_context(context) ? allocate(1, sizeof *event) : NULL;
    if (event)
        event_initialize(event, retain(context), CL_COMMAND_USER, CL_SUBMITTED);
    return call_result(event, errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status) {
    begin_call(__func__);
    if (!check_handle(event, &event_type, "event") ||
        !REQUIRE(event->type == CL_COMMAND_USER, CL_INVALID_EVENT, "event is not a user event") ||
        !REQUIRE(execution_status <= CL_COMPLETE, CL_INVALID_VALUE,
                 "execution_status is %d, neither CL_COMPLETE nor negative", execution_status))
        return call_status();
    retain(event); /* a thread that sees the status may release it at once */
    if (!graph_end_user_event(event, execution_status))
        refuse(CL_INVALID_OPERATION, "the status of event has been set before");
    release(event);
    return call_status();
}

cl_int clWaitForEvents(cl_uint num_events, const cl_event *event_list) {
    begin_call(__func__);
    if (!REQUIRE(num_events && event_list, CL_INVALID_VALUE, "event_list is null or empty") ||
        !check_events(NULL, num_events, event_list, CL_INVALID_EVENT))
        return call_status();
    /* A callback may release an event as it completes. */
    for (cl_uint i = 0; i < num_events; i++)
        retain(event_list[i]);
    for (cl_uint i = 0; i < num_events; i++) {
        cl_int status = graph_wait(event_list[i]);
        if (status < 0)
            refuse(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                   "entry %u of event_list ended with status %d", i, status);
        release(event_list[i]);
    }
    return call_status();
}

static void run_callback(struct task *task) {
    struct event_callback *callback = CONTAINER_OF(task, struct event_callback, task);
    NOTIFY(will_call_back, callback);
    callback->notify(callback->event, callback->status, callback->user_data);
    NOTIFY(has_called_back, callback);
    release(callback->event);
    free(callback);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void(CL_CALLBACK *pfn_notify)(cl_event, cl_int, void *),
                          void *user_data) {
    begin_call(__func__);
    cl_int status = command_exec_callback_type;
    if (!check_handle(event, &event_type, "event") ||
        !REQUIRE(pfn_notify, CL_INVALID_VALUE, "pfn_notify is null") ||
        !REQUIRE(status == CL_COMPLETE || status == CL_RUNNING || status == CL_SUBMITTED,
                 CL_INVALID_VALUE, "command_exec_callback_type is %d", status) ||
        !workers_prepare_callbacks())
        return call_status();
    struct event_callback *callback = allocate(1, sizeof *callback);
    if (callback) {
        *callback = (struct event_callback){
            {.run = run_callback}, event, status, pfn_notify, .user_data = user_data};
        graph_add_callback(callback);
    }
    return call_status();
}

cl_int clRetainEvent(cl_event event) {
    return retain_call(__func__, event, &event_type);
}

cl_int clReleaseEvent(cl_event event) {
    return release_call(__func__, event, &event_type);
}

/* A program that finds an event ended has waited for it, in its own way. */
static cl_int poll_status(cl_event event) {
    cl_int status = event->status;
    return observers.count && status <= CL_COMPLETE ? graph_wait(event) : status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info param_name, size_t param_value_size,
                      void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_handle(event, &event_type, "event"))
        return call_status();
    switch (param_name) {
    case CL_EVENT_COMMAND_QUEUE: return ANSWER(query, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT: return ANSWER(query, cl_context, event->context);
    case CL_EVENT_COMMAND_TYPE: return ANSWER(query, cl_command_type, event->type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return ANSWER(query, cl_int, poll_status(event));
    case CL_EVENT_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, settled_count(&event->object.references));
    default: return answer_unknown(query);
    }
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info param_name,
                               size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_handle(event, &event_type, "event") ||
        !REQUIRE(event->is_profiled, CL_PROFILING_INFO_NOT_AVAILABLE,
                 "event is not from a queue with CL_QUEUE_PROFILING_ENABLE") ||
        !REQUIRE(event->status == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE,
                 "event has not completed") ||
        !check_query_version(query))
        return call_status();
    switch (param_name) {
    case CL_PROFILING_COMMAND_QUEUED: return ANSWER(query, cl_ulong, event->times[TIME_QUEUED]);
    case CL_PROFILING_COMMAND_SUBMIT: return ANSWER(query, cl_ulong, event->times[TIME_SUBMITTED]);
    case CL_PROFILING_COMMAND_START: return ANSWER(query, cl_ulong, event->times[TIME_STARTED]);
    case CL_PROFILING_COMMAND_COMPLETE:
    case CL_PROFILING_COMMAND_END: return ANSWER(query, cl_ulong, event->times[TIME_ENDED]);
    default: return answer_unknown(query);
    }
}
