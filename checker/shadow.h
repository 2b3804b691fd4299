/* Shadow memory: who has accessed each cell of a region, in each role.
 *
 * A cell is as large as the kernel's accesses allow, so an access always covers whole cells. */
#ifndef MANYCL_CHECKER_SHADOW_H
#define MANYCL_CHECKER_SHADOW_H

#include "abi/check.h"
#include "common/basics.h"

/* A *record* of an access is one word, and is 0 for none. From the top it holds the work-group,
 * the barriers that the group had passed, the work-item's index, a flag, and the site plus 1. The
 * first two share what the others leave, as the launch's group count demands. */
enum {
    RECORD_SITE_LIMIT = 1 << 20,
    RECORD_IS_SHARED = RECORD_SITE_LIMIT, /* another work-group has done the same */
    RECORD_INDEX_SHIFT = 21,
    RECORD_EPOCH_SHIFT = 31,
    RECORD_FEWEST_EPOCH_BITS = 4,
};

static inline uint64_t record_of_item(const struct check_item *item) {
    return (uint64_t)item->index << RECORD_INDEX_SHIFT | (item->site + 1);
}

static inline uint32_t record_site(uint64_t record) {
    return record % RECORD_SITE_LIMIT - 1;
}

static inline uint32_t record_index(uint64_t record) {
    return (record >> RECORD_INDEX_SHIFT) % KERNEL_MAX_GROUP_SIZE;
}

/* The roles, as bits, whose accesses race with one in this role. */
static inline unsigned conflicting_roles(enum check_role role) {
    static const uint8_t conflicts[CHECK_ROLE_COUNT] = {
        [CHECK_READS] = 1 << CHECK_WRITES | 1 << CHECK_UPDATES,
        [CHECK_WRITES] = (1 << CHECK_ROLE_COUNT) - 1,
        [CHECK_UPDATES] = 1 << CHECK_WRITES | 1 << CHECK_READS,
        [CHECK_POLLS] = 1 << CHECK_WRITES,
    };
    return conflicts[role];
}

enum { CELLS_IN_PAGE = 512 };

/* One role's records. */
struct plane {
    _Atomic uint64_t *records;
    atomic_bool *is_page_used;
};

/* An object in one PE's local memory, or all that a launch can reach of one storage. */
struct region {
    const void *storage; /* NULL for local memory */
    char *start;
    uint64_t size;
    unsigned cell_shift;
    unsigned roles; /* as bits: those that have planes */
    struct plane planes[CHECK_ROLE_COUNT];
    uint64_t *origins; /* of local memory, by cell */
};

static inline uint64_t region_cell_count(const struct region *region) {
    return divide_rounding_up(region->size, UINT64_C(1) << region->cell_shift);
}

/* Zeroed memory, of which a large amount costs only what is touched. NULL if there is none. */
void *sparse_allocate(size_t size);
void sparse_free(void *memory, size_t size);

/* Gives a region its planes. One that fails to get them must still be freed, which is safe twice.
 */
bool region_allocate(struct region *region);
void region_free(struct region *region);

/* The memory that its planes have touched. */
uint64_t region_footprint(const struct region *region);

/* The first record for any of the bytes from `*place` up to `end`, or 0. It moves `*place` there.
 */
uint64_t region_find(const struct region *region, enum check_role role, uintptr_t *place,
                     uintptr_t end);

#endif
