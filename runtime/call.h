/* The API call that a thread is in, and its outcome.
 *
 * An entry point starts with begin_call and returns call_status or call_result. In between, a
 * check that fails refuses the call and returns false or NULL, so checks chain with &&. */
#ifndef MANYCL_RUNTIME_CALL_H
#define MANYCL_RUNTIME_CALL_H

#include "common/basics.h"
#include "runtime/opencl.h"

struct call {
    const char *name;
    cl_int status;
};

void begin_call(const char *name);

/* Sets the call's error code. Under MANYCL_LOG=1 the message says which argument is at fault. */
void refuse(cl_int code, const char *format, ...) PRINTF_LIKE(2, 3);

/* Is `condition`, having refused the call if that is false. */
#define REQUIRE(condition, code, ...) ((condition) || (refuse(code, __VA_ARGS__), false))

cl_int call_status(void);

/* Stores the status if asked to, and returns `result`. */
void *call_result(void *result, cl_int *errcode_ret);

/* Around the application's callbacks, which may make calls of their own. */
struct call suspend_call(void);
void resume_call(struct call call);

/* Zeroed memory for free, or NULL and a refusal. */
void *allocate(size_t count, size_t size);

/* False under MANYCL_CL_VERSION=1.1, where the second also refuses the call. */
bool has_version_1_2(void);
bool require_version_1_2(void);

/* For the calls that fill an array and report a count. */
static inline bool check_list_output(cl_uint num_entries, const void *list, const void *count) {
    return REQUIRE(num_entries > 0 || !list, CL_INVALID_VALUE, "num_entries is 0") &&
           REQUIRE(list || count, CL_INVALID_VALUE, "both the list and the count are null");
}

static inline bool check_user_data(bool has_callback, const void *user_data) {
    return REQUIRE(has_callback || !user_data, CL_INVALID_VALUE, "user_data without pfn_notify");
}

#endif
