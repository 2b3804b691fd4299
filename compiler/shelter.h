/* The compiler runs on the application's threads, whose stack may be tiny and whose rounding mode
 * may be anything. This keeps both from it. */
#ifndef MANYCL_COMPILER_SHELTER_H
#define MANYCL_COMPILER_SHELTER_H

#include <stdbool.h>

/* Calls `work` in the default floating-point mode, with stack for the deepest nesting that the
 * limits allow. That takes another thread if this one is short of stack. Returns false, having done
 * nothing, if none can be started. */
bool run_sheltered(void (*work)(void *state), void *state);

#endif
