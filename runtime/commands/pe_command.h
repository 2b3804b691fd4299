/* Commands that run on PEs: where the graph, a device's scheduler and its array meet. */
#ifndef MANYCL_RUNTIME_COMMANDS_PE_COMMAND_H
#define MANYCL_RUNTIME_COMMANDS_PE_COMMAND_H

#include "compiler/jit/launch.h"
#include "runtime/commands/command.h"
#include "scheduler/holds.h"

struct pe_command {
    struct _cl_event event;
    struct job job;
    struct array_launch launch;
    struct counter_layout counters;
    bool may_wait;                 /* a work-group may wait for another, of this launch or not */
    unsigned reserved_count;       /* as asked for: a hold also makes its job reserved */
    const struct hold_view *holds; /* as they were at the enqueue; NULL if there were none */
    const char *kernel_name;
};

/* What a launch asks of the scheduler. */
struct pe_demand {
    unsigned reserved_count; /* 0 for an elastic launch */
    const pe_id *pinned_pes; /* `reserved_count` of them, or NULL */
    const char *kernel_name;
    bool has_holds;
    struct hold_view holds; /* if the device has any */
};

/* How many PEs the launch's work is to be divided for. */
unsigned demanded_pe_count(const struct pe_demand *demand, cl_device_id device);

/* Whether each of its first work-groups may have to start on a PE of its own. */
static inline bool is_exact(const struct pe_demand *demand) {
    return demand->reserved_count > 0 || (demand->has_holds && demand->holds.own_count > 0);
}

/* Like command_create, for a struct that starts with a pe_command. The caller then describes
 * the work in `launch`, whose calls must end in the last two functions below. */
void *pe_command_create(const struct request *request, struct command_size size, void **extra,
                        const struct pe_demand *demand);

/* Once the work is described: sizes the job, and makes sure that it can run. It may refuse the
 * call. */
bool pe_command_provide(struct pe_command *command);

void pe_command_yielded(struct array_launch *launch, unsigned pe);
void pe_command_finished(struct array_launch *launch);

#endif
