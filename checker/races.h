/* Accesses that are within bounds, on their way to memory. */
#ifndef MANYCL_CHECKER_RACES_H
#define MANYCL_CHECKER_RACES_H

#include "checker/launch.h"

struct access {
    const struct check_item *item;
    const struct check_site *site;
    uint32_t object;
    char *address;
    unsigned size;
    unsigned stored_size;        /* which leaves out padding */
    const unsigned char *stored; /* NULL unless the checker is to store it */
};

/* Records the access, reports what it races with, and makes its store. */
void watch_access(struct watcher *watcher, struct region *region, const struct access *access);

/* Only makes the store. */
void store_bytes(const struct access *access);

#endif
