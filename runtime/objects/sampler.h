/* Samplers. */
#ifndef MANYCL_RUNTIME_OBJECTS_SAMPLER_H
#define MANYCL_RUNTIME_OBJECTS_SAMPLER_H

#include "runtime/objects/context.h"

struct _cl_sampler {
    struct object object;
    cl_context context;
    cl_bool normalized_coords;
    cl_addressing_mode addressing_mode;
    cl_filter_mode filter_mode;
    uint32_t bits; /* the same, as a kernel takes it */
    struct property_list properties;
};

extern const struct object_type sampler_type;

#endif
