/* Makes a run ready to be played on some profiles: PE sets at their new size, a price for each
 * stretch of work-groups on each class of PEs, and each command's successors. */
#include "model/replay_state.h"

#include <stdlib.h>

enum placement replay_placement(const struct profile *profile, const struct run_launch *launch,
                                size_t buffer) {
    uint64_t room = profile->array_memory.size;
    /* Two passes over the buffers, so that the programmer's own choices take their room first. */
    for (size_t step = 0; room > 0 && step < 2 * launch->buffer_count; step++) {
        size_t i = step % launch->buffer_count;
        const struct run_buffer *other = &launch->buffers[i];
        bool is_on_array = other->is_overridden == (step == i) &&
                           other->placement != PLACEMENT_IN_PLACE && other->size <= room;
        if (is_on_array && i == buffer)
            return other->placement;
        room -= is_on_array ? other->size : 0;
    }
    return PLACEMENT_IN_PLACE;
}

static void prepare_arrays(struct replay *replay, const struct profile *profiles) {
    const struct run *run = replay->run;
    replay->arrays = arena_array(&replay->arena, run->device_count, sizeof *replay->arrays);
    for (unsigned device = 0; device < run->device_count; device++) {
        struct array_state *array = &replay->arrays[device];
        array->profile = profiles ? profiles[device] : run->devices[device].profile;
        array->pe_count = profile_pe_count(&array->profile);
        array->is_crowded = array->profile.queueing > 0 || array->profile.shared_cache.size > 0;
        pe_set_fill(&array->all_pes, array->pe_count);
        replay->slot_count += array->pe_count;
    }
    struct slot *slot = arena_array(&replay->arena, replay->slot_count, sizeof *slot);
    replay->slots = slot;
    for (unsigned device = 0; device < run->device_count; device++) {
        struct array_state *array = &replay->arrays[device];
        array->slots = slot;
        for (unsigned pe = 0; pe < array->pe_count; pe++)
            *slot++ = (struct slot){device, profile_class_of(&array->profile, pe), .pe = (pe_id)pe};
    }
}

/* The last set that was scaled, since launch after launch has the same one. */
struct scaled_set {
    const struct pe_set *recorded, *scaled;
    unsigned device;
};

/* Each new PE stands for the old one at the same place in the array. A set never becomes empty. */
static const struct pe_set *scale_set(struct replay *replay, unsigned device,
                                      const struct pe_set *recorded, struct scaled_set *last) {
    uint64_t old_count = profile_pe_count(&replay->run->devices[device].profile);
    unsigned new_count = replay->arrays[device].pe_count;
    if (last->recorded == recorded && last->device == device)
        return last->scaled;
    struct pe_set *scaled = ARENA_NEW(&replay->arena, struct pe_set);
    pe_set_clear(scaled, new_count);
    for (unsigned pe = 0; pe < new_count; pe++)
        if (pe_set_has(recorded, pe * old_count / new_count))
            pe_set_add(scaled, pe);
    pe_id lowest = 0;
    pe_set_list_common(recorded, recorded, 1, &lowest);
    if (pe_set_count_common(scaled, scaled, 1) == 0)
        pe_set_add(scaled, (unsigned)smaller_of(lowest * new_count / old_count, new_count - 1));
    *last = (struct scaled_set){recorded, scaled, device};
    return scaled;
}

/* A few are looked through, which keeps the time linear however many sets there are. */
static struct kernel_view *view_for(struct replay *replay, struct kernel_view **views,
                                    const struct pe_set *pes) {
    struct kernel_view *view = *views;
    for (unsigned i = 0; view && i < MAX_DEVICES; i++, view = view->next)
        if (view->pes == pes)
            return view;
    view = ARENA_NEW(&replay->arena, struct kernel_view);
    view->next = *views;
    view->pes = pes;
    return *views = view;
}

static void prepare_launches(struct replay *replay) {
    struct kernel_view **views =
        arena_array(&replay->arena, replay->run->kernel_count, sizeof *views);
    struct scaled_set last_device = {0}, last_pinned = {0};
    for (size_t i = 0; i < replay->run->command_count; i++) {
        const struct run_command *command = &replay->run->commands[i];
        if (command->kind != RUN_LAUNCH)
            continue;
        const struct run_launch *launch = &command->launch;
        struct prepared_command *prepared = &replay->prepared[i];
        prepared->pes = launch->pes ? scale_set(replay, command->device, launch->pes, &last_device)
                                    : &array_of(replay, i)->all_pes;
        prepared->pe_count = pe_set_count_common(prepared->pes, prepared->pes, MAX_PES);
        prepared->view = view_for(replay, &views[launch->kernel], prepared->pes);
        if (launch->pinned_pes) {
            const struct pe_set *pinned =
                scale_set(replay, command->device, launch->pinned_pes, &last_pinned);
            prepared->pinned_pes = pinned;
            prepared->pinned_count = pe_set_count_common(pinned, pinned, MAX_PES);
        }
        prepared->group_count = launch_group_count(launch);
        price_launch(replay, i);
    }
}

static void link_successors(struct replay *replay) {
    const struct run *run = replay->run;
    for (size_t i = 0; i < run->command_count; i++)
        for (size_t j = 0; j < run->commands[i].dependency_count; j++)
            replay->prepared[run->commands[i].dependencies[j]].successor_count++;
    for (size_t i = 0; i < run->command_count; i++) {
        struct prepared_command *prepared = &replay->prepared[i];
        prepared->successors =
            arena_array(&replay->arena, prepared->successor_count, sizeof *prepared->successors);
        prepared->successor_count = 0;
    }
    for (size_t i = 0; i < run->command_count; i++) {
        for (size_t j = 0; j < run->commands[i].dependency_count; j++) {
            struct prepared_command *earlier = &replay->prepared[run->commands[i].dependencies[j]];
            earlier->successors[earlier->successor_count++] = i;
        }
    }
}

/* After this, a play allocates only its schedulers and what its options ask for. */
static void make_room_to_play(struct replay *replay) {
    struct arena *arena = &replay->arena;
    size_t command_count = replay->run->command_count;
    size_t activity_count = replay->slot_count + command_count;
    replay->states = arena_array(arena, command_count, sizeof *replay->states);
    replay->timings = arena_array(arena, command_count, sizeof *replay->timings);
    replay->activities = arena_array(arena, activity_count, sizeof *replay->activities);
    replay->heap.entries = arena_array(arena, activity_count, sizeof(struct heap_entry));
    replay->cohort_pes = arena_array(arena, replay->slot_count, sizeof *replay->cohort_pes);
    replay->starters = arena_array(arena, replay->slot_count, sizeof(struct slot *));
    size_t own_commands[MAX_DEVICES] = {0};
    for (size_t i = 0; i < command_count; i++)
        own_commands[replay->run->commands[i].device]++;
    for (unsigned device = 0; device < replay->run->device_count; device++) {
        struct array_state *array = &replay->arrays[device];
        for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
            array->memories[kind].users.entries = arena_array(
                arena, array->pe_count + own_commands[device], sizeof(struct heap_entry));
    }
}

static bool prepare(struct replay *replay, const struct profile *profiles) {
    jmp_buf escape;
    replay->arena.escape = &escape;
    if (setjmp(escape) != 0) {
        replay->arena.escape = NULL;
        return false;
    }
    replay->prepared =
        arena_array(&replay->arena, replay->run->command_count, sizeof *replay->prepared);
    prepare_arrays(replay, profiles);
    prepare_launches(replay);
    link_successors(replay);
    make_room_to_play(replay);
    replay->arena.escape = NULL;
    return true;
}

struct replay *replay_create(const struct run *run, const struct profile *profiles) {
    struct replay *replay = calloc(1, sizeof *replay);
    if (!replay)
        return NULL;
    replay->run = run;
    if (prepare(replay, profiles))
        return replay;
    replay_destroy(replay);
    return NULL;
}

void replay_destroy(struct replay *replay) {
    if (!replay)
        return;
    arena_release(&replay->arena);
    free(replay->spans);
    free(replay->usages);
    free(replay->flows);
    free(replay);
}
