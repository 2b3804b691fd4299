/* The only output that the library makes by itself: whole lines on stderr, after "manycl: ". */
#ifndef MANYCL_COMMON_LOG_H
#define MANYCL_COMMON_LOG_H

#include "common/basics.h"

/* Prints only under MANYCL_LOG=1. */
void log_explain(const char *format, ...) PRINTF_LIKE(1, 2);

/* Always prints. For settings that cannot be honoured, which have no error code to return. */
void log_warn(const char *format, ...) PRINTF_LIKE(1, 2);

/* Always prints, and adds the line to MANYCL_CHECK_LOG. For faults and timeouts of kernels. */
void log_fault(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
