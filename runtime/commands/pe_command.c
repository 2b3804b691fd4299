#include "runtime/commands/pe_command.h"

#include "common/log.h"
#include "runtime/graph/graph.h"

#include <stdio.h>
#include <string.h>

static cl_device_id root_of(const struct pe_command *command) {
    return command->event.queue->device->root;
}

static void note_grant(cl_event event, const struct decision *grant) {
    for (unsigned i = 0; i < grant->count; i++) {
        unsigned pe = grant->pes[i];
        event->granted[pe / PE_SET_WORD_BITS] |= UINT64_C(1) << pe % PE_SET_WORD_BITS;
    }
}

static void carry_out_grant(cl_device_id root, struct pe_command *command,
                            const struct decision *grant) {
    switch (device_driver(root)->run(root->array, &command->launch, grant->pes, grant->count)) {
    case ARRAY_RUNNING:
        note_grant(&command->event, grant);
        if (command->event.parent && command->event.parent->queue->device->root == root)
            note_grant(command->event.parent, grant);
        graph_mark_running(&command->event);
        break;
    case ARRAY_NOT_NEEDED:
        for (unsigned i = 0; i < grant->count; i++)
            scheduler_yield(root->scheduler, grant->pes[i]);
        break;
    }
}

static void tick(struct array_alarm *alarm);

/* Needs the graph's lock. */
static void carry_out_decisions(cl_device_id root) {
    struct decision decision;
    while (scheduler_decide(root->scheduler, &decision)) {
        if (decision.kind == DECISION_GRANT) {
            carry_out_grant(root, CONTAINER_OF(decision.job, struct pe_command, job), &decision);
            continue;
        }
        for (unsigned i = 0; i < decision.count; i++)
            if (device_driver(root)->recall(root->array, decision.pes[i]))
                scheduler_yield(root->scheduler, decision.pes[i]);
    }
    root->wants_tick = scheduler_wants_ticks(root->scheduler);
    if (root->wants_tick && !root->has_alarm_set) {
        root->has_alarm_set = true;
        root->alarm.ring = tick;
        device_driver(root)->set_alarm(root->array, &root->alarm);
    }
}

static void tick(struct array_alarm *alarm) {
    cl_device_id root = CONTAINER_OF(alarm, struct _cl_device_id, alarm);
    graph_lock();
    root->has_alarm_set = false;
    if (root->wants_tick) { /* else the scheduler may be gone */
        scheduler_tick(root->scheduler);
        carry_out_decisions(root);
    }
    graph_unlock();
}

/* A program that knows nothing of MANYCL_HOLD could not explain the error, so the user is told. */
static void refuse_beside_holds(const struct pe_command *command) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const struct job *job = &command->job;
    unsigned needed = job->reserved || job->is_gang ? job->pe_count : 1;
    char reason[256];
    snprintf(reason, sizeof reason,
             "%.100s needs %u PE%s%s, but holds for other kernels leave it %u",
             command->kernel_name, needed, needed == 1 ? "" : "s",
             job->is_gang ? " at once, as its work-groups may wait for each other" : "",
             pe_set_count_common(job->allowed, &command->holds->usable, needed));
    if (settings_get()->holds && !atomic_flag_test_and_set(&has_warned))
        log_warn("a launch is refused under MANYCL_HOLD: %s", reason);
    refuse(CL_OUT_OF_RESOURCES, "%s", reason);
}

bool pe_command_provide(struct pe_command *command) {
    struct array_launch *launch = &command->launch;
    struct job *job = &command->job;
    uint64_t batches = divide_rounding_up(launch->group_count, launch->group_granule);
    job->is_gang = command->may_wait && !job->reserved && batches > 1 &&
                   launch->group_count <= command->event.queue->device->pe_count;
    if (!job->reserved)
        job->pe_count = (unsigned)(job->is_gang ? batches : smaller_of(batches, job->pe_count));
    if (command->holds && !holds_confine(command->holds, job, command->may_wait)) {
        refuse_beside_holds(command);
        return false;
    }
    launch->reserved = job->reserved;
    launch->is_gang = job->is_gang;
    unsigned at_once = job->reserved ? (unsigned)smaller_of(batches, job->pe_count) : 1;
    cl_device_id root = root_of(command);
    const char *problem = device_driver(root)->provide(root->array, at_once);
    return REQUIRE(!problem, CL_OUT_OF_RESOURCES, "cannot run on %u PE%s: %s", at_once,
                   at_once == 1 ? "" : "s", problem);
}

static void submit(cl_event event) {
    struct pe_command *command = (struct pe_command *)event;
    cl_device_id root = root_of(command);
    scheduler_submit(root->scheduler, &command->job);
    carry_out_decisions(root);
}

void pe_command_yielded(struct array_launch *launch, unsigned pe) {
    cl_device_id root = root_of(CONTAINER_OF(launch, struct pe_command, launch));
    graph_lock();
    scheduler_yield(root->scheduler, pe);
    carry_out_decisions(root);
    graph_unlock();
}

void pe_command_finished(struct array_launch *launch) {
    struct pe_command *command = CONTAINER_OF(launch, struct pe_command, launch);
    cl_device_id root = root_of(command);
    if (launch->fault.cause)
        command->event.outcome = CL_OUT_OF_RESOURCES;
    /* A trap is the kernel's own fault, and has been reported as one. */
    if (launch->fault.cause && !launch->fault.is_trap) {
        command->event.queue->has_lost_work = true;
        if (command->event.parent)
            command->event.parent->queue->has_lost_work = true;
    }
    command->event.times[TIME_STARTED] = launch->start_time;
    command->event.times[TIME_ENDED] = launch->end_time;
    graph_release_held(&command->event);

    graph_lock();
    scheduler_finish(root->scheduler, &command->job);
    carry_out_decisions(root);
    graph_finish(&command->event, command->event.outcome);
    graph_unlock();
}

unsigned demanded_pe_count(const struct pe_demand *demand, cl_device_id device) {
    if (demand->reserved_count)
        return demand->reserved_count;
    if (!demand->has_holds)
        return device->pe_count;
    const struct hold_view *holds = &demand->holds;
    return holds->own_count ? holds->own_count : (unsigned)larger_of(holds->usable_count, 1);
}

void *pe_command_create(const struct request *request, struct command_size size, void **extra,
                        const struct pe_demand *demand) {
    cl_device_id device = request->queue->device;
    size_t granted_at = size.struct_size;
    size_t pinned_at = granted_at + device->pes.word_count * sizeof(uint64_t);
    size_t holds_at = pinned_at + (demand->pinned_pes ? sizeof(struct pe_set) : 0);
    size.struct_size = holds_at + (demand->has_holds ? sizeof demand->holds : 0);
    struct pe_command *command = command_create(request, size, extra);
    if (!command)
        return NULL;
    command->event.submit = submit;
    command->event.granted = (uint64_t *)((char *)command + granted_at);
    command->kernel_name = demand->kernel_name ? demand->kernel_name : "a native kernel";
    command->reserved_count = demand->reserved_count;
    command->job.reserved = demand->reserved_count > 0;
    command->job.allowed = &device->pes;
    command->job.pe_count = demanded_pe_count(demand, device);
    if (!is_exact(demand))
        command->job.pe_count =
            smaller_of(command->job.pe_count, device_driver(device)->useful_width());
    if (demand->has_holds)
        command->holds = memcpy((char *)command + holds_at, &demand->holds, sizeof demand->holds);
    if (demand->pinned_pes) {
        struct pe_set *pinned = (struct pe_set *)((char *)command + pinned_at);
        pe_set_clear(pinned, device->root->pe_count);
        for (unsigned i = 0; i < demand->reserved_count; i++)
            pe_set_add(pinned, demand->pinned_pes[i]);
        command->job.allowed = pinned;
    }
    return command;
}

cl_int clGetEventPEsMANYCL(cl_event event, cl_uint capacity, cl_uint *pe_ids, cl_uint *count) {
    begin_call(__func__);
    if (!check_handle(event, &event_type, "event") ||
        !REQUIRE(pe_ids || count, CL_INVALID_VALUE, "both pe_ids and count are null") ||
        !REQUIRE(event->status <= CL_COMPLETE, CL_INVALID_OPERATION, "event has not finished"))
        return call_status();
    cl_uint found = 0;
    if (event->granted) {
        cl_device_id root = event->queue->device->root;
        struct pe_set granted = {.word_count = root->pes.word_count};
        memcpy(granted.words, event->granted, granted.word_count * sizeof(uint64_t));
        for (cl_uint pe = 0; pe < root->pe_count; pe++)
            if (pe_set_has(&granted, pe) && found++ < capacity && pe_ids)
                pe_ids[found - 1] = pe;
    }
    if (count)
        *count = found;
    return CL_SUCCESS;
}
