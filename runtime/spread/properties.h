/* The property lists of the split and the placed launch. */
#ifndef MANYCL_RUNTIME_SPREAD_PROPERTIES_H
#define MANYCL_RUNTIME_SPREAD_PROPERTIES_H

#include "runtime/objects/kernel.h"

struct spread_properties {
    const cl_spread_properties_manycl *list; /* may be NULL */
    cl_uint rule;
    const size_t *shares; /* or NULL */
    bool has_dimension;
    unsigned dimension;
    bool is_placed; /* the list says something about placement */
};

/* Checks the list, which may have those of a split only if `is_split`. The kernel is valid. */
bool read_spread_properties(const cl_spread_properties_manycl *list, cl_kernel kernel,
                            bool is_split, struct spread_properties *properties);

/* What the programmer asks for an argument: a CL_PLACEMENT_ value. */
cl_uint asked_placement(const struct spread_properties *properties, size_t argument);

#endif
