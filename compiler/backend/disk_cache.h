/* Compiled code on disk, shared by all of the user's processes. It is only ever a short cut: any
 * failure here just means compiling again. Any thread may call these. */
#ifndef MANYCL_COMPILER_BACKEND_DISK_CACHE_H
#define MANYCL_COMPILER_BACKEND_DISK_CACHE_H

#include "common/files.h"

/* Where the cache is, whether or not it exists yet. False if the user has no such place. */
bool disk_cache_folder(char *path, size_t size);
bool disk_cache_exists(void);

/* The value stored under exactly this key, for the caller to free; or no data. */
struct bytes disk_cache_load(struct bytes key);
void disk_cache_store(struct bytes key, struct bytes value);

#endif
