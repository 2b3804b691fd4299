/* The checker's state for one launch, and for each PE that works on it. */
#ifndef MANYCL_CHECKER_LAUNCH_H
#define MANYCL_CHECKER_LAUNCH_H

#include "checker/checker.h"
#include "checker/shadow.h"
#include "common/settings.h"
#include "common/thread.h"

/* An object of the map, as it is in this launch. */
struct bound_object {
    char *start; /* of local memory, only in a watcher; a private variable's is in the item */
    uint64_t size;
    unsigned roles; /* of the sites that may reach it */
    unsigned forbidden_roles;
    struct region *region; /* NULL if it cannot be raced on */

    const void *storage;
    const struct kernel_image *image;
    uint64_t local_offset;
    uint64_t steps; /* the sizes and alignments of its accesses, ORed together */
};

struct checked_launch {
    struct check_map *map;
    struct kernel_launch shape; /* only for its sizes: its pointers may dangle */
    uint64_t group_count;
    unsigned group_shift;         /* in records */
    struct bound_object *objects; /* those of the map, and then the shared ones by address */
    size_t shared_count;
    struct region *regions;
    size_t region_count;
    void (*release)(void *owner);
    void *owner;

    /* Shadow memory is allocated only when the launch starts, as many more may be queued. */
    struct lock lock;

    atomic_bool has_started, lacks_memory, was_stopped;
    uint16_t *pes;             /* by work-group */
    struct watcher **watchers; /* by PE */
    unsigned pe_count;

    const enum report_level *levels; /* by kind */
    _Atomic uint64_t fault_counts[LEVEL_COUNT], printed_counts[LEVEL_COUNT];

    /* For history.c. */
    uint64_t footprint;
    struct checked_launch *next_forgotten;
};

enum scope { SCOPE_LOCAL, SCOPE_GLOBAL, SCOPE_COUNT };

/* Follows the work-groups that one PE runs. */
struct watcher {
    struct checked_launch *launch;
    struct bound_object *objects; /* those of the map */
    struct region *regions;       /* by object, for those in local memory */
    char *local_memory;

    uint64_t group;
    uint64_t stamps[SCOPE_COUNT]; /* the group and epoch of new records */
    /* In each phase, every unfinished work-item runs to its next stop: a barrier, or its end. */
    uint32_t running_count, stopped_count, ended_count;
    bool has_diverged;
    /* The copies in flight, oldest first. The group had started `earlier_copy_count` of them before
     * this phase, and the running work-item has got as far as `passed_copy_count`. */
    struct copy *copies;
    size_t copy_count, copy_capacity, earlier_copy_count, passed_copy_count;
    uint32_t stops[KERNEL_MAX_GROUP_SIZE]; /* sites, by work-item */
};

/* In a region's origins: no one has written the cell. */
#define ORIGIN_UNWRITTEN UINT64_MAX

/* The last work-group of a dimension may be smaller than the others. */
static inline uint64_t group_extent(const struct kernel_launch *shape, unsigned d, uint64_t id) {
    return smaller_of(shape->local_size[d], shape->global_size[d] - id * shape->local_size[d]);
}

static inline uint32_t group_size_of(const struct checked_launch *launch, uint64_t group) {
    uint64_t size = 1;
    for (unsigned d = 0; d < 3; group /= launch->shape.group_count[d++])
        size *= group_extent(&launch->shape, d, group % launch->shape.group_count[d]);
    return (uint32_t)size;
}

static inline bool is_shared_space(enum check_space space) {
    return space == CHECK_GLOBAL || space == CHECK_CONSTANT;
}

static inline const struct bound_object *object_of(const struct watcher *watcher, uint32_t number) {
    const struct checked_launch *launch = watcher->launch;
    return (number < launch->map->object_count ? watcher->objects : launch->objects) + number;
}

/* launch.c */
/* The watcher of this PE, or NULL if memory has run out. */
struct watcher *find_watcher(struct checked_launch *launch, const struct pe_context *pe);
/* Once every PE has left. */
void free_watchers(struct checked_launch *launch);
/* The object of this address space that holds the byte, or 0. Private variables have none. */
uint32_t object_holding(const struct checked_launch *launch, const struct bound_object *objects,
                        enum check_space space, uintptr_t address);
/* The same among the shared objects alone. */
uint32_t shared_object_holding(const struct checked_launch *launch, uintptr_t address);

/* accesses.c */
kernel_check_function check_at_site;

/* races.c */
struct access {
    const struct check_item *item;
    const struct check_site *site;
    uint32_t object;
    char *address;
    unsigned size;
    unsigned stored_size;        /* which leaves out padding */
    const unsigned char *stored; /* NULL unless the checker is to store it */
};
/* Records the access, reports what it races with, and makes its store. */
void watch_access(struct watcher *watcher, struct region *region, const struct access *access);
/* The record of an access by the same work-item since its last barrier, and not for a copy, that
 * conflicts with this one. 0 if there is none. */
uint64_t find_own_conflict(const struct watcher *watcher, const struct region *region,
                           const struct access *access);
/* Only makes the store. */
void store_bytes(const struct access *access);

/* origins.c */
/* For a good access to a region of local memory: from or to the item's origins. */
void exchange_origins(const struct watcher *watcher, const struct region *region,
                      const struct check_site *site, struct check_item *item);
/* For a site of CHECK_USE. */
void report_use(struct watcher *watcher, const struct check_item *item);

/* copies.c */
void start_copy(struct watcher *watcher, struct check_item *item);
void await_copies(struct watcher *watcher, const struct check_item *item);
/* Reports a good access that a copy in flight forbids, and returns whether it is one. */
bool disturbs_copy(struct watcher *watcher, const struct access *access);
/* At each stop, and when all have stopped. */
void check_copies_passed(struct watcher *watcher, const struct check_item *item);
void end_copies(struct watcher *watcher, bool has_group_ended);

/* barriers.c */
void begin_group(struct watcher *watcher, const struct check_item *item);
void note_stop(struct watcher *watcher, const struct check_item *item);

#endif
