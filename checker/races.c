/* Finds data races within one launch.
 *
 * Two accesses are *concurrent* if they come from different work-groups, or from different
 * work-items with no barrier between. For each role (read, write and so on), a cell keeps only the
 * first of its concurrent accesses. Within a work-group that is enough, as each work-item runs up
 * to its barrier before the next starts. Work-groups run at the same time, so a second one sets
 * RECORD_IS_SHARED.
 *
 * A PE stores its record before it looks for conflicts, so of two racing PEs, at least one sees the
 * other. */
#include "checker/reports.h"

/* Hides from ThreadSanitizer the accesses that the checker makes for a kernel, whose races it
 * reports itself. */
#define KERNEL_ACCESS __attribute__((no_sanitize("thread")))

#define INLINED inline __attribute__((always_inline))

/* One access to one region. */
struct visit {
    struct watcher *watcher;
    struct region *region;
    const struct access *access;
    uint64_t record;
    uint64_t first_cell, end_cell;
    unsigned group_shift;
    bool is_global;
};

static INLINED bool is_other_group(const struct visit *visit, uint64_t record) {
    return (record ^ visit->record) >> visit->group_shift != 0;
}

static INLINED bool is_other_item(const struct visit *visit, uint64_t record) {
    uint64_t difference = (record ^ visit->record) >> RECORD_INDEX_SHIFT;
    return difference != 0 && difference < KERNEL_MAX_GROUP_SIZE;
}

static INLINED bool is_concurrent(const struct visit *visit, uint64_t record) {
    if (record == 0)
        return false;
    return is_other_item(visit, record) ||
           (visit->is_global && (record & RECORD_IS_SHARED || is_other_group(visit, record)));
}

/* If the record is this work-item's own, the race is with the unknown work-group that set
 * RECORD_IS_SHARED on it. */
__attribute__((cold)) static void report(struct visit visit, enum check_role role,
                                         uint64_t record) {
    struct watcher *watcher = visit.watcher;
    const struct access *access = visit.access;
    struct instance instance = instance_of_item(watcher, access->item);
    struct target target = target_of_access(watcher, access);
    struct instance other = instance_of_record(watcher->launch, record);
    bool is_async = access->site->is_async, is_other_async = site_of(other)->is_async;
    if (is_other_item(&visit, record) && (is_async || is_other_async)) {
        /* Two copies were compared when the second started. */
        if (!is_async)
            report_unfenced_copy(instance, target, site_of(other));
        else if (!is_other_async)
            report_unfenced_copy(other, target, access->site);
    } else if (is_other_group(&visit, record) || is_other_item(&visit, record))
        report_race(instance, target, other);
    else
        report_race_with_group(instance, target, role);
}

/* In pieces as wide as the size allows, since another PE may be polling the same word. */
KERNEL_ACCESS void store_bytes(const struct access *access) {
    typedef uint64_t __attribute__((aligned(1), may_alias)) long_piece;
    typedef uint32_t __attribute__((aligned(1), may_alias)) piece;
    volatile char *to = access->address;
    const unsigned char *from = access->stored;
    unsigned size = access->stored_size, i = 0;
    for (; i + sizeof(long_piece) <= size; i += sizeof(long_piece))
        *(volatile long_piece *)(to + i) = *(const long_piece *)(from + i);
    for (; i + sizeof(piece) <= size; i += sizeof(piece))
        *(volatile piece *)(to + i) = *(const piece *)(from + i);
    for (; i < size; i++)
        to[i] = (char)from[i];
}

/* Writes that agree on the value do not race with each other: any order gives the same result. */
KERNEL_ACCESS static bool would_change(const struct access *access, uint64_t first, uint64_t size) {
    uint64_t end = smaller_of(first + size, access->stored_size);
    const volatile unsigned char *bytes = (const unsigned char *)access->address;
    for (uint64_t i = first; i < end; i++)
        if (bytes[i] != access->stored[i])
            return true;
    return false;
}

static INLINED bool find_conflicting_write(const struct visit *visit) {
    for (uint64_t cell = visit->first_cell; cell < visit->end_cell; cell++) {
        uint64_t record = visit->region->planes[CHECK_WRITES].records[cell];
        uint64_t size = UINT64_C(1) << visit->region->cell_shift;
        if (is_concurrent(visit, record) &&
            would_change(visit->access, (cell - visit->first_cell) * size, size)) {
            report(*visit, CHECK_WRITES, record);
            return true;
        }
    }
    return false;
}

static INLINED bool find_conflict(const struct visit *visit, enum check_role role) {
    for (uint64_t cell = visit->first_cell; cell < visit->end_cell; cell++) {
        uint64_t record = visit->region->planes[role].records[cell];
        if (is_concurrent(visit, record)) {
            report(*visit, role, record);
            return true;
        }
    }
    return false;
}

/* `is_contested` if another PE may be reading this cell. Returns whether the cell already had a
 * concurrent record. */
static INLINED bool leave_record(const struct visit *visit, const struct plane *plane,
                                 uint64_t cell, bool is_contested) {
    _Atomic uint64_t *slot = &plane->records[cell];
    uint64_t old = atomic_load_explicit(slot, memory_order_relaxed);
    if (old != 0 && (old ^ visit->record) >> RECORD_INDEX_SHIFT == 0)
        return false;
    if (old == 0 &&
        !atomic_load_explicit(&plane->is_page_used[cell / CELLS_IN_PAGE], memory_order_relaxed))
        plane->is_page_used[cell / CELLS_IN_PAGE] = true;
    if (!is_concurrent(visit, old)) {
        if (!is_contested)
            atomic_store_explicit(slot, visit->record, memory_order_release);
        if (!is_contested || atomic_compare_exchange_strong(slot, &old, visit->record))
            return false;
    }
    if (is_contested && !(old & RECORD_IS_SHARED) && is_other_group(visit, old))
        atomic_fetch_or(slot, RECORD_IS_SHARED);
    return true;
}

static INLINED void watch_cells(struct watcher *watcher, struct region *region,
                                const struct access *access, enum check_role role, uint64_t count) {
    uint64_t first = (uint64_t)(access->address - region->start) >> region->cell_shift;
    bool is_global = region->storage != NULL;
    uint64_t stamp = watcher->stamps[is_global ? SCOPE_GLOBAL : SCOPE_LOCAL];
    struct visit visit = {watcher,
                          region,
                          access,
                          stamp | record_of_item(access->item),
                          first,
                          first + count,
                          watcher->launch->group_shift,
                          is_global};
    /* The value goes before the record, so that whoever finds the record can compare it. */
    bool has_raced = role == CHECK_WRITES && find_conflicting_write(&visit);
    if (access->stored)
        store_bytes(access);
    unsigned conflicts = conflicting_roles(role) & region->roles;
    bool was_second = false;
    for (uint64_t i = 0; i < count; i++)
        was_second |=
            leave_record(&visit, &region->planes[role], first + i, conflicts && is_global);
    if (role == CHECK_WRITES && was_second && !has_raced)
        has_raced = find_conflicting_write(&visit);
    for (conflicts &= ~(1U << role); conflicts && !has_raced; conflicts &= conflicts - 1)
        has_raced = find_conflict(&visit, (enum check_role)__builtin_ctz(conflicts));
}

uint64_t find_own_conflict(const struct watcher *watcher, const struct region *region,
                           const struct access *access) {
    bool is_global = region->storage != NULL;
    uint64_t own =
        watcher->stamps[is_global ? SCOPE_GLOBAL : SCOPE_LOCAL] | record_of_item(access->item);
    /* A read of global memory may have been before a barrier with only a local fence. */
    unsigned roles = conflicting_roles(access->site->role) & region->roles &
                     ~(is_global ? 1U << CHECK_READS : 0);
    uint64_t first = (uint64_t)(access->address - region->start) >> region->cell_shift;
    for (; roles; roles &= roles - 1)
        for (uint64_t i = 0; i < access->size >> region->cell_shift; i++) {
            uint64_t record = region->planes[__builtin_ctz(roles)].records[first + i];
            if (record && (record ^ own) >> RECORD_INDEX_SHIFT == 0 &&
                !watcher->launch->map->sites[record_site(record)].is_async)
                return record;
        }
    return 0;
}

/* The commonest cases get copies of their own, without loops. */
void watch_access(struct watcher *watcher, struct region *region, const struct access *access) {
    enum check_role role = access->site->role;
    uint64_t count = access->size >> region->cell_shift;
    if (count == 1 && role == CHECK_READS)
        watch_cells(watcher, region, access, CHECK_READS, 1);
    else if (count == 1 && role == CHECK_WRITES)
        watch_cells(watcher, region, access, CHECK_WRITES, 1);
    else
        watch_cells(watcher, region, access, role, count);
}
