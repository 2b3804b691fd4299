/* Follows a work-group's asynchronous copies from their start to their wait. On real PEs each is a
 * DMA transfer, which may read and write at any time between the two.
 *
 * The first work-item to reach a copy starts it, so it is in flight for the whole of that phase for
 * those that run later: no barrier orders them before it. It stays so until every work-item has
 * reached the barrier that follows its wait. */
#include "checker/reports.h"

#include <stdlib.h>

/* The elements on one side of a copy. */
struct span {
    uintptr_t start;
    uint64_t count, step, size;
};

enum side { DESTINATION, SOURCE, SIDE_COUNT };

struct copy {
    struct check_copy given;
    struct instance starter;
    struct span spans[SIDE_COUNT];
    bool is_awaited;
};

static uint64_t extent_of(const struct span *span) {
    return span->count ? (span->count - 1) * span->step + span->size : 0;
}

static bool touches(const struct span *span, uintptr_t address, uint64_t size) {
    uint64_t last_byte = address + size - 1 - span->start;
    if (span->count == 0 || last_byte >= extent_of(span) + size - 1)
        return false;
    return span->step == 0 || last_byte % span->step < span->size + size - 1;
}

/* An element of `span` that touches the other, or 0. */
static uintptr_t find_overlap(const struct span *span, const struct span *other) {
    if (span->start >= other->start + extent_of(other) ||
        other->start >= span->start + extent_of(span))
        return 0;
    for (uint64_t i = 0; i < span->count; i++)
        if (touches(other, span->start + i * span->step, span->size))
            return span->start + i * span->step;
    return 0;
}

/* What passes the end of the local object is refused, and so is no part of the copy. */
static struct copy describe(const struct watcher *watcher, const struct check_item *item) {
    struct copy copy = {.given = item->copy, .starter = instance_of_item(watcher, item)};
    const struct check_site *site = site_of(copy.starter);
    enum side local = site->space == CHECK_LOCAL ? DESTINATION : SOURCE;
    uintptr_t starts[] = {(uintptr_t)item->copy.destination, (uintptr_t)item->copy.source};
    uint32_t number = object_holding(watcher->launch, watcher->objects, CHECK_LOCAL, starts[local]);
    const struct bound_object *object = &watcher->objects[number];
    uint64_t room = number ? (uintptr_t)object->start + object->size - starts[local] : 0;
    uint64_t size = site->part_size, count = smaller_of(item->copy.count, room / size);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        copy.spans[side] = (struct span){starts[side], count,
                                         side == local ? size : size * item->copy.stride, size};
    return copy;
}

static bool report_overlap(const struct watcher *watcher, const struct copy *copy, enum side side,
                           const struct copy *earlier, enum side earlier_side) {
    uintptr_t place = find_overlap(&copy->spans[side], &earlier->spans[earlier_side]);
    if (!place)
        return false;
    bool is_local = (site_of(copy->starter)->space == CHECK_LOCAL) == (side == DESTINATION);
    uint32_t object = object_holding(watcher->launch, watcher->objects,
                                     is_local ? CHECK_LOCAL : CHECK_GLOBAL, place);
    struct target target = {object, (int64_t)(place - (uintptr_t)object_of(watcher, object)->start),
                            (unsigned)copy->spans[side].size};
    report_copy_in_flight(copy->starter, side == DESTINATION ? CHECK_WRITES : CHECK_READS, target,
                          site_of(earlier->starter), earlier_side == SOURCE);
    return true;
}

static void compare_with_earlier(const struct watcher *watcher, const struct copy *copy) {
    for (size_t i = watcher->copy_count; i-- > 0;) {
        const struct copy *earlier = &watcher->copies[i];
        if (report_overlap(watcher, copy, DESTINATION, earlier, DESTINATION) ||
            report_overlap(watcher, copy, DESTINATION, earlier, SOURCE) ||
            report_overlap(watcher, copy, SOURCE, earlier, DESTINATION))
            return;
    }
}

static bool make_room(struct watcher *watcher) {
    if (watcher->copy_count < watcher->copy_capacity)
        return true;
    size_t capacity = larger_of(2 * watcher->copy_capacity, 8);
    struct copy *copies = realloc(watcher->copies, capacity * sizeof *copies);
    if (!copies)
        return false;
    watcher->copies = copies;
    watcher->copy_capacity = capacity;
    return true;
}

/* As after a divergent barrier, whatever else goes wrong with the group's copies follows from it.
 */
static void diverge(struct watcher *watcher, struct instance starter, uint32_t other_index) {
    if (!watcher->has_diverged)
        report_divergent_copy(starter, other_index);
    watcher->has_diverged = true;
}

static bool is_same(const struct copy *copy, const struct check_item *item) {
    const struct check_copy *a = &copy->given, *b = &item->copy;
    return copy->starter.site == item->site && a->destination == b->destination &&
           a->source == b->source && a->count == b->count && a->stride == b->stride;
}

void start_copy(struct watcher *watcher, struct check_item *item) {
    if (watcher->has_diverged)
        return;
    if (watcher->passed_copy_count < watcher->copy_count) {
        const struct copy *copy = &watcher->copies[watcher->passed_copy_count++];
        if (!is_same(copy, item))
            diverge(watcher, copy->starter, item->index);
    } else if (item->index != 0) {
        diverge(watcher, instance_of_item(watcher, item), 0);
    } else if (make_room(watcher)) {
        struct copy copy = describe(watcher, item);
        compare_with_earlier(watcher, &copy);
        watcher->copies[watcher->copy_count++] = copy;
        watcher->passed_copy_count++;
    } else {
        watcher->launch->lacks_memory = true;
        atomic_store(&item->pe->cancel, 1);
    }
}

void await_copies(struct watcher *watcher, const struct check_item *item) {
    for (size_t i = 0; item->index == 0 && i < watcher->copy_count; i++)
        watcher->copies[i].is_awaited |= watcher->copies[i].given.event == item->copy.event;
}

/* The first work-item ran up to the copy before it was known. Where another moves the element, that
 * shows as a race. This is for the elements that it moves itself. */
static void check_own_share(const struct watcher *watcher, const struct access *access) {
    const struct region *region = object_of(watcher, access->object)->region;
    if (access->item->index != 0 || group_size_of(watcher->launch, watcher->group) == 1 || !region)
        return;
    uint64_t record = find_own_conflict(watcher, region, access);
    if (record)
        report_unfenced_copy(instance_of_record(watcher->launch, record),
                             target_of_access(watcher, access), access->site);
}

bool disturbs_copy(struct watcher *watcher, const struct access *access) {
    if (watcher->has_diverged)
        return false;
    if (access->site->is_async) {
        check_own_share(watcher, access);
        return false;
    }
    enum check_role role = access->site->role;
    enum side last = role == CHECK_WRITES || role == CHECK_UPDATES ? SOURCE : DESTINATION;
    for (size_t i = 0; i < watcher->copy_count; i++)
        for (enum side side = 0; side <= last; side++) {
            const struct copy *copy = &watcher->copies[i];
            if (!touches(&copy->spans[side], (uintptr_t)access->address, access->size))
                continue;
            struct instance instance = instance_of_item(watcher, access->item);
            struct target target = target_of_access(watcher, access);
            if (i < watcher->passed_copy_count)
                report_copy_in_flight(instance, role, target, site_of(copy->starter),
                                      side == SOURCE);
            else
                report_unfenced_copy(instance, target, site_of(copy->starter));
            return true;
        }
    return false;
}

void check_copies_passed(struct watcher *watcher, const struct check_item *item) {
    if (watcher->passed_copy_count < watcher->copy_count && !item->pe->cancel)
        diverge(watcher, watcher->copies[watcher->passed_copy_count].starter, item->index);
    watcher->passed_copy_count = watcher->earlier_copy_count;
}

void end_copies(struct watcher *watcher, bool has_group_ended) {
    size_t count = 0;
    for (size_t i = 0; i < watcher->copy_count && !watcher->has_diverged; i++) {
        if (watcher->copies[i].is_awaited)
            continue;
        if (has_group_ended)
            report_unawaited_copy(watcher->copies[i].starter);
        watcher->copies[count++] = watcher->copies[i];
    }
    watcher->copy_count = watcher->earlier_copy_count = watcher->passed_copy_count = count;
}
