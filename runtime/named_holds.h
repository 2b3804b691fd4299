/* The PEs of one array that are held for kernels, by name. Any thread may call. */
#ifndef MANYCL_RUNTIME_NAMED_HOLDS_H
#define MANYCL_RUNTIME_NAMED_HOLDS_H

#include "scheduler/holds.h"

struct named_holds;

/* With those of MANYCL_HOLD, for an array of these PEs. NULL if it has refused the call. */
struct named_holds *named_holds_create(const struct pe_set *pes);
void named_holds_destroy(struct named_holds *table);

/* Like holds_set, but it refuses the call if it fails. */
void named_holds_set(struct named_holds *table, const char *kernel_name, unsigned count,
                     const struct pe_set *device);

/* False, with no view, if no hold is in force. A native kernel has no name. */
bool named_holds_view(const struct named_holds *table, const char *kernel_name,
                      const struct pe_set *device, struct hold_view *view);

#endif
