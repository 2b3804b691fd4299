/* One work-group from inside the range stands for all. It is compared with a distant one, and with
 * the earlier ones that share its lines. Those are its neighbours in each dimension, and any others
 * that *scouts* find: the first and last work-items of many earlier work-groups. */
#include "runtime/recorder/footprints.h"

#include "runtime/recorder/line_use.h"
#include "runtime/recorder/revisits.h"

enum {
    /* A work-group is followed for this many words for each work-item, or else the fewest. */
    ITEM_WORDS = 64,
    FEWEST_WORDS = 1 << 14,
    LONE_WORDS = 1 << 16,
    SCOUT_WORDS = 1 << 14,
    SCOUTED_GROUPS = 2048,
    SCOUTS_AT_ONCE = KERNEL_MAX_GROUP_SIZE / 2,
    SCOUT_LINE_BITS = 6,
    /* A find that shares under this part of the lines was chance, and ends the search. */
    CHANCE_PART = 64,
    STEPS_FOR_TOUCH = 2 * LINE_SIZE_COUNT,
};

struct sampler {
    struct arena *arena;
    const struct array_launch *launch;
    struct dry_run *run;
    uint64_t steps;
    uint64_t group; /* the sampled one, among the launch's own */
    struct group_sample sample;
    struct word_map lines; /* of the sampled work-group: 1 once a neighbour has touched it */
    struct dry_item items[KERNEL_MAX_GROUP_SIZE];
};

static struct dry_trace run_items(struct sampler *sampler, unsigned count, uint64_t most_words) {
    struct dry_trace trace = dry_run_items(sampler->run, sampler->items, count, most_words);
    sampler->steps += trace.steps + trace.touch_count * STEPS_FOR_TOUCH;
    return trace;
}

static struct dry_trace run_group(struct sampler *sampler, uint64_t group) {
    for (unsigned i = 0; i < sampler->sample.group_size; i++)
        sampler->items[i] = (struct dry_item){group_in_range(sampler->launch->runs, group), i};
    unsigned size = sampler->sample.group_size;
    return run_items(sampler, size, larger_of(ITEM_WORDS * size, FEWEST_WORDS));
}

/* The launch's own work-groups as a box. A part of a range is taken as one row. */
static uint64_t extent_of(const struct array_launch *launch, unsigned dimension) {
    if (launch->runs.length)
        return dimension == 0 ? launch->group_count : 1;
    return launch->kernel.group_count[dimension];
}

/* The sampled work-group */

/* Low bits are set, since a work-group at a round number is often the first to touch a line. */
static uint64_t place_at(uint64_t extent, unsigned eighths) {
    uint64_t place = extent / 8 * eighths + extent % 8 * eighths / 8;
    if (extent >= 8)
        place |= 1 | (0x6db & ((UINT64_C(1) << (60 - __builtin_clzll(extent))) - 1));
    return smaller_of(place, extent - 1 - (extent > 2));
}

static uint64_t group_at(const struct array_launch *launch, const unsigned eighths[3]) {
    uint64_t group = 0;
    for (unsigned d = 3; d-- > 0;)
        group = group * extent_of(launch, d) +
                (eighths[d] ? place_at(extent_of(launch, d), eighths[d]) : 0);
    return group;
}

/* A work-group that does far more than the first candidate stands for more of the traffic. */
static void choose_groups(struct sampler *sampler) {
    /* In eighths, and off the diagonal. The first work-group is the last resort. */
    static const unsigned places[][3] = {{5, 4, 5}, {2, 7, 2}, {7, 2, 7}, {0, 0, 0}};
    struct group_sample *sample = &sampler->sample;
    uint64_t groups[COUNT_OF(places)];
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        groups[i] = group_at(sampler->launch, places[i]);
        bool is_new = true;
        for (size_t j = 0; j < i; j++)
            is_new &= groups[j] != groups[i];
        bool are_alike = sample->own.touch_count > 0 &&
                         2 * sample->distant.touch_count >= sample->own.touch_count;
        if (!is_new || are_alike)
            continue;
        struct dry_trace trace = run_group(sampler, groups[i]);
        if (i == 0 || trace.touch_count > 2 * sample->own.touch_count) {
            sample->distant = sample->own;
            sample->own = trace;
            sampler->group = groups[i];
        } else if (trace.touch_count > sample->distant.touch_count) {
            sample->distant = trace;
        }
    }
}

/* Its neighbours */

static void list_lines(struct sampler *sampler, const bool *is_left_out) {
    const struct dry_trace *own = &sampler->sample.own;
    for (const struct touch *touch = own->touches; touch < own->touches + own->touch_count; touch++)
        for (uint64_t line = first_line(*touch, SCOUT_LINE_BITS);
             !is_left_out[touch->stream] && line <= last_line(*touch, SCOUT_LINE_BITS); line++)
            word_map_add(&sampler->lines, line_key(*touch, line));
}

/* The touch's lines that are the sample's, and that no neighbour has. */
static size_t count_unshared(const struct sampler *sampler, struct touch touch, bool marks) {
    size_t count = 0;
    for (uint64_t line = first_line(touch, SCOUT_LINE_BITS);
         line <= last_line(touch, SCOUT_LINE_BITS); line++) {
        uint64_t *is_shared = word_map_find(&sampler->lines, line_key(touch, line));
        count += is_shared && !*is_shared;
        if (is_shared && marks)
            *is_shared = true;
    }
    return count;
}

static struct neighbour describe_neighbour(const struct sampler *sampler, uint64_t distance) {
    struct neighbour neighbour = {distance, .share = FOOTPRINT_WHOLE};
    uint64_t own = sampler->group, other = own - distance;
    for (unsigned d = 0; d < 3; d++) {
        uint64_t extent = extent_of(sampler->launch, d);
        uint64_t gap =
            larger_of(own % extent, other % extent) - smaller_of(own % extent, other % extent);
        neighbour.dimension = gap > 0 ? d : neighbour.dimension;
        neighbour.share -= neighbour.share * gap / extent;
        own /= extent;
        other /= extent;
    }
    return neighbour;
}

/* Returns how many lines it is the first to share. */
static size_t add_neighbour(struct sampler *sampler, uint64_t distance) {
    struct group_sample *sample = &sampler->sample;
    struct neighbour neighbour = describe_neighbour(sampler, distance);
    neighbour.trace = run_group(sampler, sampler->group - distance);
    unsigned place = sample->neighbour_count++;
    for (; place > 0 && sample->neighbours[place - 1].distance > distance; place--)
        sample->neighbours[place] = sample->neighbours[place - 1];
    sample->neighbours[place] = neighbour;
    size_t shared = 0;
    for (size_t i = 0; i < neighbour.trace.touch_count; i++)
        shared += count_unshared(sampler, neighbour.trace.touches[i], true);
    return shared;
}

/* Returns whether to go on. */
static bool scout(struct sampler *sampler, uint64_t nearest, unsigned group_count) {
    unsigned last_item = sampler->sample.group_size - 1, each = last_item > 0 ? 2 : 1;
    for (unsigned i = 0; i < each * group_count; i++)
        sampler->items[i] = (struct dry_item){
            group_in_range(sampler->launch->runs, sampler->group - nearest - i / each),
            i % each * last_item};
    struct dry_trace trace = run_items(sampler, each * group_count, SCOUT_WORDS);
    for (unsigned from = 0; sampler->sample.neighbour_count < NEIGHBOUR_COUNT;) {
        unsigned found = group_count;
        for (const struct touch *touch = trace.touches; touch < trace.touches + trace.touch_count;
             touch++)
            if (touch->lane / each >= from && touch->lane / each < found &&
                count_unshared(sampler, *touch, false))
                found = touch->lane / each;
        if (found == group_count)
            return true;
        if (add_neighbour(sampler, nearest + found) * CHANCE_PART < sampler->lines.count)
            return false;
        from = found + 1;
    }
    return false;
}

/* In a stream that shares lines even with the distant work-group, a scout's find would be chance.
 */
static void list_lines_to_scout(struct sampler *sampler, size_t stream_count) {
    bool *is_common = arena_array(sampler->arena, stream_count, sizeof *is_common);
    list_lines(sampler, is_common);
    const struct dry_trace *distant = &sampler->sample.distant;
    for (size_t i = 0; i < distant->touch_count; i++)
        is_common[distant->touches[i].stream] |=
            count_unshared(sampler, distant->touches[i], false) > 0;
    sampler->lines = (struct word_map){.arena = sampler->arena};
    list_lines(sampler, is_common);
}

static void find_neighbours(struct sampler *sampler, size_t stream_count) {
    list_lines_to_scout(sampler, stream_count);
    size_t shared = 0;
    for (uint64_t distance = 1, d = 0; d < 3; distance *= extent_of(sampler->launch, (unsigned)d++))
        if (sampler->group / distance % extent_of(sampler->launch, (unsigned)d) > 0)
            shared += add_neighbour(sampler, distance);
    uint64_t farthest =
        shared < sampler->lines.count ? smaller_of(sampler->group, SCOUTED_GROUPS + 1) : 0;
    for (uint64_t nearest = 2; nearest <= farthest; nearest += SCOUTS_AT_ONCE)
        if (!scout(sampler, nearest, (unsigned)smaller_of(farthest + 1 - nearest, SCOUTS_AT_ONCE)))
            break;
}

/* The result */

struct span {
    uint64_t first, end;
};

static struct span span_of(const struct dry_trace *trace, size_t stream) {
    struct span span = {UINT64_MAX, 0};
    for (const struct touch *touch = trace->touches; touch < trace->touches + trace->touch_count;
         touch++)
        if (touch->stream == stream)
            span = (struct span){smaller_of(span.first, touch->offset),
                                 larger_of(span.end, last_line(*touch, 0) + 1)};
    return span;
}

/* If the work-groups that were run all range over much the same bytes, so does the launch. */
static uint64_t common_extent(const struct group_sample *sample, size_t stream) {
    struct span common = span_of(&sample->own, stream), all = common;
    for (unsigned i = 0; i <= sample->neighbour_count; i++) {
        struct span other =
            span_of(i ? &sample->neighbours[i - 1].trace : &sample->distant, stream);
        common =
            (struct span){larger_of(common.first, other.first), smaller_of(common.end, other.end)};
        all = (struct span){smaller_of(all.first, other.first), larger_of(all.end, other.end)};
    }
    uint64_t whole = all.end - all.first;
    bool is_common = common.first < common.end && common.end - common.first >= whole - whole / 8;
    return is_common && !sample->own.is_cut ? whole : 0;
}

static uint64_t share_of(uint64_t part, uint64_t whole) {
    return whole ? part * FOOTPRINT_WHOLE / whole : 0;
}

/* Beside loops that were cut short, the copies outside them would weigh too much. */
static uint64_t blocking_share(const struct dry_trace *trace) {
    struct copied_bytes repeated = trace->copied_in_loops, once = trace->copied_once;
    if (trace->is_cut && repeated.all > 0)
        return share_of(repeated.blocking, repeated.all);
    return share_of(repeated.blocking + once.blocking, repeated.all + once.all);
}

static struct footprint *describe(const struct sampler *sampler, size_t stream_count) {
    const struct group_sample *sample = &sampler->sample;
    const struct dry_trace *own = &sample->own;
    size_t used = 0;
    for (size_t i = 0; i < stream_count; i++)
        used += own->bytes[i] > 0;
    struct footprint *footprint = arena_allocate(sampler->arena, footprint_size(used));
    struct stream **streams = arena_array(sampler->arena, stream_count, sizeof(struct stream *));
    for (size_t i = 0; i < stream_count; i++) {
        if (own->bytes[i] == 0)
            continue;
        streams[i] = &footprint->streams[footprint->stream_count++];
        *streams[i] = (struct stream){i / STREAM_KIND_COUNT, i % STREAM_KIND_COUNT, own->bytes[i],
                                      .extent = common_extent(sample, i)};
    }
    for (unsigned i = 0; i < sample->neighbour_count; i++)
        footprint->distances[i] = sample->neighbours[i].distance;
    footprint->overlapped = share_of(own->overlapped_operations, own->operations);
    footprint->blocking = blocking_share(own);
    measure_lines(sampler->arena, sample, streams, stream_count);
    return footprint;
}

struct footprint *take_footprint(struct arena *arena, const struct dry_launch *dry,
                                 const struct array_launch *launch, uint64_t *steps) {
    const uint64_t *size = launch->kernel.local_size;
    struct sampler *sampler = ARENA_NEW(arena, struct sampler);
    sampler->arena = sampler->lines.arena = arena;
    sampler->launch = launch;
    sampler->run = dry_run_create(arena, dry);
    sampler->sample.group_count = launch->group_count;
    sampler->sample.group_size = (unsigned)(size[0] * size[1] * size[2]);
    choose_groups(sampler);
    size_t stream_count = dry->slice->signature->parameter_count * STREAM_KIND_COUNT;
    if (sampler->sample.own.touch_count > 0)
        find_neighbours(sampler, stream_count);
    struct footprint *footprint = describe(sampler, stream_count);
    if (sampler->sample.own.is_cut) {
        unsigned lane = sampler->sample.group_size / 2;
        sampler->items[0] = (struct dry_item){group_in_range(launch->runs, sampler->group), lane};
        struct dry_trace alone = run_items(sampler, 1, LONE_WORDS);
        add_revisits(arena, footprint, &sampler->sample.own, lane, &alone);
    }
    *steps += sampler->steps;
    return footprint;
}
