/* The price of a launch's work-groups. It is found once for the launch alone on its device. With
 * caches or queueing it also depends on what else runs, and is found again as each cohort begins.
 */
#include "model/replay_state.h"

/* What these add to `steps`, for each buffer. */
enum { RATING_STEPS = 300, PRICING_STEPS = 20, QUEUEING_STEPS = 20 };

/* A share of the cache keeps this many bits, so that small changes of pressure change no price. */
enum { SHARE_BITS = 3 };

static struct work work_of(const struct replay *replay, size_t command, size_t stretch_index) {
    const struct run_stretch *stretch = &launch_of(replay, command)->stretches[stretch_index];
    const struct launch_use *use = &replay->prepared[command].use;
    struct work work = {.operations = *stretch->operations,
                        .items = launch_of(replay, command)->group_size,
                        .overlapped = use->footprint ? use->footprint->overlapped : 0,
                        .blocking = use->footprint ? use->footprint->blocking : 0};
    for (size_t i = 0; i < use->buffer_count; i++)
        work_add_traffic(&work, &array_of(replay, command)->profile, &use->buffers[i],
                         &stretch->traffic[i]);
    return work;
}

static struct launch_use describe_use(struct replay *replay, size_t command) {
    const struct run_launch *launch = launch_of(replay, command);
    const struct profile *profile = &array_of(replay, command)->profile;
    struct buffer_use *buffers = arena_array(&replay->arena, launch->buffer_count, sizeof *buffers);
    for (size_t i = 0; i < launch->buffer_count; i++) {
        buffers[i].memory = home_of(profile, replay_placement(profile, launch, i));
        buffers[i].size = launch->buffers[i].size;
        for (size_t j = 0; j < launch->stretch_count; j++)
            for (unsigned kind = 0; kind < STREAM_KIND_COUNT; kind++)
                add_to(&buffers[i].bytes[kind],
                       time_product(stream_bytes(&launch->stretches[j].traffic[i], kind),
                                    launch->stretches[j].group_count));
    }
    for (size_t i = 0; launch->footprint && i < launch->footprint->stream_count; i++) {
        const struct stream *stream = &launch->footprint->streams[i];
        buffers[stream->buffer].streams[stream->kind] = stream;
    }
    return (struct launch_use){launch->footprint, replay->prepared[command].group_count,
                               launch->buffer_count, buffers};
}

static void rate_launch(struct replay *replay, size_t command, unsigned pe_count, uint64_t share) {
    struct prepared_command *prepared = &replay->prepared[command];
    prepared->rated_pes = pe_count;
    prepared->rated_share = share;
    find_rates(&prepared->use, &array_of(replay, command)->profile, pe_count, share);
}

void price_launch(struct replay *replay, size_t command) {
    const struct run_launch *launch = launch_of(replay, command);
    const struct profile *profile = &array_of(replay, command)->profile;
    struct prepared_command *prepared = &replay->prepared[command];
    prepared->use = describe_use(replay, command);
    prepared->meets_caches =
        launch->footprint && (profile->pe_cache.size > 0 || profile->shared_cache.size > 0);
    rate_launch(replay, command, prepared->pe_count, RATIO_ONE);
    struct cost *cost =
        arena_array(&replay->arena, launch->stretch_count, profile->class_count * sizeof *cost);
    prepared->costs = cost;
    for (size_t i = 0; i < launch->stretch_count; i++) {
        struct work work = work_of(replay, command, i);
        for (unsigned class_index = 0; class_index < profile->class_count; class_index++)
            *cost++ = cost_of_group(profile, class_index, &work);
    }
}

/* While it plays */

static uint64_t share_of_cache(const struct array_state *array, const struct command_state *state) {
    if (state->pressure == array->pressure)
        return RATIO_ONE;
    uint64_t share =
        larger_of(scaled(state->pressure, RATIO_ONE, array->pressure), 1 << SHARE_BITS);
    uint64_t step = UINT64_C(1) << (64 - SHARE_BITS - __builtin_clzll(share));
    return (share + step / 2) / step * step;
}

static void settle_cost(struct replay *replay, struct slot *leader) {
    size_t command = leader->command;
    struct array_state *array = &replay->arrays[leader->device];
    const struct prepared_command *prepared = &replay->prepared[command];
    struct command_state *state = &replay->states[command];
    bool differs = false;
    if (prepared->meets_caches) {
        unsigned pe_count = replay->timings[command].asked_pes;
        uint64_t share = share_of_cache(array, state);
        differs = pe_count != prepared->pe_count || share != RATIO_ONE;
        if ((differs || replay->options->wants_usage) &&
            (pe_count != prepared->rated_pes || share != prepared->rated_share)) {
            rate_launch(replay, command, pe_count, share);
            replay->steps += RATING_STEPS * prepared->use.buffer_count;
        }
    }
    if (differs || replay->options->wants_usage) {
        struct work work = work_of(replay, command, leader->stretch);
        leader->cost = cost_of_group(&array->profile, leader->class_index, &work);
        replay->steps += PRICING_STEPS * (1 + prepared->use.buffer_count);
        if (replay->options->wants_usage)
            account_work(replay, leader, &work);
    }
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        add_to(&array->demands[kind], time_product(leader->cost.memory[kind], leader->cohort_size));
}

/* A launch's atomics have their turns in the order in which its cohorts begin. */
static void run_cohort(struct replay *replay, struct slot *leader, struct cost cost) {
    size_t number = (size_t)(leader - replay->slots);
    picoseconds own = cost.own, *turns_end = &replay->states[leader->command].turns_end;
    if (cost.turns > 0) {
        *turns_end = time_sum(larger_of(*turns_end, replay->now),
                              time_product(cost.turns, leader->cohort_size));
        cost.own = larger_of(own, *turns_end - replay->now);
    }
    begin_activity(replay, number, &replay->arrays[leader->device], &cost, leader->cohort_size);
    if (cost.own > own)
        replay->activities[number].held_by = BOUND_ATOMICS;
}

void begin_cohort(struct replay *replay, struct slot *leader) {
    struct array_state *array = &replay->arrays[leader->device];
    leader->cost = replay->prepared[leader->command]
                       .costs[leader->stretch * array->profile.class_count + leader->class_index];
    if (!array->is_crowded) {
        settle_cost(replay, leader);
        run_cohort(replay, leader, leader->cost);
        return;
    }
    /* A launch that is held back by bandwidth touches fewer lines than its own time suggests. */
    picoseconds duration =
        cost_duration(&array->profile, leader->cost, replay->states[leader->command].working_pes);
    leader->pressure =
        scaled(leader->cost.pressure, larger_of(leader->cost.own, 1), larger_of(duration, 1)) *
        leader->cohort_size;
    array->pressure += leader->pressure;
    replay->states[leader->command].pressure += leader->pressure;
    replay->starters[replay->starter_count++] = leader;
}

static void join_crowds(struct array_state *array, struct slot *leader) {
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        leader->loads[kind] =
            load_of(leader->cost.memory[kind], leader->cost.own) * leader->cohort_size;
        array->crowds[kind].load += leader->loads[kind];
        array->crowds[kind].count += leader->loads[kind] ? leader->cohort_size : 0;
    }
}

void leave_crowds(struct replay *replay, const struct slot *leader) {
    struct array_state *array = &replay->arrays[leader->device];
    if (!array->is_crowded)
        return;
    array->pressure -= leader->pressure;
    replay->states[leader->command].pressure -= leader->pressure;
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        array->crowds[kind].load -= leader->loads[kind];
        array->crowds[kind].count -= leader->loads[kind] ? leader->cohort_size : 0;
    }
}

void begin_starters(struct replay *replay) {
    for (size_t i = 0; i < replay->starter_count; i++) {
        settle_cost(replay, replay->starters[i]);
        join_crowds(&replay->arrays[replay->starters[i]->device], replay->starters[i]);
    }
    for (size_t i = 0; i < replay->starter_count; i++) {
        struct slot *leader = replay->starters[i];
        const struct array_state *array = &replay->arrays[leader->device];
        run_cohort(replay, leader,
                   cost_in_crowds(&array->profile, leader->cost, array->crowds,
                                  replay->states[leader->command].working_pes));
    }
    replay->steps += QUEUEING_STEPS * replay->starter_count;
    replay->starter_count = 0;
}
