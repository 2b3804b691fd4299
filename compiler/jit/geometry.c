#include "compiler/jit/geometry.h"

#include <string.h>

enum {
    USUAL_GROUP_SIZE = 256,
    SMALLEST_GROUP_WITH_BARRIERS = 64,
    /* With libtcc each operation is a call, which only many lanes repay. */
    ROUTINE_LANES = 256,
    ROUTINE_LANES_WHEN_DIVERGENT = 128,
    MOST_PACKS = 8,
    FEWEST_USEFUL_LANES = 4,
    PRIVATE_BYTES_PER_CHUNK = 256 << 10,
    /* A kernel with loops may be long even in a small launch, which then must still be shared. */
    FEWEST_SHARES = 4,
    SHORTEST_COLUMN = 8,
};

/* The gain that lanes must promise. The cost model is rough, and is for optimised code. libtcc's
 * scalar code loses more against that than its lane routines do, unless a walk keeps them narrow.
 */
static double required_gain(const struct kernel_summary *summary, bool calls_routines) {
    return calls_routines && !summary->has_lone_walk ? 0.4 : 1.1;
}

static uint64_t work_item_count(const struct kernel_launch *launch) {
    return launch->global_size[0] * launch->global_size[1] * launch->global_size[2];
}

/* As large as leaves a group for each PE, and long in dimension 0, along which lanes run. */
static void choose_local_size(const struct kernel_summary *summary,
                              const struct launch_request *request, struct kernel_launch *launch) {
    uint64_t room = smaller_of(work_item_count(launch) / request->pe_count, USUAL_GROUP_SIZE);
    room = larger_of(room, summary->has_barrier ? SMALLEST_GROUP_WITH_BARRIERS : 1);
    room = smaller_of(room, request->largest_group);
    for (unsigned d = 0; d < 3; d++) {
        uint64_t size = d == 0 ? largest_divisor(launch->global_size[d], room, LANE_STEP) : 0;
        if (size == 0 || size < room / 4)
            size = larger_of(largest_divisor(launch->global_size[d], room, 1), 1);
        launch->local_size[d] = size;
        room /= size;
    }
}

static bool launch_is_compact(const struct launch_request *request,
                              const struct kernel_launch *launch) {
    /* Offsets of 32 bits are exact only for the accesses that are valid. */
    if (request->instrumentation & INSTRUMENT_CHECKS)
        return false;
    for (unsigned d = 0; d < 3; d++)
        if (launch->global_size[d] > COMPACT_LIMIT ||
            launch->global_offset[d] > COMPACT_LIMIT - launch->global_size[d])
            return false;
    return request->largest_buffer <= COMPACT_LIMIT;
}

/* Transposing changes the order of work-groups, which these features report or rely on. */
unsigned shape_conditions(const struct launch_request *request,
                          const struct kernel_launch *launch) {
    bool keeps_order = request->instrumentation || request->is_partial ||
                       request->separate_groups || request->program->set_plan;
    bool has_columns = launch->global_size[1] >= SHORTEST_COLUMN &&
                       launch->local_size[1] >= smaller_of(launch->local_size[0], SHORTEST_COLUMN);
    return (launch_is_compact(request, launch) ? IF_COMPACT : 0) |
           IF_NON_UNIFORM * non_uniform_dimensions(launch) |
           (has_columns && !keeps_order ? IF_TRANSPOSABLE : 0);
}

static uint32_t power_of_two_within(uint64_t limit) {
    return limit ? 1U << (63 - __builtin_clzll(smaller_of(limit, 1U << 30))) : 1;
}

/* Several packs hide the latency of a loop's chain of operations, while registers last. */
static uint32_t preferred_packs(const struct kernel_summary *summary) {
    if (summary->node_count > 1500 || summary->hot_operations > 200 ||
        summary->hot_strided_accesses > 12)
        return 1;
    if (summary->hot_carried_values == 0)
        return 4;
    /* A divergent loop runs until its slowest lane is done. */
    if (summary->hot_loop_diverges)
        return summary->hot_carried_values <= 8 ? 2 : 1;
    if (summary->hot_operations <= 6 && summary->hot_carried_values == 1)
        return MOST_PACKS;
    return summary->hot_carried_values <= 3 ? 4 : summary->hot_carried_values <= 8 ? 2 : 1;
}

static const char lanes_are_slower[] =
    "lanes would be slower, as each work-item walks its own stretch of memory";

static uint32_t most_lanes(const struct kernel_summary *summary) {
    return power_of_two_within(PRIVATE_BYTES_PER_CHUNK / (summary->private_size + 1));
}

/* The width that suits the kernel, whatever its launch. Says why if that is 1. */
static uint32_t preferred_width(const struct prepared_kernel *prepared, bool calls_routines,
                                const char **declined) {
    const struct kernel_summary *summary = &prepared->summary;
    unsigned asked = prepared->options->width, pack_lanes = prepared->options->target->pack_lanes;
    uint32_t most = most_lanes(summary);
    if (prepared->options->target->toolchain)
        *declined = "the PEs have no SIMD lanes";
    else if (asked == 1)
        *declined = "MANYCL_COALESCE is off";
    else if (prepared->context.conditions & INSTRUMENT_CHECKS)
        *declined = "it is being checked";
    else if (prepared->ir->signature->is_debugged)
        *declined = "it is built with -g";
    else if (!(prepared->context.conditions & IF_OPTIMISED))
        *declined = "optimising it would pass a limit";
    else if (summary->hazard)
        *declined = summary->hazard;
    else if (most < LANE_STEP)
        *declined = "its private arrays are too large to keep for many lanes";
    else if (!asked &&
             summary->lane_cost * required_gain(summary, calls_routines) > summary->scalar_cost)
        *declined = lanes_are_slower;
    if (*declined)
        return 1;
    /* Each lane of a walk holds a cache line, and prefetchers follow only so many. */
    if (summary->has_walk && !asked)
        most = (uint32_t)smaller_of(most, calls_routines ? 2 * LANE_STEP : pack_lanes);
    if (!calls_routines)
        most = (uint32_t)smaller_of(most,
                                    (asked ? MOST_PACKS : preferred_packs(summary)) * pack_lanes);
    else if (!asked)
        most = (uint32_t)smaller_of(most, summary->has_divergent_loop ? ROUTINE_LANES_WHEN_DIVERGENT
                                                                      : ROUTINE_LANES);
    return asked ? (uint32_t)smaller_of(asked, most) : most;
}

/* Work-groups can share a chunk if nothing ties a work-item to its group. */
static bool can_merge_groups(const struct kernel_summary *summary,
                             const struct launch_request *request,
                             const struct kernel_launch *launch) {
    const uint64_t *local = launch->local_size;
    if (summary->has_barrier || summary->uses_local_memory ||
        request->instrumentation & INSTRUMENT_CHECKS)
        return false;
    /* Within one group, local ids stay linear; and rows too short to fill lanes can be joined. */
    if (summary->reads_place_in_row && local[0] >= LANE_STEP)
        return false;
    return launch->global_size[0] >= LANE_STEP || local[1] * local[2] == 1;
}

/* The most work-items in a row that one chunk may take, when groups are merged. */
static uint64_t row_reach(const struct kernel_summary *summary,
                          const struct launch_request *request,
                          const struct kernel_launch *launch) {
    if (request->separate_groups)
        return launch->local_size[0];
    uint64_t share = work_item_count(launch) / smaller_of(request->pe_count, FEWEST_SHARES);
    if (!summary->has_loop || request->options->width)
        return launch->global_size[0];
    return smaller_of(launch->global_size[0], larger_of(share, launch->local_size[0]));
}

/* Cuts a work-group into chunks of at most `width`, with few idle lanes. Within a row, accesses are
 * known to be contiguous, so only rows shorter than `enough` are joined. */
static uint32_t fit_to_group(struct geometry *geometry, uint32_t width, unsigned step,
                             uint32_t enough, const struct kernel_summary *summary) {
    uint32_t row = geometry->local_size[0];
    uint32_t group = row * geometry->local_size[1] * geometry->local_size[2];
    geometry->spans_rows =
        group > row && row < smaller_of(width, enough) && !summary->rows_part_at_barriers;
    uint32_t stretch = geometry->spans_rows ? group : row;
    if (width == 1)
        return 1;
    uint64_t even = round_up(divide_rounding_up(stretch, divide_rounding_up(stretch, width)), step);
    return (uint32_t)smaller_of(smaller_of(even, width), stretch);
}

static void choose_width(struct lane_mapping *mapping, enum dialect dialect,
                         const struct prepared_kernel *prepared, uint64_t reach) {
    struct geometry *geometry = &mapping->geometries[dialect];
    bool calls_routines = uses_routines(prepared->options->target, dialect);
    unsigned step = calls_routines ? LANE_STEP : prepared->options->target->pack_lanes;
    uint32_t width = preferred_width(prepared, calls_routines, &mapping->declined[dialect]);
    if (!geometry->merges_groups)
        reach = width = fit_to_group(geometry, width, step, calls_routines ? 4 * step : step,
                                     &prepared->summary);
    else if (reach < width)
        width = (uint32_t)smaller_of(width, larger_of(power_of_two_within(reach), step));
    if (!mapping->declined[dialect] &&
        reach < (prepared->options->width ? 2 : FEWEST_USEFUL_LANES)) {
        mapping->declined[dialect] = "the launch has too few work-items in a row";
        geometry->spans_rows = false;
        width = 1;
    }
    geometry->width = width;
    geometry->lanes = width == 1 ? 1 : (uint32_t)round_up(width, step);
}

/* Only the generator is quick enough to try widths. Compiling one holds up a launch, so it could
 * trip a time limit. A wider chunk must leave work for all PEs. */
static uint16_t widest_to_try(const struct prepared_kernel *prepared,
                              const struct lane_mapping *mapping,
                              const struct launch_request *request,
                              const struct kernel_launch *launch) {
    const struct jit_options *options = prepared->options;
    const struct geometry *first = &mapping->geometries[DIALECT_TCC];
    const char *declined = mapping->declined[DIALECT_TCC];
    if (!options->target->has_generator || options->width || options->is_cancellable ||
        request->instrumentation || (declined && declined != lanes_are_slower))
        return 0;
    uint64_t widest =
        smaller_of(MOST_PACKS * options->target->pack_lanes, most_lanes(&prepared->summary));
    if (first->merges_groups) {
        uint64_t share = work_item_count(launch) / request->pe_count / FEWEST_SHARES;
        widest = smaller_of(widest, smaller_of(row_reach(&prepared->summary, request, launch),
                                               larger_of(share, launch->local_size[0])));
    }
    return (uint16_t)larger_of(power_of_two_within(widest), first->lanes);
}

/* Asks for ranges of groups that fill whole chunks, and notes where that cannot be. */
static void plan_runs(struct lane_mapping *mapping, const struct launch_request *request,
                      const struct kernel_launch *launch) {
    struct geometry *geometries = mapping->geometries;
    uint64_t widest = larger_of(
        larger_of(geometries[DIALECT_TCC].width, geometries[DIALECT_CC].width), mapping->widest);
    uint64_t granule = request->separate_groups ? 1 : larger_of(widest / launch->local_size[0], 1);
    bool has_even_rows = launch->group_count[0] % granule == 0 ||
                         launch->group_count[1] * launch->group_count[2] == 1;
    /* Widths are powers of two, so one leaves a tail if a lower bit is set here. */
    uint64_t lengths = (request->is_partial || !has_even_rows) |
                       launch->group_count[0] * launch->local_size[0] |
                       granule * launch->local_size[0];
    for (unsigned i = 0; i < 2; i++)
        geometries[i].has_tail = lengths % geometries[i].width != 0;
    mapping->has_tail_at_widest = mapping->widest && lengths % mapping->widest != 0;
    mapping->group_granule = granule;
}

static struct lane_mapping map_launch(const struct prepared_kernel *prepared,
                                      const struct launch_request *request,
                                      struct kernel_launch *launch) {
    const struct kernel_summary *summary = &prepared->summary;
    if (launch->local_size[0] == 0)
        choose_local_size(summary, request, launch);
    for (unsigned d = 0; d < 3; d++)
        launch->group_count[d] = (launch->global_size[d] - 1) / launch->local_size[d] + 1;
    struct geometry common = {
        .dimensions = (uint32_t)launch->dimensions,
        .is_compact = launch_is_compact(request, launch),
        .merges_groups = can_merge_groups(summary, request, launch),
    };
    for (unsigned d = 0; d < 3 && (!common.merges_groups || summary->reads_local_shape); d++)
        common.local_size[d] = (uint32_t)launch->local_size[d];
    struct lane_mapping mapping = {{common, common}, .group_granule = 1};
    uint64_t reach = row_reach(summary, request, launch);
    choose_width(&mapping, DIALECT_TCC, prepared, reach);
    choose_width(&mapping, DIALECT_CC, prepared, reach);
    mapping.widest = widest_to_try(prepared, &mapping, request, launch);
    if (common.merges_groups)
        plan_runs(&mapping, request, launch);
    return mapping;
}

static void transpose_launch(struct kernel_launch *launch) {
    uint64_t *sizes[] = {launch->global_size, launch->local_size, launch->group_count};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint64_t first = sizes[i][0];
        sizes[i][0] = sizes[i][1];
        sizes[i][1] = first;
    }
}

struct lane_mapping choose_mapping(const struct prepared_kernel *prepared,
                                   const struct launch_request *request,
                                   struct kernel_launch *launch) {
    bool is_transposed = prepared->context.conditions & IF_TRANSPOSED;
    if (is_transposed)
        transpose_launch(launch);
    struct lane_mapping mapping = map_launch(prepared, request, launch);
    if (is_transposed)
        transpose_launch(launch);
    return mapping;
}

bool geometry_at_width(const struct prepared_kernel *prepared, const struct lane_mapping *mapping,
                       uint32_t width, struct geometry *geometry) {
    const struct geometry *first = &mapping->geometries[DIALECT_TCC];
    unsigned step = prepared->options->target->pack_lanes;
    if (width == 0 || width > mapping->widest || (width > 1 && width % step != 0) ||
        (first->merges_groups && width != power_of_two_within(width)))
        return false;
    *geometry = *first;
    if (first->merges_groups)
        geometry->has_tail =
            width > first->width ? mapping->has_tail_at_widest : first->has_tail && width > 1;
    else
        width = fit_to_group(geometry, width, step, width > first->lanes ? width : step,
                             &prepared->summary);
    geometry->width = width;
    geometry->lanes = width == 1 ? 1 : (uint32_t)round_up(width, step);
    return true;
}

bool step_width(const struct prepared_kernel *prepared, const struct lane_mapping *mapping,
                bool is_wider, struct geometry *geometry) {
    uint32_t lanes = geometry->lanes, step = prepared->options->target->pack_lanes;
    uint32_t wider = lanes == 1 ? step : power_of_two_within(4 * lanes - 1);
    uint32_t narrower = lanes == step ? 1 : power_of_two_within(lanes - 1);
    struct geometry other;
    if (!geometry_at_width(prepared, mapping, is_wider ? wider : narrower, &other) ||
        other.lanes == lanes)
        return false;
    *geometry = other;
    return true;
}

const char *explain_width(struct arena *arena, const struct geometry *geometry,
                          const char *declined, const struct kernel_summary *summary) {
    if (geometry->width > 1)
        return arena_format(arena, "coalesced: %u work-items run as one", geometry->width);
    if (declined && declined == summary->hazard)
        return arena_format(arena, "not coalesced: %s (line %u)", declined, summary->hazard_line);
    return arena_format(arena, "not coalesced: %s",
                        declined ? declined : "lanes were measured to be slower");
}

bool same_code(const struct lane_mapping *a, const struct lane_mapping *b) {
    _Static_assert(sizeof(struct geometry) == 6 * sizeof(uint32_t) + 4,
                   "padding would be compared");
    return memcmp(a, b, MAPPING_CODE_SIZE) == 0;
}
