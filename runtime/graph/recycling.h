/* Memory for commands. The application's thread allocates them and PE threads free them, which
 * would have the two queue for the heap's lock at every launch. So a few are kept for reuse. */
#ifndef MANYCL_RUNTIME_GRAPH_RECYCLING_H
#define MANYCL_RUNTIME_GRAPH_RECYCLING_H

#include <stddef.h>

/* Like malloc and free, and interchangeable with them. */
void *recycling_allocate(size_t size);
void recycling_free(void *block);

#endif
