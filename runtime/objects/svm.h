/* Shared virtual memory. An allocation is a buffer that the application knows only by its address.
 * Its context keeps it in a tree by address, under objects_lock, until it is freed. */
#ifndef MANYCL_RUNTIME_OBJECTS_SVM_H
#define MANYCL_RUNTIME_OBJECTS_SVM_H

#include "runtime/objects/memory.h"

/* That some device of the context has SVM. */
bool require_svm(cl_context context);

/* The allocation that the address is in, or at the end of; or NULL. It is not retained, as the
 * application may not free what it is using. */
cl_mem svm_find(cl_context context, const void *address);

/* The same for one that holds all these bytes, or NULL and a refusal. */
cl_mem require_svm_range(cl_context context, const void *start, size_t size, cl_int code,
                         const char *argument);

/* Commands that use the allocation keep it until they end. False if none starts at `start`. */
bool svm_free(cl_context context, const void *start);

/* Retains all the context's allocations, and lists them by address in an array for free. Returns
 * NULL and a refusal if memory runs out. */
cl_mem *svm_retain_all(cl_context context, size_t *count);

#endif
