/* Follows a work-group from barrier to barrier, and finds those that only some work-items reach. */
#include "checker/reports.h"

#include <string.h>

void begin_group(struct watcher *watcher, const struct check_item *item) {
    struct checked_launch *launch = watcher->launch;
    launch->pes[item->group] = (uint16_t)item->pe->id;
    watcher->group = item->group;
    watcher->stamps[SCOPE_LOCAL] = watcher->stamps[SCOPE_GLOBAL] = item->group
                                                                   << launch->group_shift;
    watcher->running_count = group_size_of(launch, item->group);
    watcher->stopped_count = watcher->ended_count = 0;
    watcher->has_diverged = false;
    watcher->copy_count = watcher->earlier_copy_count = watcher->passed_copy_count = 0;
    /* The records can stay: in local memory, those of another work-group are ignored. */
    for (size_t i = 0; i < launch->map->object_count; i++) {
        const struct region *region = &watcher->regions[i];
        if (region->origins)
            memset(region->origins, (unsigned char)ORIGIN_UNWRITTEN,
                   region_cell_count(region) * sizeof *region->origins);
    }
}

static void begin_epoch(struct watcher *watcher, enum scope scope) {
    uint64_t below_group = (UINT64_C(1) << watcher->launch->group_shift) - 1;
    uint64_t *stamp = &watcher->stamps[scope];
    *stamp =
        (*stamp & ~below_group) | ((*stamp + (UINT64_C(1) << RECORD_EPOCH_SHIFT)) & below_group);
}

/* Every work-item has run in this phase. Returns whether all stopped at one site. */
static bool check_stops(struct watcher *watcher) {
    struct checked_launch *launch = watcher->launch;
    const uint32_t *stops = watcher->stops;
    uint32_t size = group_size_of(launch, watcher->group), waiting = 0, other = 0,
             waiting_count = 0;
    while (waiting + 1 < size && launch->map->sites[stops[waiting]].action == CHECK_END)
        waiting++;
    for (uint32_t i = size; i-- > 0;) {
        if (stops[i] == stops[waiting])
            waiting_count++;
        else
            other = i;
    }
    if (waiting_count == size)
        return true;
    report_divergence((struct instance){launch, stops[waiting], watcher->group, waiting},
                      waiting_count,
                      (struct instance){launch, stops[other], watcher->group, other});
    return false;
}

void note_stop(struct watcher *watcher, const struct check_item *item) {
    const struct check_site *site = &watcher->launch->map->sites[item->site];
    watcher->stops[item->index] = item->site;
    watcher->ended_count += site->action == CHECK_END;
    check_copies_passed(watcher, item);
    if (++watcher->stopped_count < watcher->running_count)
        return;
    watcher->has_diverged = watcher->has_diverged || !check_stops(watcher);
    /* After a divergent barrier, races across barriers follow from it, and are not reported. */
    if (watcher->has_diverged || site->fences & CHECK_LOCAL_FENCE)
        begin_epoch(watcher, SCOPE_LOCAL);
    if (watcher->has_diverged || site->fences & CHECK_GLOBAL_FENCE)
        begin_epoch(watcher, SCOPE_GLOBAL);
    watcher->running_count -= watcher->ended_count;
    watcher->stopped_count = watcher->ended_count = 0;
    end_copies(watcher, watcher->running_count == 0 && !item->pe->cancel);
}
