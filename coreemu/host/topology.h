/* The host's topology, from hwloc. */
#ifndef MANYCL_COREEMU_HOST_TOPOLOGY_H
#define MANYCL_COREEMU_HOST_TOPOLOGY_H

#include <sched.h>

/* Stores the CPUs of `allowed` in the order in which threads should fill them: one on each core
 * before a second on any, and cores that share caches next to each other.
 * Returns how many it stored, which is 0 if hwloc fails. Call it once in a process. */
unsigned topology_order_cpus(const cpu_set_t *allowed, int *order);

/* What the private copy of hwloc calls in place of the C library: see CMakeLists.txt. */
const char *topology_getenv(const char *name);
void *topology_malloc(size_t size);
void *topology_calloc(size_t count, size_t size);
void *topology_realloc(void *memory, size_t size);
char *topology_strdup(const char *text);

#endif
