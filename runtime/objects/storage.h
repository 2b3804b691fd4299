/* The memory behind buffers and images. */
#ifndef MANYCL_RUNTIME_OBJECTS_STORAGE_H
#define MANYCL_RUNTIME_OBJECTS_STORAGE_H

#include "common/window.h"

/* All zeros holds nothing. */
struct storage {
    void *base;
    size_t mapped_size; /* 0 if it came from the heap */
    struct window_heap *device_memory;
};

/* Returns `size` bytes that are aligned for any OpenCL type, or NULL. With no `device_memory` they
 * are the host's. */
void *storage_allocate(struct storage *storage, struct window_heap *device_memory, size_t size);

/* A few large blocks are kept as spares for later allocations, until storage_free_spares. */
void storage_free(struct storage *storage);
void storage_free_spares(void);

#endif
