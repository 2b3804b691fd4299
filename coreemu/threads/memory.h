/* Where PE threads keep all that kernels can point to. */
#ifndef MANYCL_COREEMU_THREADS_MEMORY_H
#define MANYCL_COREEMU_THREADS_MEMORY_H

#include "common/window.h"

struct window_heap *threads_device_memory(void);

/* From `memory`, or with none from the host's heap. Aligned for any OpenCL type. */
void *pe_memory_allocate(struct window_heap *memory, size_t size);
void pe_memory_free(struct window_heap *memory, void *block, size_t size);

#endif
