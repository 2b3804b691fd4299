/* Threads for what must hold up neither the application nor a PE: large transfers, and the
 * application's callbacks. They start when first needed and sleep when idle. */
#ifndef MANYCL_RUNTIME_OBJECTS_WORKERS_H
#define MANYCL_RUNTIME_OBJECTS_WORKERS_H

#include "common/list.h"

struct task {
    struct link link;
    void (*run)(struct task *task);
};

/* False, with nothing done, if there is no thread for it. */
bool workers_post_transfer(struct task *task);

/* Calls `work` here and on up to `helper_count` transfer threads, and returns when all are done.
 * A helper that has not begun by the time that this thread's call returns is not waited for. */
void workers_share(void (*work)(void *state), void *state, unsigned helper_count);

/* Call before accepting a callback, so that it can always be run. It may refuse the API call. */
bool workers_prepare_callbacks(void);

/* Runs the task on the one callback thread, after those posted earlier. Locks may be held. */
void workers_post_callback(struct task *task);

/* Runs the task now if this is the application's thread, outside any callback; else posts it.
 * No lock may be held. */
void workers_call_back(struct task *task);

#endif
