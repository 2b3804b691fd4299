/* The lists of names and values that objects are created with, which end in a 0. */
#ifndef MANYCL_RUNTIME_PROPERTY_LIST_H
#define MANYCL_RUNTIME_PROPERTY_LIST_H

#include "runtime/info.h"

enum { MOST_PROPERTIES = 3 };

/* As it was given, for the query that returns it. */
struct property_list {
    cl_properties words[2 * MOST_PROPERTIES + 1];
    size_t length; /* 0 if there was no list */
};

struct property {
    cl_properties name, value;
};

/* Replaces the values in `known`, of which there are up to MOST_PROPERTIES, with those in `given`,
 * which may be NULL. An unknown or repeated name is refused with `code`. */
bool read_property_list(const cl_properties *given, struct property *known, size_t known_count,
                        cl_int code, struct property_list *copy);

static inline cl_int answer_property_list(const struct query *query,
                                          const struct property_list *list) {
    return answer_bytes(query, list->words, list->length * sizeof *list->words);
}

#endif
