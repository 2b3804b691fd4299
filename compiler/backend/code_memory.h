/* Memory for machine code: written first, then executable at the same address, and never both.
 * It works where written memory may not become executable. Any thread may call these. */
#ifndef MANYCL_COMPILER_BACKEND_CODE_MEMORY_H
#define MANYCL_COMPILER_BACKEND_CODE_MEMORY_H

#include "common/basics.h"

/* Whole pages of zeros, or NULL. */
void *code_memory_allocate(size_t size);

/* Makes what was written executable and read-only. `memory` starts a page. */
bool code_memory_seal(void *memory, size_t size);

void code_memory_free(void *memory, size_t size);

#endif
