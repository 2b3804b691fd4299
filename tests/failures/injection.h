/* Makes the allocations and thread creations of a whole process fail. The test program defines
 * malloc and its kin itself, so the library and all that it links call these. */
#ifndef MANYCL_TESTS_FAILURES_INJECTION_H
#define MANYCL_TESTS_FAILURES_INJECTION_H

#include "common/basics.h"

/* Lets `spared` more requests pass, and fails the next: that alone, or all until inject_stop. */
void inject_start(long spared, bool lasts);

/* Once a place in the code has made many requests, as libtcc's allocator does, only every
 * `stride`th of its requests counts. */
void inject_thin_out(long stride);

/* From now until inject_stop, no thread can be created. */
void inject_thread_shortage(void);

void inject_stop(void);

/* Whether any request has been failed. */
bool inject_has_struck(void);

#endif
