#include "coreemu/threads/memory.h"

#include "abi/kernel.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

/* No block starts lower, so that none is at or near the null pointer. */
enum { FIRST_ADDRESS = 64 << 10 };

static struct window_heap heap = {.whole = {FIRST_ADDRESS, WINDOW_SIZE}, MADV_DONTNEED};

static void open_window(void) {
    char *window = window_reserve();
    if (window &&
        mprotect(window + FIRST_ADDRESS, WINDOW_SIZE - FIRST_ADDRESS, PROT_READ | PROT_WRITE) == 0)
        heap.window = window;
}

struct window_heap *threads_device_memory(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_window);
    return heap.window ? &heap : NULL;
}

void *pe_memory_allocate(struct window_heap *memory, size_t size) {
    return memory ? window_allocate(memory, size, KERNEL_MEMORY_ALIGNMENT)
                  : aligned_alloc(KERNEL_MEMORY_ALIGNMENT, round_up(size, KERNEL_MEMORY_ALIGNMENT));
}

void pe_memory_free(struct window_heap *memory, void *block, size_t size) {
    if (memory)
        window_free(memory, block, size);
    else
        free(block);
}
