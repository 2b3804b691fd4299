#include "runtime/objects/destructors.h"

#include "runtime/objects/workers.h"

#include <stdlib.h>

void destructors_add(struct destructor **list, struct destructor given) {
    bool valid = REQUIRE(given.of_memory, CL_INVALID_VALUE, "pfn_notify is null") &&
                 workers_prepare_callbacks();
    struct destructor *destructor = valid ? allocate(1, sizeof *destructor) : NULL;
    if (!destructor)
        return;
    objects_lock();
    given.next = *list;
    *destructor = given;
    *list = destructor;
    objects_unlock();
}

bool destructors_take(struct destructor **list, struct destructor *taken) {
    if (!*list)
        return false;
    *taken = **list;
    free(*list);
    *list = taken->next;
    return true;
}
