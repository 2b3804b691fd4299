/* What a plan must leave alone, so that the program does not hang when the plan is applied.
 *
 * A replay cannot show a hang, since it charges a loop that waits only the iterations that it took.
 * So a kernel that may wait keeps its recorded reservations, and since it is not known what it
 * waits for, every other launch must fit beside all the launches of such kernels that can run at
 * once. */
#ifndef MANYCL_MODEL_NEEDS_H
#define MANYCL_MODEL_NEEDS_H

#include "common/settings.h"
#include "model/run.h"

struct needs {
    bool *may_wait;               /* for each kernel name */
    unsigned largest_reservation; /* for any other kernel */
    unsigned fewest_pes[MAX_DEVICES];
};

/* For the run on `profiles`. False when memory runs out. */
bool needs_find(struct needs *needs, const struct run *run, const struct profile *profiles);
void needs_free(struct needs *needs);

#endif
