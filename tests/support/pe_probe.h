/* Finding out which PEs a kernel gets. */
#ifndef MANYCL_TESTS_SUPPORT_PE_PROBE_H
#define MANYCL_TESTS_SUPPORT_PE_PROBE_H

#include "tests/support/fixture.h"

/* A kernel named "probe", which notes the PE of each work-group. */
cl_kernel build_probe(cl_context context);

/* Runs it, and returns the PEs that its event reports, one bit each; all must be below 64.
 * Every work-group must have run on one of them. */
uint64_t run_probe(const struct fixture *cl, cl_kernel probe);

/* The same for any event, which it waits for and releases. */
uint64_t take_event_pes(cl_event event);

#endif
