/* Allocating and searching shadow memory. */
#include "checker/shadow.h"

#include <stdlib.h>
#include <sys/mman.h>

/* Below this, clearing memory costs less than faulting in fresh pages. */
enum { SMALLEST_MAPPING = 1 << 20 };

void *sparse_allocate(size_t size) {
    if (size < SMALLEST_MAPPING)
        return calloc(1, larger_of(size, 1));
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void sparse_free(void *memory, size_t size) {
    if (size < SMALLEST_MAPPING)
        free(memory);
    else if (memory)
        munmap(memory, size);
}

static uint64_t page_count(const struct region *region) {
    return divide_rounding_up(region_cell_count(region), CELLS_IN_PAGE);
}

static size_t plane_size(const struct region *region) {
    return region_cell_count(region) * sizeof(uint64_t) + page_count(region) * sizeof(atomic_bool);
}

bool region_allocate(struct region *region) {
    for (unsigned role = 0; role < CHECK_ROLE_COUNT; role++) {
        struct plane *plane = &region->planes[role];
        if (!(region->roles >> role & 1))
            continue;
        plane->records = sparse_allocate(plane_size(region));
        if (!plane->records)
            return false;
        plane->is_page_used = (atomic_bool *)(plane->records + region_cell_count(region));
    }
    if (!region->storage)
        region->origins = calloc(region_cell_count(region), sizeof *region->origins);
    return region->storage || region->origins;
}

void region_free(struct region *region) {
    for (unsigned role = 0; role < CHECK_ROLE_COUNT; role++)
        sparse_free((void *)region->planes[role].records, plane_size(region));
    free(region->origins);
    *region = (struct region){0};
}

uint64_t region_footprint(const struct region *region) {
    uint64_t footprint = 0;
    for (unsigned role = 0; role < CHECK_ROLE_COUNT; role++) {
        const struct plane *plane = &region->planes[role];
        if (plane->records && plane_size(region) < SMALLEST_MAPPING)
            footprint += plane_size(region);
        else if (plane->records)
            for (uint64_t page = 0; page < page_count(region); page++)
                footprint += plane->is_page_used[page] * sizeof(uint64_t[CELLS_IN_PAGE]);
    }
    return footprint;
}

uint64_t region_find(const struct region *region, enum check_role role, uintptr_t *place,
                     uintptr_t end) {
    const struct plane *plane = &region->planes[role];
    uintptr_t start = (uintptr_t)region->start, first = larger_of(*place, start);
    end = smaller_of(end, start + region->size);
    if (!plane->records || first >= end)
        return 0;
    uint64_t last_cell = (end - 1 - start) >> region->cell_shift;
    for (uint64_t cell = (first - start) >> region->cell_shift; cell <= last_cell; cell++) {
        if (!plane->is_page_used[cell / CELLS_IN_PAGE]) {
            cell |= CELLS_IN_PAGE - 1;
        } else if (plane->records[cell]) {
            *place = larger_of(first, start + (cell << region->cell_shift));
            return plane->records[cell];
        }
    }
    return 0;
}
