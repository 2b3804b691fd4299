/* Holds a kernel's needs against a device's limits, for `manycl build`. */
#ifndef MANYCL_TOOLS_FIT_H
#define MANYCL_TOOLS_FIT_H

#include "runtime/tool_calls.h"

struct fit {
    const struct tool_calls *calls;
    const struct device_target *target;
    const struct kernel_signature *kernel;
    const size_t *local_size; /* three sizes, or zeros if none was given */
};

/* The one that was given or is required; else the largest that fits, in one dimension. */
void assume_local_size(const struct fit *fit, size_t size[3]);

void print_needs(const struct fit *fit);

/* Complains of each limit that is exceeded. */
bool check_needs(const struct fit *fit);

#endif
