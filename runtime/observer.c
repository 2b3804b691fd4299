#include "runtime/observer.h"

#include "common/settings.h"

#include <pthread.h>

struct observers observers;

static unsigned offer_count;

void observer_offer(const struct observer *observer) {
    observers.list[offer_count++] = observer;
}

static void keep_wanted(void) {
    for (unsigned i = 0; i < offer_count; i++) {
        const struct observer *observer = observers.list[i];
        if (observer->is_for_checked_mode && !settings_get()->check)
            continue;
        observers.list[observers.count++] = observer;
        observers.instrumentation |= observer->instrumentation;
        observers.watch_queues |= observer->joins_queue != NULL;
    }
}

void observers_choose(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, keep_wanted);
}

bool notify_launch_made(struct pe_command *command, struct launch_origin origin) {
    for (unsigned i = 0; i < observers.count; i++)
        if (observers.list[i]->launch_made && !observers.list[i]->launch_made(command, origin))
            return false;
    return true;
}
