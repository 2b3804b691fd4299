/* Launches on the PEs of a replay. This stands where coreemu/ does in the live device: it carries
 * out the scheduler's grants and recalls, and a PE that is free takes the next work-group. */
#include "model/replay_state.h"

/* What a decision adds to `steps`, apart from the jobs that the scheduler has to look at. */
enum { DECISION_STEPS = 16 };

/* Work-groups */

static void take_groups(struct replay *replay, size_t command, uint64_t count) {
    const struct run_launch *launch = launch_of(replay, command);
    struct command_state *state = &replay->states[command];
    state->left_in_stretch -= count;
    while (state->left_in_stretch == 0 && ++state->stretch < launch->stretch_count)
        state->left_in_stretch = launch->stretches[state->stretch].group_count;
}

static void start_cohort(struct replay *replay, struct slot *leader) {
    size_t number = (size_t)(leader - replay->slots);
    picoseconds launched = replay->states[leader->command].launched;
    leader->awaits_launch = replay->now < launched;
    leader->began = replay->now;
    if (leader->awaits_launch)
        heap_add(&replay->heap, launched, number);
    else
        begin_cohort(replay, leader);
}

/* The present stretch must have a work-group for each of the cohort's PEs. */
static void give_work(struct replay *replay, struct slot *leader) {
    size_t command = leader->command;
    struct command_state *state = &replay->states[command];
    leader->stretch = state->stretch;
    take_groups(replay, command, leader->cohort_size);
    state->working_pes += leader->cohort_size;
    start_cohort(replay, leader);
}

/* Spans */

static void end_span(struct replay *replay, size_t command, const struct slot *slot) {
    if (slot->span_start >= replay->now)
        return;
    struct pe_span *last = replay->span_count ? &replay->spans[replay->span_count - 1] : NULL;
    if (last && last->command == command && last->start == slot->span_start &&
        last->end == replay->now && last->first_pe + last->pe_count == slot->pe) {
        last->pe_count++;
        return;
    }
    struct pe_span *spans =
        make_room(replay, replay->spans, replay->span_count, &replay->span_capacity, sizeof *spans);
    if (!spans)
        return;
    replay->spans = spans;
    spans[replay->span_count++] =
        (struct pe_span){command, slot->pe, 1, slot->span_start, replay->now};
}

/* PEs */

static bool has_run_out(const struct command_state *state) {
    return state->left_in_stretch == 0 && state->working_pes == 0;
}

/* The PEs get no more of the launch's work-groups. A reservation keeps them all the same. */
static void dismiss(struct replay *replay, size_t command, const pe_id *pes, unsigned count) {
    struct array_state *array = array_of(replay, command);
    const struct command_state *state = &replay->states[command];
    for (unsigned i = 0; replay->options->wants_spans && i < count; i++)
        end_span(replay, command, &array->slots[pes[i]]);
    if (count == 0 || state->job.reserved || has_run_out(state))
        return;
    for (unsigned i = 0; i < count; i++)
        scheduler_yield(array->scheduler, pes[i]);
    replay->steps += 2 * count;
    array->has_news = true;
    array->last_releaser = command;
}

/* Forms cohorts from as many of the PEs as there are work-groups for. */
static void employ(struct replay *replay, size_t command, const pe_id *pes, unsigned count) {
    struct slot *slots = array_of(replay, command)->slots;
    const struct command_state *state = &replay->states[command];
    unsigned next = 0;
    while (next < count && state->left_in_stretch > 0) {
        struct slot *leader = &slots[pes[next]];
        unsigned first = next++;
        for (; next < count && next - first < state->left_in_stretch &&
               slots[pes[next]].class_index == leader->class_index;
             next++)
            slots[pes[next - 1]].next_in_cohort = pes[next];
        leader->command = command;
        leader->cohort_size = next - first;
        give_work(replay, leader);
    }
    struct command_timing *timing = &replay->timings[command];
    timing->most_pes = (unsigned)larger_of(timing->most_pes, state->working_pes);
    replay->steps += count;
    dismiss(replay, command, pes + next, count - next);
}

static void break_up_cohort(struct replay *replay, const struct slot *leader) {
    size_t command = leader->command;
    struct slot *slots = replay->arrays[leader->device].slots;
    unsigned kept = 0, size = leader->cohort_size;
    pe_id pe = leader->pe;
    for (unsigned i = 0; i < size; i++, pe = slots[pe].next_in_cohort) {
        if (slots[pe].is_recalled) {
            replay->states[command].recalled_pes--;
            dismiss(replay, command, &pe, 1);
        } else {
            replay->cohort_pes[kept++] = pe;
        }
    }
    employ(replay, command, replay->cohort_pes, kept);
}

static void finish_launch(struct replay *replay, size_t command) {
    struct array_state *array = array_of(replay, command);
    scheduler_finish(array->scheduler, &replay->states[command].job);
    array->job_count--;
    array->has_news = true;
    array->last_releaser = command;
    launch_has_run(replay, command);
}

void cohort_is_due(struct replay *replay, struct slot *leader) {
    if (leader->awaits_launch) {
        start_cohort(replay, leader);
        return;
    }
    size_t command = leader->command;
    struct command_state *state = &replay->states[command];
    picoseconds *busy = &replay->timings[command].busy;
    *busy = time_sum(*busy, time_product(replay->now - leader->began, leader->cohort_size));
    state->working_pes -= leader->cohort_size;
    leave_crowds(replay, leader);
    if (replay->options->wants_usage)
        account_time(replay, leader);
    if (state->recalled_pes == 0 && state->left_in_stretch >= leader->cohort_size) {
        give_work(replay, leader);
        return;
    }
    break_up_cohort(replay, leader);
    if (has_run_out(state))
        finish_launch(replay, command);
}

/* The scheduler */

static struct job job_for(const struct replay *replay, size_t command) {
    const struct run_launch *launch = launch_of(replay, command);
    const struct prepared_command *prepared = &replay->prepared[command];
    const unsigned *reservations = replay->options->reservations;
    bool is_as_recorded = !reservations || reservations[launch->kernel] == AS_RECORDED;
    bool may_reserve = replay->options->policy != SCHEDULE_EXCLUSIVE;
    if (may_reserve && is_as_recorded && prepared->pinned_pes)
        return (struct job){prepared->pinned_pes, prepared->pinned_count, .reserved = true};
    unsigned count = is_as_recorded ? launch->reserved_count : reservations[launch->kernel];
    bool is_reserved = may_reserve && count > 0;
    uint64_t wanted = is_reserved ? count : prepared->group_count;
    bool is_gang = !is_reserved && launch->waiting == WAITING_POSSIBLE && wanted > 1 &&
                   wanted <= prepared->pe_count;
    return (struct job){prepared->pes, (unsigned)smaller_of(wanted, prepared->pe_count),
                        .reserved = is_reserved, .is_gang = is_gang};
}

/* A reservation is cut down to what the holds leave, as one from MANYCL_RESERVE is. */
static bool confine_to_holds(struct replay *replay, size_t command, struct job *job) {
    const struct run_launch *launch = launch_of(replay, command);
    const struct prepared_command *prepared = &replay->prepared[command];
    struct hold_view *view = &prepared->view->view;
    if (prepared->view->play != replay->play_count) {
        prepared->view->play = replay->play_count;
        holds_view(&array_of(replay, command)->holds, (uint32_t)launch->kernel, prepared->pes,
                   view);
        replay->steps += prepared->pe_count;
    }
    if (job->reserved && job->allowed == prepared->pes)
        job->pe_count = (unsigned)larger_of(smaller_of(job->pe_count, view->usable_count), 1);
    return holds_confine(view, job, launch->waiting == WAITING_POSSIBLE);
}

void submit_launch(struct replay *replay, size_t command) {
    struct array_state *array = array_of(replay, command);
    struct command_state *state = &replay->states[command];
    state->job = job_for(replay, command);
    bool has_holds =
        replay->options->hold_count > 0 && replay->options->policy != SCHEDULE_EXCLUSIVE;
    if (has_holds && !confine_to_holds(replay, command, &state->job)) {
        replay->refused = command;
        return;
    }
    state->submitted = replay->now;
    state->left_in_stretch = launch_of(replay, command)->stretches[0].group_count;
    take_groups(replay, command, 0);
    replay->timings[command].asked_pes = state->job.reserved ? state->job.pe_count
                                         : has_holds
                                             ? replay->prepared[command].view->view.usable_count
                                             : replay->prepared[command].pe_count;
    scheduler_submit(array->scheduler, &state->job);
    array->job_count++;
    array->has_news = true;
}

static void grant(struct replay *replay, size_t command, const struct decision *decision) {
    struct array_state *array = array_of(replay, command);
    struct command_state *state = &replay->states[command];
    struct command_timing *timing = &replay->timings[command];
    if (!state->has_pes) {
        state->has_pes = true;
        state->launched = time_sum(replay->now, array->profile.launch_time);
        timing->start = replay->now;
        if (replay->now > state->submitted) {
            timing->cause = array->last_releaser;
            timing->reason = WAITED_FOR_PES;
        }
    }
    for (unsigned i = 0; i < decision->count; i++) {
        array->slots[decision->pes[i]].is_recalled = false;
        array->slots[decision->pes[i]].span_start = larger_of(replay->now, state->launched);
    }
    employ(replay, command, decision->pes, decision->count);
}

void carry_out_decisions(struct replay *replay, struct array_state *array) {
    for (struct decision decision; array->has_news;) {
        replay->steps += DECISION_STEPS + smaller_of(array->job_count, array->pe_count);
        array->has_news = scheduler_decide(array->scheduler, &decision);
        if (!array->has_news)
            break;
        struct command_state *state = CONTAINER_OF(decision.job, struct command_state, job);
        replay->steps += 2 * decision.count;
        if (decision.kind == DECISION_GRANT) {
            grant(replay, (size_t)(state - replay->states), &decision);
            continue;
        }
        for (unsigned i = 0; i < decision.count; i++)
            array->slots[decision.pes[i]].is_recalled = true;
        state->recalled_pes += decision.count;
    }
}
