/* The callbacks that the application sets on memory objects and contexts, to learn of their end. */
#ifndef MANYCL_RUNTIME_OBJECTS_DESTRUCTORS_H
#define MANYCL_RUNTIME_OBJECTS_DESTRUCTORS_H

#include "runtime/object.h"

/* A list has the latest first, and is under objects_lock. */
struct destructor {
    struct destructor *next;
    union {
        void(CL_CALLBACK *of_memory)(cl_mem memory, void *user_data);
        void(CL_CALLBACK *of_context)(cl_context context, void *user_data);
    };
    void *user_data;
};

/* Adds a copy of `given`. It may refuse the call. */
void destructors_add(struct destructor **list, struct destructor given);

/* Removes the latest of a dead object's. False if there is none. */
bool destructors_take(struct destructor **list, struct destructor *taken);

#endif
