/* What every handle starts with. Whoever stores a pointer to an object retains it. */
#ifndef MANYCL_RUNTIME_OBJECT_H
#define MANYCL_RUNTIME_OBJECT_H

#include "common/list.h"
#include "common/thread.h"
#include "runtime/call.h"

#include <stdalign.h>
#include <stdatomic.h>

struct object_type {
    const char *name;    /* with its article, for messages */
    cl_int invalid_code; /* for a handle that should have this type and does not */
    /* Releases what the object holds and frees it. It copes with a half-built object. */
    void (*destroy)(void *object);
};

struct object {
    const cl_icd_dispatch *dispatch; /* the loader expects it first */
    const struct object_type *type;
    struct listener listener; /* of its context */
    atomic_uint references;
};

/* Both give one reference. object_create passes on the call's listener and zeroes the rest, or
 * refuses the call. */
void object_initialize(struct object *object, const struct object_type *type);
void *object_create(const struct object_type *type, size_t size);

/* These pass over NULL. `retain` returns its argument. */
void *retain(void *object);
void release(void *object);

cl_uint reference_count(const void *object);

/* One lock for what changes in programs and memory objects, so that a fork can wait for it. No
 * other lock is taken under it, and nothing is released. */
void objects_lock(void);
void objects_unlock(void);

/* The command graph's lock, in one cache line with the lists that its holder uses. Objects take it
 * too, and all else here is for runtime/graph/. */
extern struct graph {
    alignas(CACHE_LINE_SIZE) struct lock lock;
    struct link ready; /* empty while the lock is free */
    struct link busy_queues;
} graph;

/* Reads a count of references or users, leaving out commands that have been seen to complete. */
cl_uint settled_count(const atomic_uint *count);

/* It also makes the listener of the object's context the one that hears of this call's errors. */
static inline bool object_has_type(const void *handle, const struct object_type *type) {
    const struct object *object = handle;
    /* Small numbers turn up where kernel arguments are mixed up. */
    if (!handle || (uintptr_t)handle <= UINT16_MAX || (uintptr_t)handle % sizeof(void *) != 0 ||
        object->dispatch != &dispatch_table.calls || object->type != type)
        return false;
    if (object->listener.notify)
        call_offer_listener(object->listener);
    return true;
}

static inline bool check_handle(const void *handle, const struct object_type *type,
                                const char *argument) {
    return REQUIRE(object_has_type(handle, type), type->invalid_code, "%s is %snot %s", argument,
                   handle ? "" : "null, ", type->name);
}

/* The whole of a clRetain... or clRelease... call. */
cl_int retain_call(const char *call, void *handle, const struct object_type *type);
cl_int release_call(const char *call, void *handle, const struct object_type *type);

#endif
