/* What each command did, where its time went, and when its traffic flowed. */
#include "model/energy.h"
#include "model/replay_state.h"

#include <math.h>

/* Beyond this many flows, a cohort's rounds are joined even if their rates differ. */
enum { PLENTY_OF_FLOWS = 1 << 18 };

static wide lines_in(uint64_t bytes, uint64_t line, unsigned times) {
    return (wide)bytes * RATIO_ONE / line * times;
}

static void account_caches(struct usage *usage, const struct profile *profile,
                           const struct work *work, unsigned times) {
    const struct memory_profile *homes[] = {&profile->shared_memory, &profile->array_memory};
    for (unsigned kind = 0; kind < MEMORY_CACHE; kind++) {
        const struct memory_work *traffic = &work->traffic[kind];
        uint64_t line = read_unit(profile, homes[kind]);
        wide requests = lines_in(traffic->requested, line, times);
        if (profile->pe_cache.size) {
            usage->pe_cache.lookups += lines_in(traffic->touched, line, times);
            usage->pe_cache.misses += requests;
        }
        if (profile->shared_cache.size) {
            usage->shared_cache.lookups += requests;
            usage->shared_cache.misses += lines_in(
                traffic->missed, larger_of(line, memory_unit(profile, homes[kind])), times);
        }
    }
}

void account_work(struct replay *replay, struct slot *leader, const struct work *work) {
    const struct profile *profile = &replay->arrays[leader->device].profile;
    struct usage *usage = &replay->usages[leader->command];
    unsigned times = leader->cohort_size;
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        add_to(&usage->operations.of[kind], time_product(work->operations.of[kind], times));
    add_to(&usage->items, time_product(work->items, times));
    add_to(&usage->accesses, time_product(work->accesses, times));
    leader->joules = energy_of_work(&profile->classes[leader->class_index], work) * times;
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        struct bytes_moved bytes = bytes_of_group(profile, work, kind);
        add_bytes(&usage->moved[kind], bytes, times);
        leader->bytes[kind] = time_product(time_sum(bytes.read, bytes.written), times);
        leader->joules += energy_of_bytes(profile, kind, leader->bytes[kind]);
    }
    account_caches(usage, profile, work, times);
}

static bool continues(const struct replay *replay, const struct flow *last,
                      const struct flow *next) {
    if (last->command != next->command || last->end != next->start ||
        last->pe_count != next->pe_count)
        return false;
    for (unsigned kind = 0; replay->flow_count < PLENTY_OF_FLOWS && kind < MEMORY_KIND_COUNT;
         kind++)
        if ((wide)last->bytes[kind] * (next->end - next->start) !=
            (wide)next->bytes[kind] * (last->end - last->start))
            return false;
    double energy = last->joules * (double)(next->end - next->start);
    return last->idle_watts == next->idle_watts &&
           (replay->flow_count >= PLENTY_OF_FLOWS ||
            fabs(next->joules * (double)(last->end - last->start) - energy) <= 1e-6 * energy);
}

/* `*last` numbers the flow that this may continue, from 1. */
static void add_flow(struct replay *replay, const struct flow *flow, size_t *last) {
    replay->usages[flow->command].joules += flow->joules;
    if (flow->start == flow->end)
        return;
    if (*last && continues(replay, &replay->flows[*last - 1], flow)) {
        struct flow *joined = &replay->flows[*last - 1];
        joined->end = flow->end;
        joined->joules += flow->joules;
        for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
            add_to(&joined->demand[kind], flow->demand[kind]);
            add_to(&joined->bytes[kind], flow->bytes[kind]);
        }
        return;
    }
    struct flow *flows =
        make_room(replay, replay->flows, replay->flow_count, &replay->flow_capacity, sizeof *flows);
    if (!flows)
        return;
    replay->flows = flows;
    flows[replay->flow_count++] = *flow;
    *last = replay->flow_count;
}

/* What holds a work-group beyond its own time is charged with all of it, since a faster PE would
 * gain nothing. */
void account_time(struct replay *replay, struct slot *leader) {
    const struct cost *cost = &leader->cost;
    picoseconds duration = replay->now - leader->began, parts[BOUND_COUNT] = {0};
    enum bound held_by = replay->activities[leader - replay->slots].held_by;
    if (held_by == BOUND_COMPUTING) {
        parts[BOUND_COMPUTING] = cost->computing;
        parts[BOUND_LATENCY] = cost->stalled;
        parts[BOUND_BANDWIDTH] = excess_of(duration, time_sum(cost->computing, cost->stalled));
    } else {
        parts[held_by] = duration;
    }
    for (unsigned bound = 0; bound < BOUND_COUNT; bound++)
        add_to(&replay->usages[leader->command].time_by_bound[bound],
               time_product(parts[bound], leader->cohort_size));
    struct flow flow = {leader->command, leader->cohort_size, leader->began, .end = replay->now};
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        flow.demand[kind] = time_product(cost->memory[kind], leader->cohort_size);
        flow.bytes[kind] = leader->bytes[kind];
    }
    const struct pe_energy *energy =
        &replay->arrays[leader->device].profile.classes[leader->class_index].energy;
    flow.joules =
        leader->joules + watts_of(energy->busy_power) * seconds_of(duration) * leader->cohort_size;
    flow.idle_watts = watts_of(energy->idle_power) * leader->cohort_size;
    add_flow(replay, &flow, &leader->last_flow);
}

/* The PEs that a launch had no work-groups for would have helped with what a PE does on its own,
 * but not with what the PEs share. */
static void account_idle_pes(struct usage *usage, const struct replay *replay, size_t command) {
    const struct command_timing *timing = &replay->timings[command];
    uint64_t groups = replay->prepared[command].group_count;
    const struct array_state *array = array_of(replay, command);
    picoseconds *times = usage->time_by_bound;
    if (groups < timing->asked_pes)
        times[BOUND_WORK_GROUPS] = scaled(time_sum(times[BOUND_COMPUTING], times[BOUND_LATENCY]),
                                          timing->asked_pes - groups, groups);
    add_to(&times[BOUND_LATENCY], time_product(array->profile.launch_time, timing->most_pes));
}

void account_launch(struct replay *replay, size_t command) {
    const struct launch_use *use = &replay->prepared[command].use;
    struct usage *usage = &replay->usages[command];
    for (size_t i = 0; i < use->buffer_count; i++) {
        const uint64_t *bytes = use->buffers[i].bytes;
        add_bytes(&usage->accessed, (struct bytes_moved){bytes[STREAM_READS], bytes[STREAM_WRITES]},
                  1);
        add_bytes(&usage->accessed,
                  (struct bytes_moved){bytes[STREAM_ATOMICS], bytes[STREAM_ATOMICS]}, 1);
        add_bytes(&usage->accessed,
                  (struct bytes_moved){bytes[STREAM_COPIES_IN], bytes[STREAM_COPIES_OUT]}, 1);
    }
    usage->touched_bytes = touched_bytes(use, &array_of(replay, command)->profile);
    account_idle_pes(usage, replay, command);
}

void account_transfer(struct replay *replay, size_t command) {
    const struct command_state *state = &replay->states[command];
    struct flow flow = {command, .start = state->transfer_start, .end = replay->now};
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        struct bytes_moved bytes =
            bytes_of_transfer(&array_of(replay, command)->profile, state->transfer.route,
                              state->transfer.bytes, kind);
        add_bytes(&replay->usages[command].moved[kind], bytes, 1);
        flow.demand[kind] = state->transfer_cost.memory[kind];
        flow.bytes[kind] = time_sum(bytes.read, bytes.written);
        flow.joules += energy_of_bytes(&array_of(replay, command)->profile, kind, flow.bytes[kind]);
    }
    add_flow(replay, &flow, &(size_t){0});
}
