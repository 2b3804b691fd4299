/* The harts' RAM: a file in memory that the host and every QEMU map. One serves all arrays, so that
 * devices can share buffers. */
#ifndef MANYCL_COREEMU_RISCV_MEMORY_H
#define MANYCL_COREEMU_RISCV_MEMORY_H

#include "common/window.h"

struct ram {
    int file;
    char *window;
    struct window_heap heap, system;
    bool is_copy; /* in the child of a fork, whose writes no hart sees */
};

/* NULL if it cannot be had. */
struct ram *riscv_ram(void);

#endif
