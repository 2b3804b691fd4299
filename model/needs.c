#include "model/needs.h"

#include "scheduler/pe_set.h"

#include <stdlib.h>

struct survey {
    const struct run *run;
    const bool *may_wait;
    unsigned device, pe_count;
    uint64_t *passed_on; /* for each command: PEs that are free again once it has ended */
};

static unsigned recorded_pes(const struct run *run, unsigned device) {
    return profile_pe_count(&run->devices[device].profile);
}

static const struct run_launch *launch_on(const struct run *run, size_t command, unsigned device) {
    const struct run_command *found = &run->commands[command];
    return found->kind == RUN_LAUNCH && found->device == device ? &found->launch : NULL;
}

/* Where the recording does not say, any launch that could count on running all at once may. */
static bool launch_may_wait(const struct run_launch *launch, unsigned pe_count) {
    if (launch->waiting != WAITING_UNKNOWN)
        return launch->waiting == WAITING_POSSIBLE;
    return launch->reserved_count > 0 || launch_group_count(launch) <= pe_count;
}

static uint64_t pes_held_while_waiting(const struct run_launch *launch, unsigned pe_count) {
    if (launch->reserved_count > 0)
        return launch->reserved_count;
    uint64_t groups = launch_group_count(launch);
    return groups <= pe_count ? groups : 1;
}

/* A bound on the PEs that launches need at once, if those that do not wait need `others` each.
 * Each command takes over the PEs of its dependencies, so ordered launches count only once. */
static uint64_t most_at_once(const struct survey *survey, uint64_t others) {
    const struct run *run = survey->run;
    uint64_t total = 0;
    for (size_t i = 0; i < run->command_count; i++) {
        uint64_t inherited = 0, needed = 0;
        for (size_t j = 0; j < run->commands[i].dependency_count; j++) {
            size_t earlier = run->commands[i].dependencies[j];
            if (earlier < i) {
                inherited += survey->passed_on[earlier];
                survey->passed_on[earlier] = 0;
            }
        }
        const struct run_launch *launch = launch_on(run, i, survey->device);
        if (launch)
            needed = survey->may_wait[launch->kernel]
                         ? pes_held_while_waiting(launch, survey->pe_count)
                         : others;
        survey->passed_on[i] = larger_of(inherited, needed);
        total += survey->passed_on[i] - inherited;
    }
    return total;
}

static bool uses_sets_of_pes(const struct run *run, unsigned device) {
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = launch_on(run, i, device);
        if (launch && (launch->pes || launch->pinned_pes))
            return true;
    }
    return false;
}

static void find_device_needs(struct needs *needs, struct survey survey, unsigned planned_pes) {
    unsigned recorded = survey.pe_count = recorded_pes(survey.run, survey.device);
    uint64_t held = most_at_once(&survey, 0);
    if (held == 0)
        return;
    /* The program names those PEs itself, so no count says what fits among them. */
    if (uses_sets_of_pes(survey.run, survey.device)) {
        needs->fewest_pes[survey.device] = recorded;
        needs->largest_reservation = 0;
        return;
    }
    uint64_t enough = smaller_of(held + 1, most_at_once(&survey, 1));
    needs->fewest_pes[survey.device] = (unsigned)smaller_of(enough, recorded);
    survey.pe_count = (unsigned)larger_of(recorded, planned_pes);
    uint64_t room = planned_pes - smaller_of(most_at_once(&survey, 0), planned_pes);
    needs->largest_reservation = (unsigned)smaller_of(needs->largest_reservation, room);
}

bool needs_find(struct needs *needs, const struct run *run, const struct profile *profiles) {
    *needs = (struct needs){calloc(run->kernel_count + 1, sizeof(bool)), MAX_PES, {0}};
    uint64_t *passed_on = calloc(run->command_count + 1, sizeof *passed_on);
    bool has_memory = needs->may_wait && passed_on;
    for (size_t i = 0; has_memory && i < run->command_count; i++) {
        const struct run_command *command = &run->commands[i];
        if (command->kind == RUN_LAUNCH)
            needs->may_wait[command->launch.kernel] |=
                launch_may_wait(&command->launch, recorded_pes(run, command->device));
    }
    for (unsigned device = 0; has_memory && device < run->device_count; device++)
        find_device_needs(needs, (struct survey){run, needs->may_wait, device, 0, passed_on},
                          profile_pe_count(&profiles[device]));
    free(passed_on);
    if (!has_memory)
        needs_free(needs);
    return has_memory;
}

void needs_free(struct needs *needs) {
    free(needs->may_wait);
    needs->may_wait = NULL;
}
