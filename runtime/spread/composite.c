#include "runtime/spread/composite.h"

#include <stdlib.h>
#include <string.h>

static cl_event create_marker(const struct request *request) {
    return command_create(request, (struct command_size){.struct_size = sizeof(struct _cl_event)},
                          NULL);
}

static cl_event create_whole(const struct request *request) {
    size_t granted_size = request->queue->device->pes.word_count * sizeof(uint64_t);
    cl_event whole = command_create(
        request, (struct command_size){.struct_size = sizeof *whole + granted_size}, NULL);
    if (whole)
        whole->granted = (uint64_t *)(whole + 1);
    return whole;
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
    composite->gate = create_marker(&marker);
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
    return composite_add(composite, request, create_marker(request));
}

/* It waits for all that came before it. */
static cl_event add_whole(struct composite *composite) {
    cl_event *earlier = allocate(composite->count, sizeof(cl_event));
    if (!earlier)
        return NULL;
    for (size_t i = 0; i < composite->count; i++)
        earlier[i] = composite->additions[i].command;
    struct request request =
        composite_request(composite, composite->request->type, (cl_uint)composite->count, earlier);
    cl_event whole = create_whole(&request);
    bool is_added = append(composite, &request, whole);
    for (size_t i = 1; is_added && i < request.wait_count; i++)
        earlier[i]->whole = whole;
    free(earlier);
    return is_added ? whole : NULL;
}

cl_int composite_end(struct composite *composite) {
    cl_event whole = call_status() == CL_SUCCESS ? add_whole(composite) : NULL;
    if (whole) {
        whole->annex = composite->annex;
        if (composite->request->event)
            *composite->request->event = retain(whole);
        graph_add_all(composite->count, composite->additions);
    } else {
        free(composite->annex);
    }
    for (size_t i = 0; i < composite->count; i++) {
        if (!whole)
            command_discard(composite->additions[i].command);
        free(composite->additions[i].wait_list);
    }
    free(composite->additions);
    return call_status();
}
