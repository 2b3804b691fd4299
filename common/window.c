#include "common/window.h"

#include "common/fork.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Smaller blocks keep their pages, which the next ones will soon need. */
enum { GRAIN = 128, SMALLEST_RETURNED = 4 << 20, LARGEST_PAGE = 64 << 10 };

static struct lock lock;

GUARD_AGAINST_FORK(lock, RANK_LEAF, NULL)

/* Code for the host holds the window's address, and is found in the disk cache only if that is the
 * same again. A page more follows the window, for reads that start inside and run over the end. */
char *window_reserve(void) {
    void *wish = (void *)(16 * WINDOW_SIZE);
    size_t size = WINDOW_SIZE + LARGEST_PAGE;
    char *room = mmap(wish, size + WINDOW_SIZE, PROT_READ,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    size_t before = -(uintptr_t)room % WINDOW_SIZE;
    munmap(room, before);
    munmap(room + before + size, WINDOW_SIZE - before);
    return room + before;
}

/* A block lies between any two gaps, so with room for one gap more than there are blocks, freeing
 * needs no memory. */
static bool make_room(struct window_heap *heap) {
    if (heap->block_count + 2 <= heap->gap_room)
        return true;
    size_t room = 2 * heap->gap_room + 16;
    struct gap *gaps = realloc(heap->gaps, room * sizeof *gaps);
    if (!gaps)
        return false;
    if (!heap->gaps)
        gaps[heap->gap_count++] = heap->whole;
    heap->gaps = gaps;
    heap->gap_room = room;
    return true;
}

static void insert_gap(struct window_heap *heap, size_t index, struct gap gap) {
    if (gap.start == gap.end)
        return;
    memmove(heap->gaps + index + 1, heap->gaps + index, (heap->gap_count++ - index) * sizeof gap);
    heap->gaps[index] = gap;
}

static struct gap remove_gap(struct window_heap *heap, size_t index) {
    struct gap gap = heap->gaps[index];
    memmove(heap->gaps + index, heap->gaps + index + 1, (--heap->gap_count - index) * sizeof gap);
    return gap;
}

static uint64_t padded(size_t size) {
    return round_up(larger_of(size, 1), GRAIN);
}

static void *take_first_fit(struct window_heap *heap, uint64_t size, size_t alignment) {
    for (size_t i = 0; i < heap->gap_count; i++) {
        uint64_t start = round_up(heap->gaps[i].start, alignment);
        if (start + size > heap->gaps[i].end)
            continue;
        struct gap gap = remove_gap(heap, i);
        insert_gap(heap, i, (struct gap){start + size, gap.end});
        insert_gap(heap, i, (struct gap){gap.start, start});
        heap->block_count++;
        return heap->window + start;
    }
    return NULL;
}

void *window_allocate(struct window_heap *heap, size_t size, size_t alignment) {
    lock_acquire(&lock);
    void *block = size < WINDOW_SIZE && make_room(heap)
                      ? take_first_fit(heap, padded(size), alignment)
                      : NULL;
    lock_release(&lock);
    return block;
}

static size_t first_gap_after(const struct window_heap *heap, uint64_t address) {
    size_t low = 0, high = heap->gap_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (heap->gaps[middle].start < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void window_free(struct window_heap *heap, void *block, size_t size) {
    if (!block)
        return;
    struct gap gap = {window_address(block), window_address(block) + padded(size)};
    uint64_t first_page = round_up(gap.start, LARGEST_PAGE);
    if (size >= SMALLEST_RETURNED)
        madvise(heap->window + first_page, (gap.end - first_page) / LARGEST_PAGE * LARGEST_PAGE,
                heap->advice);
    lock_acquire(&lock);
    size_t index = first_gap_after(heap, gap.start);
    if (index < heap->gap_count && heap->gaps[index].start == gap.end)
        gap.end = remove_gap(heap, index).end;
    if (index > 0 && heap->gaps[index - 1].end == gap.start)
        gap.start = remove_gap(heap, --index).start;
    insert_gap(heap, index, gap);
    heap->block_count--;
    lock_release(&lock);
}
