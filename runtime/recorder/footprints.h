/* Takes a launch's footprint from dry runs of a few of its work-groups. */
#ifndef MANYCL_RUNTIME_RECORDER_FOOTPRINTS_H
#define MANYCL_RUNTIME_RECORDER_FOOTPRINTS_H

#include "compiler/estimate/dry_run.h"
#include "coreemu/driver.h"

/* Called within a job. Its buffers are numbered by parameter. Adds its own work to `steps`. */
struct footprint *take_footprint(struct arena *arena, const struct dry_launch *dry,
                                 const struct array_launch *launch, uint64_t *steps);

#endif
