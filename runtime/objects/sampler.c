#include "runtime/objects/sampler.h"

#include "runtime/info.h"

#include <stdlib.h>

static const struct {
    cl_addressing_mode mode;
    uint32_t bits;
} addressing_modes[] = {
    {CL_ADDRESS_NONE, KERNEL_SAMPLER_ADDRESS_NONE},
    {CL_ADDRESS_CLAMP_TO_EDGE, KERNEL_SAMPLER_ADDRESS_CLAMP_TO_EDGE},
    {CL_ADDRESS_CLAMP, KERNEL_SAMPLER_ADDRESS_CLAMP},
    {CL_ADDRESS_REPEAT, KERNEL_SAMPLER_ADDRESS_REPEAT},
    {CL_ADDRESS_MIRRORED_REPEAT, KERNEL_SAMPLER_ADDRESS_MIRRORED_REPEAT},
};

static void destroy_sampler(void *object) {
    cl_sampler sampler = object;
    release(sampler->context);
    free(sampler);
}

const struct object_type sampler_type = {"a sampler", CL_INVALID_SAMPLER, destroy_sampler};

/* The values are as wide as in a list of properties. */
static cl_sampler create_sampler(cl_context context, size_t normalized_coords,
                                 size_t addressing_mode, size_t filter_mode) {
    size_t row = 0;
    while (row < COUNT_OF(addressing_modes) && addressing_modes[row].mode != addressing_mode)
        row++;
    bool valid = REQUIRE(normalized_coords == CL_TRUE || normalized_coords == CL_FALSE,
                         CL_INVALID_VALUE, "normalized_coords is %zu", normalized_coords) &&
                 REQUIRE(row < COUNT_OF(addressing_modes), CL_INVALID_VALUE,
                         "addressing_mode is 0x%zX", addressing_mode) &&
                 REQUIRE(filter_mode == CL_FILTER_NEAREST || filter_mode == CL_FILTER_LINEAR,
                         CL_INVALID_VALUE, "filter_mode is 0x%zX", filter_mode);
    cl_sampler sampler =
        valid && require_images(context) ? object_create(&sampler_type, sizeof *sampler) : NULL;
    if (sampler) {
        sampler->context = retain(context);
        sampler->normalized_coords = (cl_bool)normalized_coords;
        sampler->addressing_mode = (cl_addressing_mode)addressing_mode;
        sampler->filter_mode = (cl_filter_mode)filter_mode;
        sampler->bits = addressing_modes[row].bits |
                        (normalized_coords ? KERNEL_SAMPLER_NORMALIZED : 0) |
                        (filter_mode == CL_FILTER_LINEAR ? KERNEL_SAMPLER_FILTER_LINEAR
                                                         : KERNEL_SAMPLER_FILTER_NEAREST);
    }
    return sampler;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int *errcode_ret) {
    begin_call(__func__);
    return call_result(check_context(context) ? create_sampler(context, normalized_coords,
                                                               addressing_mode, filter_mode)
                                              : NULL,
                       errcode_ret);
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *properties,
                                         cl_int *errcode_ret) {
    begin_call(__func__);
    struct property known[] = {{CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE},
                               {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP},
                               {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST}};
    struct property_list list;
    bool valid = require_version_3_0() && check_context(context) &&
                 read_property_list(properties, known, COUNT_OF(known), CL_INVALID_VALUE, &list);
    cl_sampler sampler =
        valid ? create_sampler(context, known[0].value, known[1].value, known[2].value) : NULL;
    if (sampler)
        sampler->properties = list;
    return call_result(sampler, errcode_ret);
}

cl_int clRetainSampler(cl_sampler sampler) {
    return retain_call(__func__, sampler, &sampler_type);
}

cl_int clReleaseSampler(cl_sampler sampler) {
    return release_call(__func__, sampler, &sampler_type);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
    begin_call(__func__);
    const struct query *query =
        &(struct query){param_name, param_value_size, param_value, param_value_size_ret};
    if (!check_handle(sampler, &sampler_type, "sampler") || !check_query_version(query))
        return call_status();
    switch (param_name) {
    case CL_SAMPLER_REFERENCE_COUNT: return ANSWER(query, cl_uint, reference_count(sampler));
    case CL_SAMPLER_CONTEXT: return ANSWER(query, cl_context, sampler->context);
    case CL_SAMPLER_NORMALIZED_COORDS: return ANSWER(query, cl_bool, sampler->normalized_coords);
    case CL_SAMPLER_ADDRESSING_MODE:
        return ANSWER(query, cl_addressing_mode, sampler->addressing_mode);
    case CL_SAMPLER_FILTER_MODE: return ANSWER(query, cl_filter_mode, sampler->filter_mode);
    case CL_SAMPLER_PROPERTIES: return answer_property_list(query, &sampler->properties);
    default: return answer_unknown(query);
    }
}
