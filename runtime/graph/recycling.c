/* A ring of blocks. The positions are only hints, so racing threads may miss a slot, but each
 * block is taken exactly once. */
#include "runtime/graph/recycling.h"

#include "common/thread.h"

#include <malloc.h>
#include <stdalign.h>
#include <stdlib.h>

enum { SLOT_COUNT = 128, LARGEST_BLOCK = 4096 };

static _Atomic(void *) slots[SLOT_COUNT];
static alignas(CACHE_LINE_SIZE) atomic_uint next_to_take;
static alignas(CACHE_LINE_SIZE) atomic_uint next_to_fill;

static void *exchange_at(atomic_uint *position, void *block) {
    unsigned index = atomic_load_explicit(position, memory_order_relaxed);
    void *found = atomic_exchange(&slots[index], block);
    if (!found != !block)
        atomic_store_explicit(position, (index + 1) % SLOT_COUNT, memory_order_relaxed);
    return found;
}

void *recycling_allocate(size_t size) {
    void *block = exchange_at(&next_to_take, NULL);
    if (block && malloc_usable_size(block) >= size)
        return block;
    free(block);
    return malloc(size);
}

void recycling_free(void *block) {
    bool is_kept = thread_is_ours() && malloc_usable_size(block) <= LARGEST_BLOCK;
    free(is_kept ? exchange_at(&next_to_fill, block) : block);
}
