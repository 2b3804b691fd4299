/* The memory of devices with 32-bit pointers, as the host sees it.
 *
 * A window is 4 GB of the host's addresses, and starts at a multiple of that. So the low half of a
 * host pointer into it is the device's pointer, and one struct of pointers serves both sides.
 * Nothing that the host relies on is kept in it. Any thread may call these. */
#ifndef MANYCL_COMMON_WINDOW_H
#define MANYCL_COMMON_WINDOW_H

#include "common/basics.h"

#define WINDOW_SIZE (UINT64_C(1) << 32)

enum { WINDOW_PAGE_SIZE = 4096 };

/* Addresses that can be read but not written, until the caller maps or opens some. NULL if the
 * process has no room. */
char *window_reserve(void);

static inline uint32_t window_address(const void *pointer) {
    return (uint32_t)(uintptr_t)pointer;
}

static inline char *window_of(const void *pointer) {
    return (char *)pointer - window_address(pointer);
}

struct gap {
    uint64_t start, end;
};

/* A part of a window that is handed out in blocks. It lasts as long as the process. */
struct window_heap {
    char *window;
    struct gap whole;
    int advice; /* to madvise, for giving pages back to the system */

    /* Its own. */
    struct gap *gaps; /* in order of address */
    size_t gap_count, gap_room, block_count;
};

/* `alignment` is a power of two. NULL if there is no room. */
void *window_allocate(struct window_heap *heap, size_t size, size_t alignment);
/* Passes over NULL. */
void window_free(struct window_heap *heap, void *block, size_t size);

#endif
