/* What all clEnqueue... calls do: check the request, create a command, fill it in, enqueue it. */
#ifndef MANYCL_RUNTIME_COMMANDS_COMMAND_H
#define MANYCL_RUNTIME_COMMANDS_COMMAND_H

#include "runtime/graph/event.h"
#include "runtime/objects/memory.h"

struct request {
    cl_command_type type;
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;
    bool blocks;
};

/* Starts the API call, and checks the queue and the wait list. */
bool begin_request(const char *call, const struct request *request);

/* That a command of the queue may use the object in this way. */
bool check_memory(cl_command_queue queue, cl_mem memory, const char *argument);
bool check_buffer(cl_command_queue queue, cl_mem buffer, const char *argument);
bool check_image(cl_command_queue queue, cl_mem image, const char *argument);

struct command_size {
    size_t struct_size; /* of the struct that starts with the event; it is zeroed */
    size_t held_count;  /* how often command_hold may be called */
    size_t extra_size;  /* for `extra`, which is aligned for any kernel argument */
};

/* Returns the struct, or NULL and a refusal. `extra` may be NULL if its size is 0. */
void *command_create(const struct request *request, struct command_size size, void **extra);

/* Retains the object until the command has run. */
void command_hold(cl_event command, void *object);

/* Frees a command that will not be enqueued after all. */
void command_discard(cl_event command);

/* Hands the command over, waits if the request blocks, and returns the call's status. */
cl_int command_enqueue(const struct request *request, cl_event command);

/* A command with no work of its own, which holds these objects. NULL and a refusal on failure. */
cl_event command_create_empty(const struct request *request, cl_uint count, const cl_mem *objects);

/* Enqueues one that holds nothing, and returns the call's status. */
cl_int command_enqueue_empty(const struct request *request);

#endif
