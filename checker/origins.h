/* Which cells of local memory are unwritten, or hold a value that came from one that was. */
#ifndef MANYCL_CHECKER_ORIGINS_H
#define MANYCL_CHECKER_ORIGINS_H

#include "checker/launch.h"

/* For a good access to a region of local memory: from or to the item's origins. */
void exchange_origins(const struct watcher *watcher, const struct region *region,
                      const struct check_site *site, struct check_item *item);

/* For a site of CHECK_USE. */
void report_use(struct watcher *watcher, const struct check_item *item);

#endif
