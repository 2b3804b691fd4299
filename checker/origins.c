/* Tracks which cells of local memory are unwritten, or hold a value that came from one that was. An
 * origin is the shadow record of a read of unwritten memory. In place of the work-group and epoch
 * it holds the read's offset in local memory. */
#include "checker/reports.h"

enum { OFFSET_SHIFT = RECORD_EPOCH_SHIFT };

/* A partly written word of a struct copy counts as written, since the rest may be padding. */
static uint64_t origin_of_cells(const uint64_t *cells, unsigned count, bool is_raw) {
    uint64_t origin = cells[0];
    for (unsigned i = 1; i < count; i++)
        origin = is_raw ? smaller_of(origin, cells[i]) : larger_of(origin, cells[i]);
    return origin;
}

static void fill(uint64_t *cells, unsigned count, uint64_t origin) {
    for (unsigned i = 0; i < count; i++)
        cells[i] = origin;
}

void exchange_origins(const struct watcher *watcher, const struct region *region,
                      const struct check_site *site, struct check_item *item) {
    uint64_t *cells = region->origins + ((item->address - region->start) >> region->cell_shift);
    unsigned count = site->part_size >> region->cell_shift;
    for (unsigned part = 0; part < site->part_count; part++, cells += count) {
        if (site->action == CHECK_STORE) {
            fill(cells, count, item->origins[part]);
            continue;
        }
        uint64_t origin = origin_of_cells(cells, count, site->is_raw);
        if (origin == ORIGIN_UNWRITTEN)
            origin = (uint64_t)(item->address - watcher->local_memory) << OFFSET_SHIFT |
                     record_of_item(item);
        item->origins[part] = origin;
        if (site->action == CHECK_UPDATE)
            fill(cells, count, site->replaces ? 0 : origin);
    }
    if (site->action == CHECK_STORE && site->size > site->part_count * site->part_size)
        fill(cells, count, 0); /* the padding of a vector of three */
}

void report_use(struct watcher *watcher, const struct check_item *item) {
    struct checked_launch *launch = watcher->launch;
    const struct check_site *sites = launch->map->sites;
    struct instance read = {launch, record_site(item->used), item->group, record_index(item->used)};
    const char *address = watcher->local_memory + (item->used >> OFFSET_SHIFT);
    uint32_t object = object_holding(launch, watcher->objects, CHECK_LOCAL, (uintptr_t)address);
    struct target target = {object, address - watcher->objects[object].start,
                            sites[read.site].size};
    report_unwritten(read, target, &sites[item->site]);
}
