/* Finds data races between commands. A finished launch keeps its shadow memory for a while, and is
 * compared with each later command that does not have it as a predecessor. */
#include "checker/reports.h"
#include "common/fork.h"

#include <stdlib.h>

/* The oldest commands are forgotten when the newer ones' shadow memory takes more bytes than this.
 */
enum { LARGEST_HISTORY = 256 << 20 };

struct past_command {
    uint64_t serial;               /* 0 for an empty place */
    struct checked_launch *launch; /* NULL for a transfer */
    struct checked_transfer transfer;
};

static struct {
    struct lock lock;
    uint64_t latest;
    struct past_command commands[PREDECESSOR_WINDOW]; /* a ring, by serial number */
} history;

GUARD_AGAINST_FORK(history.lock, RANK_LEAF, NULL)

/* Comparing */

/* The access that left a record. It may have begun in an earlier cell, so this gives the cell. */
static struct target target_of(struct instance instance, const struct region *region,
                               uintptr_t place) {
    const struct checked_launch *launch = instance.launch;
    const struct check_site *site = &launch->map->sites[instance.site];
    uint32_t object =
        site->object ? site->object : object_holding(launch, launch->objects, site->space, place);
    place -= (place - (uintptr_t)region->start) % (1U << region->cell_shift);
    return (struct target){object, (int64_t)(place - (uintptr_t)launch->objects[object].start),
                           1U << region->cell_shift};
}

/* Finds the first cell that has a record in both planes, by skipping ahead in each in alternation.
 */
static bool compare_planes(struct checked_launch *launch, const struct region *region,
                           enum check_role role, struct checked_launch *earlier,
                           const struct region *other, enum check_role other_role) {
    for (uintptr_t place = 0;;) {
        uint64_t record = region_find(region, role, &place, UINTPTR_MAX);
        uintptr_t ours = place;
        uint64_t conflict = record ? region_find(other, other_role, &place, UINTPTR_MAX) : 0;
        if (!conflict)
            return false;
        if (place != ours)
            continue;
        struct instance instance = instance_of_record(launch, record);
        report_race(instance, target_of(instance, region, place),
                    instance_of_record(earlier, conflict));
        return true;
    }
}

static const struct region *region_of(const struct checked_launch *launch, const void *storage) {
    for (size_t i = 0; storage && i < launch->region_count; i++)
        if (launch->regions[i].storage == storage)
            return &launch->regions[i];
    return NULL;
}

static bool regions_race(struct checked_launch *launch, const struct region *region,
                         struct checked_launch *earlier, const struct region *other) {
    for (unsigned role = 0; role < CHECK_ROLE_COUNT; role++)
        for (unsigned other_role = 0; other_role < CHECK_ROLE_COUNT; other_role++)
            if ((conflicting_roles(role) & other->roles) >> other_role & 1 &&
                compare_planes(launch, region, role, earlier, other, other_role))
                return true;
    return false;
}

static unsigned races_of_launches(struct checked_launch *launch, struct checked_launch *earlier) {
    unsigned count = 0;
    for (size_t i = 0; i < launch->region_count; i++) {
        const struct region *other = region_of(earlier, launch->regions[i].storage);
        count += other && regions_race(launch, &launch->regions[i], earlier, other);
    }
    return count;
}

static bool row_races(struct checked_launch *launch, const struct region *region, uintptr_t start,
                      size_t width, enum check_role role) {
    for (unsigned conflict = 0; conflict < CHECK_ROLE_COUNT; conflict++) {
        uintptr_t place = start;
        uint64_t record = conflicting_roles(role) >> conflict & 1
                              ? region_find(region, conflict, &place, start + width)
                              : 0;
        if (!record)
            continue;
        struct instance instance = instance_of_record(launch, record);
        report_race_with_transfer(instance, target_of(instance, region, place), role);
        return true;
    }
    return false;
}

static bool box_races(struct checked_launch *launch, const struct checked_transfer *transfer,
                      const struct checked_box *box, enum check_role role) {
    const struct region *region = region_of(launch, box->storage);
    for (size_t slice = 0; region && slice < transfer->slices; slice++)
        for (size_t row = 0; row < transfer->rows; row++) {
            const char *start = box->start + slice * box->slice_pitch + row * box->row_pitch;
            if (row_races(launch, region, (uintptr_t)start, transfer->width, role))
                return true;
        }
    return false;
}

static unsigned races_with_transfer(struct checked_launch *launch,
                                    const struct checked_transfer *transfer) {
    return (unsigned)box_races(launch, transfer, &transfer->source, CHECK_READS) +
           box_races(launch, transfer, &transfer->target, CHECK_WRITES);
}

static unsigned count_races(const struct past_command *command,
                            const struct past_command *earlier) {
    if (command->launch)
        return earlier->launch ? races_of_launches(command->launch, earlier->launch)
                               : races_with_transfer(command->launch, &earlier->transfer);
    return earlier->launch ? races_with_transfer(earlier->launch, &command->transfer) : 0;
}

/* Remembering and forgetting */

/* Its launch goes on a list, to be destroyed under no lock. */
static void forget(struct past_command *command, struct checked_launch **forgotten) {
    if (command->launch) {
        command->launch->next_forgotten = *forgotten;
        *forgotten = command->launch;
    }
    *command = (struct past_command){0};
}

static void unlock_and_destroy(struct checked_launch *forgotten) {
    lock_release(&history.lock);
    for (struct checked_launch *next; forgotten; forgotten = next) {
        next = forgotten->next_forgotten;
        checked_launch_destroy(forgotten);
    }
}

static void measure_footprint(struct checked_launch *launch) {
    launch->footprint = launch->group_count * sizeof *launch->pes;
    for (size_t i = 0; i < launch->region_count; i++)
        launch->footprint += region_footprint(&launch->regions[i]);
}

static struct past_command *place_of(uint64_t serial) {
    return &history.commands[serial % PREDECESSOR_WINDOW];
}

static bool remember(struct past_command command, struct predecessors *predecessors) {
    struct checked_launch *forgotten = NULL;
    uint64_t footprint = 0, race_count = 0;
    lock_acquire(&history.lock);
    command.serial = ++history.latest;
    for (uint64_t age = 1; age <= PREDECESSOR_WINDOW; age++) {
        struct past_command *earlier = place_of(command.serial - age);
        if (earlier->serial && !predecessors_have(predecessors, earlier->serial))
            race_count += count_races(&command, earlier);
        if (age == PREDECESSOR_WINDOW || footprint > LARGEST_HISTORY)
            forget(earlier, &forgotten);
        footprint += earlier->launch ? earlier->launch->footprint : 0;
    }
    bool has_passed =
        command.launch
            ? sum_up(command.launch)
            : race_count == 0 || settings_get()->report_levels[REPORT_RACE] != LEVEL_ERROR;
    *place_of(command.serial) = command;
    unlock_and_destroy(forgotten);
    predecessors_add(predecessors, command.serial);
    return has_passed;
}

bool checker_finish_launch(struct checked_launch *launch, struct predecessors *predecessors) {
    free_watchers(launch);
    measure_footprint(launch);
    return remember((struct past_command){.launch = launch}, predecessors);
}

bool checker_finish_transfer(const struct checked_transfer *transfer,
                             struct predecessors *predecessors) {
    return remember((struct past_command){.transfer = *transfer}, predecessors);
}

void checker_forget_commands(const struct predecessors *settled) {
    struct checked_launch *forgotten = NULL;
    lock_acquire(&history.lock);
    for (size_t i = 0; i < PREDECESSOR_WINDOW; i++)
        if (history.commands[i].serial && predecessors_have(settled, history.commands[i].serial))
            forget(&history.commands[i], &forgotten);
    unlock_and_destroy(forgotten);
}

void checker_forget_storage(const void *storage) {
    lock_acquire(&history.lock);
    for (struct past_command *command = history.commands;
         command < history.commands + PREDECESSOR_WINDOW; command++) {
        struct checked_launch *launch = command->launch;
        if (command->transfer.source.storage == storage)
            command->transfer.source.storage = NULL;
        if (command->transfer.target.storage == storage)
            command->transfer.target.storage = NULL;
        for (size_t i = 0; launch && i < launch->region_count; i++)
            if (launch->regions[i].storage == storage) {
                launch->footprint -= region_footprint(&launch->regions[i]);
                region_free(&launch->regions[i]);
            }
    }
    lock_release(&history.lock);
}
