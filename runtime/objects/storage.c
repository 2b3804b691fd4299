#include "runtime/objects/storage.h"

#include "runtime/objects/device.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20,
    /* Kernels walk several buffers in step. Large blocks all start at the same offset in a page, so
     * they would compete for the same cache sets: each starts a little later than the one before.
     */
    STAGGERED_SIZE = 64 << 10,
    STAGGER_STEP = 4096 + 5 * DEVICE_ALIGNMENT,
    STAGGER_COUNT = 12,
};

static char *align(char *address, size_t alignment) {
    return address + -(uintptr_t)address % alignment;
}

static char *map_huge_pages(struct storage *storage, size_t size) {
    size_t mapped_size = size + HUGE_PAGE_SIZE;
    void *base =
        mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (base == MAP_FAILED)
        return NULL;
    *storage = (struct storage){base, mapped_size};
    char *start = align(base, HUGE_PAGE_SIZE);
    madvise(start, size, MADV_HUGEPAGE);
    return start;
}

static char *take_from_heap(struct storage *storage, size_t size) {
    *storage = (struct storage){malloc(size + DEVICE_ALIGNMENT), 0};
    return storage->base ? align(storage->base, DEVICE_ALIGNMENT) : NULL;
}

void *storage_allocate(struct storage *storage, size_t size) {
    static atomic_uint allocation_count;
    size_t stagger = size < STAGGERED_SIZE ? 0 : allocation_count++ % STAGGER_COUNT * STAGGER_STEP;
    char *start = size < HUGE_PAGE_SIZE ? take_from_heap(storage, size + stagger)
                                        : map_huge_pages(storage, size + stagger);
    return start ? start + stagger : NULL;
}

void storage_free(struct storage *storage) {
    if (storage->mapped_size)
        munmap(storage->base, storage->mapped_size);
    else
        free(storage->base);
}
