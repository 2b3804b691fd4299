#include "runtime/spread/properties.h"

typedef cl_spread_properties_manycl property;

static bool names_argument(const property *pair) {
    return pair[0] == CL_PLACE_ARG_IN_PLACE_MANYCL || pair[0] == CL_PLACE_ARG_COPIED_MANYCL;
}

static bool is_first_of_its_kind(const property *list, const property *pair) {
    for (; list < pair; list += 2)
        if (names_argument(pair) ? names_argument(list) && list[1] == pair[1] : list[0] == pair[0])
            return false;
    return true;
}

static bool is_memory_argument(cl_kernel kernel, property index) {
    const struct kernel_signature *signature = kernel->signature;
    if (index < 0 || (size_t)index >= signature->parameter_count)
        return false;
    const struct kernel_parameter *parameter = &signature->parameters[index];
    return parameter->kind == PARAMETER_BUFFER || parameter->access != ACCESS_NONE;
}

static bool read_placement(const property *pair, cl_kernel kernel) {
    if (names_argument(pair))
        return REQUIRE(is_memory_argument(kernel, pair[1]), CL_INVALID_ARG_INDEX,
                       "properties places argument %td, which is no buffer or image of %s", pair[1],
                       kernel->signature->name);
    return REQUIRE(pair[1] >= CL_PLACEMENT_AUTO_MANYCL && pair[1] <= CL_PLACEMENT_COPIED_MANYCL,
                   CL_INVALID_VALUE, "CL_PLACE_ALL_MANYCL has the bad value %td", pair[1]);
}

static bool read_split(const property *pair, struct spread_properties *properties) {
    switch (pair[0]) {
    case CL_SPLIT_RULE_MANYCL:
        properties->rule = (cl_uint)pair[1];
        return REQUIRE(pair[1] >= CL_SPLIT_BY_COST_MANYCL && pair[1] <= CL_SPLIT_BY_WEIGHT_MANYCL,
                       CL_INVALID_VALUE, "CL_SPLIT_RULE_MANYCL has the bad value %td", pair[1]);
    case CL_SPLIT_SHARES_MANYCL:
        properties->shares = (const size_t *)pair[1];
        return REQUIRE(properties->shares, CL_INVALID_VALUE, "CL_SPLIT_SHARES_MANYCL is null");
    default:
        properties->has_dimension = true;
        properties->dimension = (unsigned)pair[1];
        return REQUIRE(pair[1] >= 0 && pair[1] < 3, CL_INVALID_VALUE,
                       "CL_SPLIT_DIMENSION_MANYCL has the bad value %td", pair[1]);
    }
}

bool read_spread_properties(const property *list, cl_kernel kernel, bool is_split,
                            struct spread_properties *properties) {
    *properties = (struct spread_properties){.list = list, .rule = CL_SPLIT_BY_COST_MANYCL};
    bool has_rule = false;
    for (const property *pair = list; pair && *pair; pair += 2) {
        bool is_placement = names_argument(pair) || *pair == CL_PLACE_ALL_MANYCL;
        bool is_of_split = *pair == CL_SPLIT_RULE_MANYCL || *pair == CL_SPLIT_SHARES_MANYCL ||
                           *pair == CL_SPLIT_DIMENSION_MANYCL;
        if (!REQUIRE(is_placement || (is_split && is_of_split), CL_INVALID_PROPERTY,
                     "properties has 0x%tX, which this call does not take", *pair) ||
            !REQUIRE(is_first_of_its_kind(list, pair), CL_INVALID_PROPERTY,
                     "0x%tX in properties repeats or contradicts an earlier entry", *pair) ||
            !(is_placement ? read_placement(pair, kernel) : read_split(pair, properties)))
            return false;
        properties->is_placed |= is_placement;
        has_rule |= *pair == CL_SPLIT_RULE_MANYCL;
    }
    return REQUIRE(!has_rule || !properties->shares, CL_INVALID_PROPERTY,
                   "properties has both a rule and shares");
}

cl_uint asked_placement(const struct spread_properties *properties, size_t argument) {
    cl_uint asked = CL_PLACEMENT_AUTO_MANYCL;
    for (const property *pair = properties->list; pair && *pair; pair += 2) {
        if (names_argument(pair) && (size_t)pair[1] == argument)
            return *pair == CL_PLACE_ARG_COPIED_MANYCL ? CL_PLACEMENT_COPIED_MANYCL
                                                       : CL_PLACEMENT_IN_PLACE_MANYCL;
        if (*pair == CL_PLACE_ALL_MANYCL)
            asked = (cl_uint)pair[1];
    }
    return asked;
}
