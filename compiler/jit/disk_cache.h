/* Compiled code on disk, shared by all of the user's processes. It is only ever a short cut: any
 * failure here just means compiling again. Any thread may call these. */
#ifndef MANYCL_COMPILER_JIT_DISK_CACHE_H
#define MANYCL_COMPILER_JIT_DISK_CACHE_H

#include "common/files.h"

/* An entry's name is quick to work out, but only its key says for sure what it holds. */
struct cache_entry {
    const char *folder; /* NULL if there is no cache */
    uint64_t name;
};

bool disk_cache_has(struct cache_entry entry);

/* The value stored under exactly this key, for the caller to free; or no data. */
struct bytes disk_cache_load(struct cache_entry entry, struct bytes key);
/* It allocates nothing and takes no lock. */
void disk_cache_write(struct cache_entry entry, struct bytes key, struct bytes value);
/* Brings the entry's part of the cache back within its bound. */
void disk_cache_trim(struct cache_entry entry);

#endif
