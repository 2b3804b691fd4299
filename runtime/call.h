/* The API call that a thread is in, and its outcome.
 *
 * An entry point starts with begin_call and returns call_status or call_result. In between, a
 * check that fails refuses the call and returns false or NULL, so checks chain with &&. There is no
 * other way to set an error code, so each comes with its reason. */
#ifndef MANYCL_RUNTIME_CALL_H
#define MANYCL_RUNTIME_CALL_H

#include "common/basics.h"
#include "runtime/opencl.h"

typedef void CL_CALLBACK error_notify(const char *message, const void *private_info, size_t size,
                                      void *user_data);

/* The callback that a context was made with. `notify` may be NULL. */
struct listener {
    error_notify *notify;
    void *user_data;
};

struct call {
    const char *name;
    cl_int status;
    struct listener listener;
    bool has_notice; /* the listener is yet to hear of the refusal */
    bool is_release; /* a clRelease... call, which destroys objects under no lock */
};

void begin_call(const char *name);
void begin_release_call(const char *name);
bool call_is_release(void);

/* The first listener that a call is given hears of its refusal. */
void call_offer_listener(struct listener listener);
struct listener call_listener(void);

/* Sets the call's error code. The message says which argument is at fault. It goes to the listener
 * later, so locks may be held, and to stderr under MANYCL_LOG=1. */
void refuse(cl_int code, const char *format, ...) PRINTF_LIKE(2, 3);

/* Is `condition`, having refused the call if that is false. */
#define REQUIRE(condition, code, ...) ((condition) || (refuse(code, __VA_ARGS__), false))

/* Both first tell the listener of a refusal, so the graph's lock must not be held. The second
 * stores the status if asked to, and returns `result`. */
cl_int call_status(void);
void *call_result(void *result, cl_int *errcode_ret);

/* While this is on, those two do not call the listener. Their next call after it does. */
void postpone_notices(bool is_on);

/* The code's name in the OpenCL headers. */
const char *error_name(cl_int code);

/* Around the application's callbacks, which may make calls of their own. */
struct call suspend_call(void);
void resume_call(struct call call);

/* Zeroed memory for free, or NULL and a refusal. */
void *allocate(size_t count, size_t size);

/* False if MANYCL_CL_VERSION is older. The last two then also refuse the call. */
bool has_version_1_2(void);
bool has_version_3_0(void);
bool require_version_1_2(void);
bool require_version_3_0(void);

/* "1.1", "1.2" or "3.0". */
const char *version_name(void);

/* For the calls that fill an array and report a count. */
static inline bool check_list_output(cl_uint num_entries, const void *list, const void *count) {
    return REQUIRE(num_entries > 0 || !list, CL_INVALID_VALUE, "num_entries is 0") &&
           REQUIRE(list || count, CL_INVALID_VALUE, "both the list and the count are null");
}

static inline bool check_user_data(bool has_callback, const void *user_data) {
    return REQUIRE(has_callback || !user_data, CL_INVALID_VALUE, "user_data without pfn_notify");
}

#endif
