/* The words of reports, and the folding of repeats. */
#ifndef MANYCL_CHECKER_REPORTS_H
#define MANYCL_CHECKER_REPORTS_H

#include "checker/launch.h"
#include "common/log.h"

enum fault {
    FAULT_OUT_OF_BOUNDS,
    FAULT_MISALIGNED,
    FAULT_FORBIDDEN,
    FAULT_UNWRITTEN,
    FAULT_DIVERGENCE,
    FAULT_IN_FLIGHT,
    FAULT_UNAWAITED,
    /* The races come last. */
    FAULT_RACE,
    FAULT_RACE_WITH_KERNEL,
    FAULT_RACE_WITH_TRANSFER,
};

/* One execution of a site, by one work-item. */
struct instance {
    struct checked_launch *launch;
    uint32_t site;
    uint64_t group;
    uint32_t index;
};

/* The bytes that it accessed. With no object, the offset is the address. */
struct target {
    uint32_t object;
    int64_t offset;
    unsigned size;
};

static inline struct instance instance_of_item(const struct watcher *watcher,
                                               const struct check_item *item) {
    return (struct instance){watcher->launch, item->site, item->group, item->index};
}

static inline struct instance instance_of_record(struct checked_launch *launch, uint64_t record) {
    return (struct instance){launch, record_site(record), record >> launch->group_shift,
                             record_index(record)};
}

static inline struct check_site *site_of(struct instance instance) {
    return &instance.launch->map->sites[instance.site];
}

static inline struct target target_of_access(const struct watcher *watcher,
                                             const struct access *access) {
    return (struct target){
        access->object, access->address - object_of(watcher, access->object)->start, access->size};
}

/* Each counts a fault of its launch. It prints nothing if its kind is turned off, or if its line
 * has had a report of that kind, on that object. */

/* Out of bounds, misaligned or forbidden. */
void report_bad_access(struct instance instance, struct target target, enum fault fault);
void report_bad_pixel(struct instance instance, uint32_t object, const int32_t place[3]);
void report_unwritten(struct instance read, struct target target, const struct check_site *use);
void report_divergence(struct instance waiting, unsigned waiting_count, struct instance other);

/* An access between a copy's start and its wait, and one that no barrier orders against the copy.
 */
void report_copy_in_flight(struct instance instance, enum check_role role, struct target target,
                           const struct check_site *copy, bool is_source);
void report_unfenced_copy(struct instance instance, struct target target,
                          const struct check_site *copy);
void report_unawaited_copy(struct instance starter);
void report_divergent_copy(struct instance starter, uint32_t other_index);

/* Against another work-item of any launch, or one that is not known, or a copy or fill. */
void report_race(struct instance instance, struct target target, struct instance other);
void report_race_with_group(struct instance instance, struct target target, enum check_role role);
void report_race_with_transfer(struct instance instance, struct target target,
                               enum check_role role);

/* Says how many faults of a finished launch went unprinted, and returns whether it has passed. */
bool sum_up(const struct checked_launch *launch);

#endif
