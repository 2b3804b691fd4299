/* Keeps the platform usable in the child of a fork. Commands that were unfinished fail there. */
#ifndef MANYCL_RUNTIME_FORK_H
#define MANYCL_RUNTIME_FORK_H

/* Call once, before the first thread is started. */
void watch_for_forks(void);

#endif
