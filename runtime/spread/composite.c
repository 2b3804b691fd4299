#include "runtime/spread/composite.h"

#include <stdlib.h>
#include <string.h>

static cl_event create_parent(const struct request *request) {
    size_t granted_size = request->queue->device->pes.word_count * sizeof(uint64_t);
    cl_event parent = command_create(
        request, (struct command_size){.struct_size = sizeof *parent + granted_size}, NULL);
    if (parent)
        parent->granted = (uint64_t *)(parent + 1);
    return parent;
}

static bool make_room(struct composite *composite) {
    if (composite->count < composite->capacity)
        return true;
    size_t capacity = larger_of(2 * composite->capacity, 16);
    struct addition *additions = realloc(composite->additions, capacity * sizeof *additions);
    if (!REQUIRE(additions, CL_OUT_OF_HOST_MEMORY, "no memory for the command's parts"))
        return false;
    composite->additions = additions;
    composite->capacity = capacity;
    return true;
}

static bool append(struct composite *composite, const struct request *request, cl_event command) {
    if (!command)
        return false;
    cl_event *wait_list =
        make_room(composite) ? allocate(request->wait_count + 1UL, sizeof(cl_event)) : NULL;
    if (!wait_list) {
        command_discard(command);
        return false;
    }
    if (request->wait_count > 0)
        memcpy(wait_list, request->wait_list, request->wait_count * sizeof(cl_event));
    composite->additions[composite->count++] =
        (struct addition){command, request->wait_count, wait_list};
    return true;
}

bool composite_begin(struct composite *composite, const struct request *request) {
    *composite = (struct composite){.request = request};
    struct request marker = *request;
    marker.type = CL_COMMAND_MARKER;
    composite->gate = command_create_empty(&marker, 0, NULL);
    return append(composite, &marker, composite->gate);
}

struct request composite_request(const struct composite *composite, cl_command_type type,
                                 cl_uint after_count, const cl_event *after) {
    return (struct request){.type = type,
                            .queue = composite->request->queue,
                            .wait_count = after_count ? after_count : 1,
                            .wait_list = after_count ? after : &composite->gate};
}

cl_event composite_add(struct composite *composite, const struct request *request, cl_event part) {
    if (!append(composite, request, part))
        return NULL;
    part->follows_all = false;
    part->is_profiled = composite->gate->is_profiled;
    return part;
}

cl_event composite_add_marker(struct composite *composite, const struct request *request) {
    return composite_add(composite, request, command_create_empty(request, 0, NULL));
}

/* It waits for all that came before it. */
static cl_event add_parent(struct composite *composite) {
    cl_event *earlier = allocate(composite->count, sizeof(cl_event));
    if (!earlier)
        return NULL;
    for (size_t i = 0; i < composite->count; i++)
        earlier[i] = composite->additions[i].command;
    struct request request =
        composite_request(composite, composite->request->type, (cl_uint)composite->count, earlier);
    cl_event parent = create_parent(&request);
    bool is_added = append(composite, &request, parent);
    for (size_t i = 1; is_added && i < request.wait_count; i++)
        earlier[i]->parent = parent;
    free(earlier);
    return is_added ? parent : NULL;
}

cl_int composite_end(struct composite *composite) {
    cl_event parent = call_status() == CL_SUCCESS ? add_parent(composite) : NULL;
    if (parent) {
        parent->query_data = composite->query_data;
        if (composite->request->event)
            *composite->request->event = retain(parent);
        graph_add_all(composite->count, composite->additions);
    } else {
        free(composite->query_data);
    }
    for (size_t i = 0; i < composite->count; i++) {
        if (!parent)
            command_discard(composite->additions[i].command);
        free(composite->additions[i].wait_list);
    }
    free(composite->additions);
    return call_status();
}
