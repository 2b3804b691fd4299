#include "runtime/object.h"

#include "common/fork.h"

static struct lock lock;
GUARD_AGAINST_FORK(lock, RANK_LEAF, NULL)

void objects_lock(void) {
    lock_acquire(&lock);
    postpone_notices(true);
}

void objects_unlock(void) {
    postpone_notices(false);
    lock_release(&lock);
}

struct graph graph = {.ready = EMPTY_LIST(graph.ready),
                      .busy_queues = EMPTY_LIST(graph.busy_queues)};

/* A command shows its last status and releases its objects under one hold of the lock. */
cl_uint settled_count(const atomic_uint *count) {
    lock_acquire(&graph.lock);
    cl_uint value = *count;
    lock_release(&graph.lock);
    return value;
}

void object_initialize(struct object *object, const struct object_type *type) {
    object->dispatch = &dispatch_table.calls;
    object->type = type;
    atomic_init(&object->references, 1);
}

void *object_create(const struct object_type *type, size_t size) {
    struct object *object = allocate(1, size);
    if (!object)
        return NULL;
    object_initialize(object, type);
    object->listener = call_listener();
    return object;
}

void *retain(void *object) {
    struct object *header = object;
    if (header)
        atomic_fetch_add_explicit(&header->references, 1, memory_order_relaxed);
    return object;
}

void release(void *object) {
    struct object *header = object;
    if (!header || atomic_fetch_sub_explicit(&header->references, 1, memory_order_acq_rel) != 1)
        return;
    const struct object_type *type = header->type;
    header->type = NULL; /* a stale handle is refused, until its memory is used again */
    type->destroy(object);
}

cl_uint reference_count(const void *object) {
    return atomic_load(&((const struct object *)object)->references);
}

cl_int retain_call(const char *call, void *handle, const struct object_type *type) {
    begin_call(call);
    if (check_handle(handle, type, "the handle"))
        retain(handle);
    return call_status();
}

cl_int release_call(const char *call, void *handle, const struct object_type *type) {
    begin_release_call(call);
    if (check_handle(handle, type, "the handle"))
        release(handle);
    return call_status();
}
