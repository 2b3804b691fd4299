/* Commands that run on PEs: where the graph, a device's scheduler and its array meet. */
#ifndef MANYCL_RUNTIME_COMMANDS_PE_COMMAND_H
#define MANYCL_RUNTIME_COMMANDS_PE_COMMAND_H

#include "compiler/jit/launch.h"
#include "runtime/commands/command.h"

struct pe_command {
    struct _cl_event event;
    struct job job;
    struct array_launch launch;
    struct counter_layout counters;
    bool may_wait; /* a work-group may wait for another, of this launch or not */
};

/* What a launch asks of the scheduler. */
struct pe_demand {
    unsigned reserved_count; /* 0 for an elastic launch */
    const pe_id *pinned_pes; /* `reserved_count` of them, or NULL */
};

/* Like command_create, for a struct that starts with a pe_command. The caller then describes
 * the work in `launch`, whose calls must end in the last two functions below. */
void *pe_command_create(const struct request *request, struct command_size size, void **extra,
                        struct pe_demand demand);

/* Once the work is described: sizes the job, and makes sure that it can run. It may refuse the
 * call. */
bool pe_command_provide(struct pe_command *command);

void pe_command_yielded(struct array_launch *launch, unsigned pe);
void pe_command_finished(struct array_launch *launch);

#endif
