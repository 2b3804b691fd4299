/* The clock of a replay, and each command's way from blocked to ended.
 *
 * All that is due at one moment happens before the scheduler is asked, so launches that become
 * ready together are decided together. Then the clock jumps to the next thing that is due. */
#include "model/replay_state.h"

#include <stdlib.h>

/* What the handling of one activity adds to `steps`, in which touching a PE counts 1. */
enum { ACTIVITY_STEPS = 12, FIRST_CAPACITY = 256 };

const char *replay_problem(enum replay_status status) {
    static const char *const problems[] = {
        [REPLAY_DONE] = "there is no problem",
        [REPLAY_OUT_OF_MEMORY] = "there is not enough memory to replay the run",
        [REPLAY_CIRCULAR] = "some commands of the run wait for each other",
        [REPLAY_TOO_LONG] = "the run would take longer than the model's clock goes, 213 days",
        [REPLAY_HOLDS_REFUSED] = "the holds would leave no PE for other kernels",
        [REPLAY_LAUNCH_REFUSED] = "a launch could never run on the PEs that the holds leave it",
    };
    return problems[status];
}

void *make_room(struct replay *replay, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity)
        return items;
    size_t larger = larger_of(2 * *capacity, FIRST_CAPACITY);
    items = reallocarray(items, larger, size);
    replay->lacks_memory |= !items;
    *capacity = items ? larger : *capacity;
    return items;
}

/* Activities */

void begin_activity(struct replay *replay, size_t number, struct array_state *array,
                    const struct cost *cost, unsigned streams) {
    struct activity *activity = &replay->activities[number];
    *activity = (struct activity){time_sum(replay->now, cost->own), streams, 0, BOUND_COMPUTING};
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        if (cost->memory[kind] > 0) {
            bandwidth_join(&array->memories[kind], number, streams, cost->memory[kind]);
            activity->memories_left++;
            replay->steps += ACTIVITY_STEPS;
        }
    }
    if (activity->memories_left == 0)
        heap_add(&replay->heap, activity->own_end, number);
}

static void serve_users(struct replay *replay, struct bandwidth *memory, picoseconds time) {
    if (memory->stream_count == 0)
        return;
    bandwidth_pass_time(memory, time);
    for (size_t number; heap_take(&memory->users, memory->service, &number);) {
        struct activity *activity = &replay->activities[number];
        bandwidth_leave(memory, activity->streams);
        if (replay->now > activity->own_end)
            activity->held_by = BOUND_BANDWIDTH;
        if (--activity->memories_left == 0)
            heap_add(&replay->heap, larger_of(activity->own_end, replay->now), number);
    }
}

/* False if nothing more will happen. */
static bool advance_clock(struct replay *replay) {
    struct array_state *arrays = replay->arrays, *end = arrays + replay->run->device_count;
    bool has_future = replay->heap.count > 0;
    picoseconds time = has_future ? replay->heap.entries[0].due - replay->now : TIME_NEVER;
    for (struct array_state *array = arrays; array < end; array++) {
        for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
            if (array->memories[kind].stream_count > 0) {
                has_future = true;
                time = smaller_of(time, bandwidth_next(&array->memories[kind]));
            }
        }
    }
    if (!has_future)
        return false;
    replay->now = time_sum(replay->now, time);
    for (struct array_state *array = arrays; array < end; array++)
        for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
            serve_users(replay, &array->memories[kind], time);
    return replay->now != TIME_NEVER;
}

/* Transfers */

static void begin_transfer(struct replay *replay, size_t command) {
    struct command_state *state = &replay->states[command];
    state->transfer_start = replay->now;
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        add_to(&array_of(replay, command)->demands[kind], state->transfer_cost.memory[kind]);
    begin_activity(replay, replay->slot_count + command, array_of(replay, command),
                   &state->transfer_cost, 1);
}

static void request_transfer(struct replay *replay, size_t command, struct run_transfer transfer) {
    struct array_state *array = array_of(replay, command);
    const struct profile *profile = &array->profile;
    struct command_state *state = &replay->states[command];
    state->transfer_cost = cost_of_transfer(profile, transfer.route, transfer.bytes);
    state->transfer = transfer;
    state->channel = NULL;
    if (profile_has_array_memory(profile) && transfer.route != ROUTE_IN_SHARED) {
        struct dma_channel *channel =
            &array->channels[profile->dma.channels == 2 && transfer.route == ROUTE_FROM_ARRAY];
        bool is_free = channel->first == NO_COMMAND;
        *(is_free ? &channel->first : &replay->states[channel->last].next_in_channel) = command;
        channel->last = command;
        state->channel = channel;
        state->next_in_channel = NO_COMMAND;
        if (!is_free)
            return;
    }
    begin_transfer(replay, command);
}

static void pass_channel_on(struct replay *replay, size_t command) {
    const struct command_state *state = &replay->states[command];
    if (!state->channel)
        return;
    size_t next = state->channel->first = state->next_in_channel;
    if (next == NO_COMMAND)
        return;
    if (replay->states[next].phase != PHASE_COPYING_BACK && replay->timings[next].copy_time == 0) {
        replay->timings[next].cause = command;
        replay->timings[next].reason = WAITED_FOR_DMA;
    }
    begin_transfer(replay, next);
}

/* Commands */

/* Nothing has held up a command that waits for its release. */
static void unblock(struct replay *replay, size_t command, size_t cause) {
    const struct releases *releases = replay->options->releases;
    picoseconds release = releases ? releases->times[command] : 0;
    replay->timings[command].cause = release > replay->now ? NO_COMMAND : cause;
    heap_add(&replay->heap, larger_of(release, replay->now), replay->slot_count + command);
}

static void end_command(struct replay *replay, size_t command) {
    const struct prepared_command *prepared = &replay->prepared[command];
    replay->timings[command].end = replay->now;
    replay->ended_count++;
    replay->steps += prepared->successor_count;
    for (size_t i = 0; i < prepared->successor_count; i++) {
        size_t successor = prepared->successors[i];
        if (--replay->states[successor].blockers == 0)
            unblock(replay, successor, command);
    }
}

/* Starts a launch's next copy in its present direction, or moves it on if there is none. */
static void copy_next_buffer(struct replay *replay, size_t command) {
    const struct run_launch *launch = &replay->run->commands[command].launch;
    const struct profile *profile = &array_of(replay, command)->profile;
    struct command_state *state = &replay->states[command];
    bool is_inward = state->phase == PHASE_COPYING_IN;
    while (profile_has_array_memory(profile) && state->next_buffer < launch->buffer_count) {
        size_t buffer = state->next_buffer++;
        enum placement placement = replay_placement(profile, launch, buffer);
        if (placement == PLACEMENT_COPIED_IN_AND_BACK ||
            (placement == PLACEMENT_COPIED_IN && is_inward)) {
            request_transfer(replay, command,
                             (struct run_transfer){is_inward ? ROUTE_TO_ARRAY : ROUTE_FROM_ARRAY,
                                                   launch->buffers[buffer].size});
            return;
        }
    }
    if (is_inward) {
        state->phase = PHASE_RUNNING;
        submit_launch(replay, command);
    } else {
        end_command(replay, command);
    }
}

void launch_has_run(struct replay *replay, size_t command) {
    if (replay->options->wants_usage)
        account_launch(replay, command);
    replay->states[command].phase = PHASE_COPYING_BACK;
    replay->states[command].next_buffer = 0;
    copy_next_buffer(replay, command);
}

static void begin_command(struct replay *replay, size_t index) {
    const struct run_command *command = &replay->run->commands[index];
    replay->timings[index].ready = replay->timings[index].start = replay->now;
    if (command->kind == RUN_TRANSFER) {
        replay->states[index].phase = PHASE_RUNNING;
        request_transfer(replay, index, command->transfer);
    } else if (replay->prepared[index].group_count > 0) {
        replay->states[index].phase = PHASE_COPYING_IN;
        copy_next_buffer(replay, index);
    } else {
        end_command(replay, index);
    }
}

/* Its dependencies have ended, or else its transfer has. */
static void command_is_due(struct replay *replay, size_t command) {
    const struct command_state *state = &replay->states[command];
    if (state->phase == PHASE_BLOCKED) {
        begin_command(replay, command);
        return;
    }
    if (replay->options->wants_usage)
        account_transfer(replay, command);
    pass_channel_on(replay, command);
    if (state->phase == PHASE_RUNNING) {
        replay->timings[command].start = state->transfer_start;
        end_command(replay, command);
    } else {
        replay->timings[command].copy_time += replay->now - state->transfer_start;
        copy_next_buffer(replay, command);
    }
}

/* Playing */

static void play_moment(struct replay *replay) {
    for (size_t number; heap_take(&replay->heap, replay->now, &number);) {
        replay->steps += ACTIVITY_STEPS;
        if (number < replay->slot_count)
            cohort_is_due(replay, &replay->slots[number]);
        else
            command_is_due(replay, number - replay->slot_count);
    }
    for (unsigned device = 0; device < replay->run->device_count; device++)
        if (replay->arrays[device].has_news)
            carry_out_decisions(replay, &replay->arrays[device]);
    if (replay->starter_count > 0)
        begin_starters(replay);
}

static void set_holds(struct replay *replay, struct array_state *array) {
    const struct replay_options *options = replay->options;
    holds_clear(&array->holds, array->pe_count);
    for (size_t i = 0; options->policy != SCHEDULE_EXCLUSIVE && i < options->hold_count; i++) {
        struct hold hold = options->holds[i];
        replay->refuses_holds |=
            !holds_set(&array->holds, (uint32_t)hold.kernel, hold.count, &array->all_pes);
        replay->steps += array->pe_count;
    }
}

static void reset_array(struct replay *replay, struct array_state *array) {
    /* The live device limits elastic launches only to spare the host's threads. */
    array->scheduler = scheduler_create(array->pe_count, replay->options->policy, array->pe_count);
    replay->lacks_memory |= !array->scheduler;
    set_holds(replay, array);
    array->has_news = false;
    array->job_count = 0;
    array->pressure = 0;
    memset(array->crowds, 0, sizeof array->crowds);
    memset(array->demands, 0, sizeof array->demands);
    array->last_releaser = array->channels[0].first = array->channels[1].first = NO_COMMAND;
    for (struct bandwidth *memory = array->memories; memory < array->memories + MEMORY_KIND_COUNT;
         memory++)
        *memory = (struct bandwidth){.users.entries = memory->users.entries};
}

static void reset(struct replay *replay, const struct replay_options *options) {
    const struct run *run = replay->run;
    replay->options = options;
    replay->now = replay->ended_count = replay->heap.count = replay->span_count = 0;
    replay->steps = replay->slot_count + ACTIVITY_STEPS * (run->command_count + 1);
    replay->starter_count = replay->flow_count = 0;
    replay->play_count++;
    replay->refused = NO_COMMAND;
    replay->refuses_holds = false;
    free(replay->usages);
    replay->usages =
        options->wants_usage ? calloc(run->command_count + 1, sizeof(struct usage)) : NULL;
    replay->lacks_memory = options->wants_usage && !replay->usages;
    for (size_t i = 0; options->wants_usage && i < replay->slot_count; i++)
        replay->slots[i].last_flow = 0;
    for (unsigned device = 0; device < run->device_count; device++)
        reset_array(replay, &replay->arrays[device]);
    for (size_t i = 0; i < run->command_count; i++) {
        replay->states[i] = (struct command_state){.blockers = run->commands[i].dependency_count};
        replay->timings[i] = (struct command_timing){.cause = NO_COMMAND};
        if (replay->states[i].blockers == 0)
            unblock(replay, i, NO_COMMAND);
    }
}

enum replay_status replay_play(struct replay *replay, const struct replay_options *options,
                               struct replay_result *result) {
    reset(replay, options);
    while (!replay->lacks_memory && !replay->refuses_holds && advance_clock(replay))
        play_moment(replay);
    *result = (struct replay_result){replay->now,
                                     replay->timings,
                                     replay->span_count,
                                     replay->spans,
                                     .steps = replay->steps,
                                     .releases = options->releases,
                                     .refused = replay->refused,
                                     .usages = replay->usages,
                                     .flow_count = replay->flow_count,
                                     .flows = replay->flows};
    for (unsigned device = 0; device < replay->run->device_count; device++) {
        scheduler_destroy(replay->arrays[device].scheduler);
        for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
            result->memory_busy[device][kind] = replay->arrays[device].demands[kind];
    }
    if (replay->lacks_memory)
        return REPLAY_OUT_OF_MEMORY;
    if (replay->refuses_holds || replay->refused != NO_COMMAND)
        return replay->refuses_holds ? REPLAY_HOLDS_REFUSED : REPLAY_LAUNCH_REFUSED;
    if (replay->now == TIME_NEVER)
        return REPLAY_TOO_LONG;
    return replay->ended_count < replay->run->command_count ? REPLAY_CIRCULAR : REPLAY_DONE;
}
