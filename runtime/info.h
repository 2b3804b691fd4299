/* Answering the clGet...Info calls. Each function here returns the call's status. */
#ifndef MANYCL_RUNTIME_INFO_H
#define MANYCL_RUNTIME_INFO_H

#include "runtime/call.h"

/* The last four arguments of every such call. */
struct query {
    cl_uint name;
    size_t capacity;
    void *value;
    size_t *size_ret;
};

/* With null `bytes` it only checks and reports the size, for a caller that fills in the value. */
cl_int answer_bytes(const struct query *query, const void *bytes, size_t size);
cl_int answer_string(const struct query *query, const char *text);
cl_int answer_unknown(const struct query *query);

/* An array of cl_name_version, from extensions that spaces divide. All are at version 1.0.0. */
cl_int answer_versioned_names(const struct query *query, const char *names);

#define ANSWER(query, type, value) answer_bytes(query, &(type){(value)}, sizeof(type))

/* Refuses the query if it is newer than MANYCL_CL_VERSION. */
bool check_query_version(const struct query *query);

#endif
