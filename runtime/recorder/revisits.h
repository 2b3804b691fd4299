/* A sample that was cut short misses the lines that its work-group comes back to much later. One
 * work-item alone can be followed much further, and shows how often that happens, and how soon. */
#ifndef MANYCL_RUNTIME_RECORDER_REVISITS_H
#define MANYCL_RUNTIME_RECORDER_REVISITS_H

#include "compiler/estimate/dry_run.h"

/* `alone` is the trace of the work-item that was `lane` in `group`. */
void add_revisits(struct arena *arena, struct footprint *footprint, const struct dry_trace *group,
                  unsigned lane, const struct dry_trace *alone);

#endif
