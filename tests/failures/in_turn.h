/* Runs a scenario again and again, with each of its allocations and thread creations failing in
 * turn. Each run is a new process, so that what happens on first use is covered too. */
#ifndef MANYCL_TESTS_FAILURES_IN_TURN_H
#define MANYCL_TESTS_FAILURES_IN_TURN_H

#include "tests/support/fixture.h"

/* The whole of `main`, for the arguments SCENARIO [STRIDE]; see inject_thin_out. Each request fails
 * once alone, and once with all after it until a call has reported the failure. No run may crash or
 * hang, or print anything but a warning of what was lost. */
int fail_named_scenario(int argc, char **argv, const struct named_case *scenarios, size_t count);

/* A scenario calls this after the set-up that another covers. */
void begin_failing(void);

/* The call may report a lack of resources if there was one. Then it must succeed at the next try.
 */
#define PERSIST(call) while (must_try_again((call), #call, __FILE__, __LINE__))

/* The same for a call that returns a pointer and is given `&last_status`. */
#define PERSIST_TO_CREATE(result, call) PERSIST(((result) = (call)) ? CL_SUCCESS : failed_status())

bool must_try_again(cl_int status, const char *call, const char *file, int line);
cl_int failed_status(void);

/* Takes the status of an enqueue. If that succeeded, waits for `*event`, releases it, and returns
 * how the command ended. */
cl_int outcome_of(cl_int status, const cl_event *event);

#endif
