#include "runtime/objects/storage.h"

#include "common/fork.h"
#include "runtime/objects/device.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20,
    /* Kernels walk several buffers in step. Large blocks all start at the same offset in a page, so
     * they would compete for the same cache sets: each starts a little later than the one before.
     */
    STAGGERED_SIZE = 64 << 10,
    STAGGER_STEP = 4096 + 5 * DEVICE_ALIGNMENT,
    STAGGER_COUNT = 12,
    MOST_SPARES = 8,
    MOST_SPARE_BYTES = 256 << 20,
};

/* Freed mappings, the latest first. Array libraries make a buffer for each result, and the system
 * takes longer to clear new pages than most kernels take to fill them. */
struct spares {
    struct storage mappings[MOST_SPARES];
    size_t count;
};

static struct lock lock;
static struct spares spares;

GUARD_AGAINST_FORK(lock, RANK_LEAF, NULL)

static void unmap_all(const struct spares *unwanted) {
    for (size_t i = 0; i < unwanted->count; i++)
        munmap(unwanted->mappings[i].base, unwanted->mappings[i].mapped_size);
}

void storage_free_spares(void) {
    lock_acquire(&lock);
    struct spares unwanted = spares;
    spares.count = 0;
    lock_release(&lock);
    unmap_all(&unwanted);
}

/* One that is at most a quarter too large. */
static bool take_spare(struct storage *storage, size_t mapped_size) {
    lock_acquire(&lock);
    struct storage *next = spares.mappings, *end = next + spares.count;
    while (next < end &&
           (next->mapped_size < mapped_size || next->mapped_size - mapped_size > mapped_size / 4))
        next++;
    if (next < end) {
        *storage = *next;
        memmove(next, next + 1, (size_t)(end - next - 1) * sizeof *next);
        spares.count--;
    }
    lock_release(&lock);
    return next < end;
}

static void keep_spare(struct storage storage) {
    /* The system may take the pages back if it runs short. */
    madvise(storage.base, storage.mapped_size, MADV_FREE);
    struct spares kept = {{storage}, 1}, unwanted = {.count = 0};
    size_t total = storage.mapped_size;
    lock_acquire(&lock);
    for (size_t i = 0; i < spares.count; i++) {
        total += spares.mappings[i].mapped_size;
        struct spares *list =
            kept.count < MOST_SPARES && total <= MOST_SPARE_BYTES ? &kept : &unwanted;
        list->mappings[list->count++] = spares.mappings[i];
    }
    spares = kept;
    lock_release(&lock);
    unmap_all(&unwanted);
}

static char *align(char *address, size_t alignment) {
    return address + -(uintptr_t)address % alignment;
}

static char *map_huge_pages(struct storage *storage, size_t size) {
    size_t mapped_size = round_up(size, HUGE_PAGE_SIZE) + HUGE_PAGE_SIZE;
    if (take_spare(storage, mapped_size))
        return align(storage->base, HUGE_PAGE_SIZE);
    /* They go first, so that they do not add to the peak. */
    storage_free_spares();
    void *base =
        mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return NULL;
    *storage = (struct storage){base, mapped_size, NULL};
    char *start = align(base, HUGE_PAGE_SIZE);
    /* The end gets a huge page too, if it fills half of one. */
    madvise(start, (size + HUGE_PAGE_SIZE / 2) / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    return start;
}

static char *take_from_heap(struct storage *storage, size_t size) {
    *storage = (struct storage){malloc(size + DEVICE_ALIGNMENT), 0, NULL};
    return storage->base ? align(storage->base, DEVICE_ALIGNMENT) : NULL;
}

static char *take_from_device(struct storage *storage, struct window_heap *memory, size_t size) {
    bool is_huge = size >= HUGE_PAGE_SIZE;
    char *start = window_allocate(memory, size, is_huge ? HUGE_PAGE_SIZE : DEVICE_ALIGNMENT);
    *storage = (struct storage){start, size, memory};
    if (start && is_huge)
        madvise(start, size / HUGE_PAGE_SIZE * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    return start;
}

void *storage_allocate(struct storage *storage, struct window_heap *device_memory, size_t size) {
    static atomic_uint allocation_count;
    size_t stagger = size < STAGGERED_SIZE ? 0 : allocation_count++ % STAGGER_COUNT * STAGGER_STEP;
    char *start = device_memory           ? take_from_device(storage, device_memory, size + stagger)
                  : size < HUGE_PAGE_SIZE ? take_from_heap(storage, size + stagger)
                                          : map_huge_pages(storage, size + stagger);
    return start ? start + stagger : NULL;
}

void storage_free(struct storage *storage) {
    if (storage->device_memory)
        window_free(storage->device_memory, storage->base, storage->mapped_size);
    else if (storage->mapped_size > MOST_SPARE_BYTES)
        munmap(storage->base, storage->mapped_size);
    else if (storage->mapped_size)
        keep_spare(*storage);
    else
        free(storage->base);
}
