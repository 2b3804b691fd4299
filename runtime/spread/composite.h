/* Several commands behind one ordinary event, enqueued all together or not at all.
 *
 *     gate  ->  parts, in any order among themselves  ->  parent
 *
 * The gate takes the request's wait list and its place in the queue. The parent is the event that
 * the application gets: it is submitted and running when the first part is, its times span those
 * of the parts, and it ends with the first error among them.
 *
 *     struct composite composite;
 *     bool ok = composite_begin(&composite, &request);
 *     struct request part = composite_request(&composite, CL_COMMAND_..., count, earlier_parts);
 *     ok = ok && composite_add(&composite, &part, ..._create(&part, ...));
 *     return composite_end(&composite);
 */
#ifndef MANYCL_RUNTIME_SPREAD_COMPOSITE_H
#define MANYCL_RUNTIME_SPREAD_COMPOSITE_H

#include "runtime/commands/command.h"
#include "runtime/graph/graph.h"

struct composite {
    const struct request *request;
    cl_event gate;
    struct addition *additions; /* the gate, then the parts */
    size_t count, capacity;
    void *query_data; /* for the parent, if the caller sets it; composite_end takes it over */
};

/* The request has passed begin_request. Call composite_end whether or not this succeeds. */
bool composite_begin(struct composite *composite, const struct request *request);

/* The request to create a part with. It waits for `after`, which lists earlier parts, or else for
 * the gate. For a part on another device, replace its queue with one from queue_create. */
struct request composite_request(const struct composite *composite, cl_command_type type,
                                 cl_uint after_count, const cl_event *after);

/* Takes over a command made with that request, and returns it. NULL if the command is NULL or
 * memory runs out; the call has then been refused. */
cl_event composite_add(struct composite *composite, const struct request *request, cl_event part);

/* The same for a new part that has no work, and only waits. */
cl_event composite_add_marker(struct composite *composite, const struct request *request);

/* Enqueues everything, or frees everything if the call has been refused. Returns its status. */
cl_int composite_end(struct composite *composite);

#endif
