#include "runtime/graph/queue.h"

#include "runtime/graph/graph.h"
#include "runtime/info.h"

#include <stdlib.h>

static void destroy_queue(void *object) {
    cl_command_queue queue = object;
    device_release(queue->device);
    release(queue->context);
    free(queue);
}

const struct object_type queue_type = {"a command queue", CL_INVALID_COMMAND_QUEUE, destroy_queue};

static bool check_properties(cl_command_queue_properties properties) {
    return REQUIRE(!(properties & ~(cl_command_queue_properties)DEVICE_QUEUE_PROPERTIES),
                   CL_INVALID_VALUE, "properties 0x%llX has unknown bits",
                   (unsigned long long)properties);
}

cl_command_queue queue_create(cl_context context, cl_device_id device,
                              cl_command_queue_properties properties) {
    cl_command_queue queue = object_create(&queue_type, sizeof *queue);
    if (!queue)
        return NULL;
    queue->context = retain(context);
    queue->device = device_retain(device);
    queue->properties = properties;
    list_clear(&queue->unfinished);
    return queue;
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *errcode_ret) {
    begin_call(__func__);
    bool valid = check_context(context) && check_context_device(context, device, "device") &&
                 check_properties(properties);
    return call_result(valid ? queue_create(context, device, properties) : NULL, errcode_ret);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *errcode_ret) {
    begin_call(__func__);
    struct property known[] = {{CL_QUEUE_PROPERTIES, 0}, {CL_QUEUE_SIZE, 0}};
    const cl_command_queue_properties on_device =
        CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    struct property_list list;
    bool valid = require_version_3_0() && check_context(context) &&
                 check_context_device(context, device, "device") &&
                 read_property_list(properties, known, COUNT_OF(known), CL_INVALID_VALUE, &list) &&
                 REQUIRE((known[0].value & on_device) != on_device, CL_INVALID_QUEUE_PROPERTIES,
                         "properties asks for a queue on the device, which it lacks") &&
                 check_properties(known[0].value) &&
                 REQUIRE(!known[1].value, CL_INVALID_VALUE,
                         "properties has CL_QUEUE_SIZE, which is for a queue on the device");
    cl_command_queue queue = valid ? queue_create(context, device, known[0].value) : NULL;
    if (queue)
        queue->given_properties = list;
    return call_result(queue, errcode_ret);
}

cl_int clRetainCommandQueue(cl_command_queue command_queue) {
    return retain_call(__func__, command_queue, &queue_type);
}

cl_int clReleaseCommandQueue(cl_command_queue command_queue) {
    return release_call(__func__, command_queue, &queue_type);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info param_name,
                             size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_queue(queue) || !check_query_version(query))
        return call_status();
    switch (param_name) {
    case CL_QUEUE_CONTEXT: return ANSWER(query, cl_context, queue->context);
    case CL_QUEUE_DEVICE: return ANSWER(query, cl_device_id, queue->device);
    case CL_QUEUE_REFERENCE_COUNT:
        return ANSWER(query, cl_uint, settled_count(&queue->object.references));
    case CL_QUEUE_PROPERTIES: return ANSWER(query, cl_command_queue_properties, queue->properties);
    case CL_QUEUE_PROPERTIES_ARRAY: return answer_property_list(query, &queue->given_properties);
    case CL_QUEUE_DEVICE_DEFAULT: return ANSWER(query, cl_command_queue, NULL);
    case CL_QUEUE_SIZE:
        refuse(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has CL_QUEUE_SIZE");
        return call_status();
    default: return answer_unknown(query);
    }
}

cl_int clSetCommandQueueProperty(cl_command_queue command_queue,
                                 cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties *old_properties) {
    begin_call(__func__);
    if (!check_queue(command_queue) || !check_properties(properties))
        return call_status();
    cl_command_queue_properties old = command_queue->properties;
    cl_command_queue_properties new = enable ? old | properties : old & ~properties;
    if ((old ^ new) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        graph_wait_for_queue(command_queue);
    command_queue->properties = new;
    if (old_properties)
        *old_properties = old;
    return CL_SUCCESS;
}

cl_int clFlush(cl_command_queue command_queue) {
    begin_call(__func__);
    check_queue(command_queue);
    return call_status();
}

bool check_no_work_lost(cl_command_queue queue) {
    return REQUIRE(!queue->has_lost_work || !atomic_exchange(&queue->has_lost_work, false),
                   CL_OUT_OF_RESOURCES, "a kernel in the queue failed, as its PEs lacked memory");
}

cl_int clFinish(cl_command_queue command_queue) {
    begin_call(__func__);
    if (check_queue(command_queue)) {
        graph_wait_for_queue(command_queue);
        check_no_work_lost(command_queue);
    }
    return call_status();
}
