/* A reuse distance is the time since the line's last touch, less the touches in between whose lines
 * were touched again. A Fenwick tree counts those (Bennett and Kruskal, 1975). */
#include "runtime/recorder/line_use.h"

enum {
    /* The order of work-items is chosen for a PE that holds a few lines of 2^6 bytes. */
    USUAL_LINE_BITS = 6,
    FEW_LINES = 8,
    /* A line's value has its last touch's time, and above that a bit for each other work-group. */
    TIME_BITS = 32,
    DISTANT = NEIGHBOUR_COUNT,
    SHARER_SETS = 1 << (NEIGHBOUR_COUNT + 1),
    /* Fewer atomics than this on a line may be chance. */
    SIGNIFICANT_COUNT = 8,
};

struct meter {
    struct arena *arena;
    const struct group_sample *sample;
    struct stream *const *streams;
    size_t stream_count;
    unsigned line_bits;
    struct word_map lines;
    uint32_t *retouched; /* the tree, by time */
    uint32_t most_time;
};

static struct line_use *use_of(const struct meter *meter, size_t stream) {
    return &meter->streams[stream]->by_line_size[meter->line_bits - SMALLEST_LINE_BITS];
}

static size_t stream_of(uint64_t key) {
    return (uint16_t)(key - 1);
}

static uint32_t count_touches(const struct dry_trace *trace, unsigned line_bits) {
    uint64_t count = 0;
    for (size_t i = 0; i < trace->touch_count; i++)
        count +=
            1 + last_line(trace->touches[i], line_bits) - first_line(trace->touches[i], line_bits);
    return (uint32_t)count;
}

/* Within the work-group */

static void begin_line_size(struct meter *meter, unsigned line_bits) {
    meter->line_bits = line_bits;
    meter->most_time = count_touches(&meter->sample->own, line_bits);
    memset(meter->retouched, 0, (meter->most_time + 1UL) * sizeof *meter->retouched);
    memset(meter->lines.entries, 0, meter->lines.capacity * sizeof *meter->lines.entries);
    meter->lines.count = 0;
    for (size_t i = 0; i < meter->stream_count; i++)
        if (meter->streams[i])
            *use_of(meter, i) = (struct line_use){0};
}

/* Notes that the line of that time is touched again. Returns the lines last touched by then. */
static uint32_t retouch(const struct meter *meter, uint32_t time) {
    uint32_t lines = time;
    for (uint32_t at = time; at > 0; at &= at - 1)
        lines -= meter->retouched[at];
    for (uint32_t at = time; at <= meter->most_time; at += at & -at)
        meter->retouched[at]++;
    return lines;
}

static void measure_reuse(struct meter *meter, const struct touch *touches, unsigned line_bits) {
    begin_line_size(meter, line_bits);
    uint64_t previous = 0;
    uint32_t now = 0;
    for (size_t i = 0; i < meter->sample->own.touch_count; i++) {
        struct line_use *use = use_of(meter, touches[i].stream);
        for (uint64_t line = first_line(touches[i], line_bits);
             line <= last_line(touches[i], line_bits); line++) {
            uint64_t key = line_key(touches[i], line);
            use->touches++;
            if (key == previous)
                continue;
            uint64_t *time = word_map_add(&meter->lines, previous = key);
            if (*time) {
                uint64_t distance = meter->lines.count - retouch(meter, (uint32_t)*time);
                use->reuses[smaller_of(bin_of(distance), REUSE_BIN_COUNT - 1)]++;
            } else {
                use->lines++;
            }
            *time = ++now;
        }
    }
    for (size_t i = 0; i < meter->stream_count; i++)
        for (unsigned bin = REUSE_BIN_COUNT - 1; meter->streams[i] && bin > 0; bin--)
            use_of(meter, i)->reuses[bin - 1] += use_of(meter, i)->reuses[bin];
}

/* The order in which a PE runs each work-item in turn, up to its next barrier. */
static struct touch *item_by_item(const struct meter *meter) {
    const struct dry_trace *trace = &meter->sample->own;
    struct touch *sorted = arena_array(meter->arena, trace->touch_count, sizeof *sorted);
    unsigned lane_count = meter->sample->group_size;
    size_t *places = arena_array(meter->arena, lane_count + 1, sizeof *places);
    for (size_t first = 0, end = 0; first < trace->touch_count; first = end) {
        memset(places, 0, (lane_count + 1) * sizeof *places);
        for (; end < trace->touch_count && trace->touches[end].phase == trace->touches[first].phase;
             end++)
            places[trace->touches[end].lane + 1]++;
        for (unsigned lane = 0; lane < lane_count; lane++)
            places[lane + 1] += places[lane];
        for (size_t i = first; i < end; i++)
            sorted[first + places[trace->touches[i].lane]++] = trace->touches[i];
    }
    return sorted;
}

/* Reads do not displace what is being written, nor the other way round, so each kind of stream has
 * its distances to itself. */
static struct touch *kind_by_kind(const struct meter *meter, const struct touch *touches) {
    size_t count = meter->sample->own.touch_count, done = 0;
    struct touch *sorted = arena_array(meter->arena, count, sizeof *sorted);
    for (unsigned kind = 0; kind < STREAM_KIND_COUNT; kind++)
        for (size_t i = 0; i < count && done < count; i++)
            if (touches[i].stream % STREAM_KIND_COUNT == kind)
                sorted[done++] = touches[i];
    return sorted;
}

static uint64_t far_reuses(struct meter *meter, const struct touch *touches) {
    measure_reuse(meter, touches, USUAL_LINE_BITS);
    uint64_t count = 0;
    for (size_t i = 0; i < meter->stream_count; i++)
        count += meter->streams[i] ? use_of(meter, i)->reuses[bin_of(FEW_LINES)] : 0;
    return count;
}

/* A compiler may run work-items one after another or in lockstep, and is taken to choose well. */
static const struct touch *choose_order(struct meter *meter) {
    const struct touch *in_turn = kind_by_kind(meter, item_by_item(meter));
    uint64_t reuses_in_turn = far_reuses(meter, in_turn);
    if (reuses_in_turn == 0)
        return in_turn;
    const struct touch *lockstep = kind_by_kind(meter, meter->sample->own.touches);
    return far_reuses(meter, lockstep) < reuses_in_turn ? lockstep : in_turn;
}

/* Between work-groups */

static void mark_sharer(const struct meter *meter, const struct dry_trace *trace, unsigned sharer) {
    uint64_t previous = 0;
    for (size_t i = 0; i < trace->touch_count; i++) {
        struct touch touch = trace->touches[i];
        for (uint64_t line = first_line(touch, meter->line_bits);
             line <= last_line(touch, meter->line_bits); line++) {
            uint64_t key = line_key(touch, line);
            uint64_t *value = key == previous ? NULL : word_map_find(&meter->lines, previous = key);
            if (value)
                *value |= UINT64_C(1) << (TIME_BITS + sharer);
        }
    }
}

/* The share of work-groups in which a line with these sharers is fresh: those at the range's edge,
 * which lack the nearest sharer in each dimension. */
static uint64_t share_without(const struct group_sample *sample, unsigned sharers) {
    uint64_t share = FOOTPRINT_WHOLE;
    for (unsigned i = 0, dimensions = 0; i < sample->neighbour_count; i++) {
        const struct neighbour *neighbour = &sample->neighbours[i];
        if (sharers >> i & 1 && !(dimensions >> neighbour->dimension & 1)) {
            share = share * (FOOTPRINT_WHOLE - neighbour->share) / FOOTPRINT_WHOLE;
            dimensions |= 1U << neighbour->dimension;
        }
    }
    return share;
}

/* `counts` has the stream's lines by their set of sharers. The sampled work-group may lie in the
 * middle of a long line, but lines twice as long cannot be fresh less than half as often. */
static void measure_sharing(const struct meter *meter, struct line_use *use,
                            const uint32_t *counts) {
    for (unsigned sharers = 0; sharers < SHARER_SETS; sharers++) {
        for (unsigned i = 0; counts[sharers] > 0 && i < NEIGHBOUR_COUNT; i++)
            use->fresh[i] +=
                counts[sharers] * share_without(meter->sample, sharers & ((2U << i) - 1));
        use->common += sharers >> DISTANT ? counts[sharers] : 0;
    }
    use->common = use->common * FOOTPRINT_WHOLE / use->lines;
    for (unsigned i = 0; i < NEIGHBOUR_COUNT; i++) {
        uint64_t least =
            meter->line_bits > SMALLEST_LINE_BITS ? use[-1].fresh[i] * use[-1].lines / 2 : 0;
        use->fresh[i] = smaller_of(larger_of(use->fresh[i], least) / use->lines, FOOTPRINT_WHOLE);
    }
}

static void measure_neighbours(const struct meter *meter, uint32_t (*counts)[SHARER_SETS]) {
    for (unsigned i = 0; i < meter->sample->neighbour_count; i++)
        mark_sharer(meter, &meter->sample->neighbours[i].trace, i);
    mark_sharer(meter, &meter->sample->distant, DISTANT);
    memset(counts, 0, meter->stream_count * sizeof *counts);
    for (size_t i = 0; i < meter->lines.capacity; i++) {
        struct word_entry entry = meter->lines.entries[i];
        if (entry.key)
            counts[stream_of(entry.key)][entry.value >> TIME_BITS]++;
    }
    for (size_t i = 0; i < meter->stream_count; i++)
        if (meter->streams[i])
            measure_sharing(meter, use_of(meter, i), counts[i]);
}

/* Atomics */

struct atomic_counts {
    struct word_map by_line;
    uint64_t total, most;
};

static struct atomic_counts count_atomics(const struct meter *meter, const struct dry_trace *trace,
                                          size_t stream) {
    struct atomic_counts counts = {.by_line.arena = meter->arena};
    for (size_t i = 0; i < trace->touch_count; i++) {
        struct touch touch = trace->touches[i];
        if (touch.stream != stream)
            continue;
        counts.total++;
        counts.most = larger_of(
            counts.most,
            ++*word_map_add(&counts.by_line, line_key(touch, first_line(touch, meter->line_bits))));
    }
    return counts;
}

/* The busiest line of a small sample is partly so by chance, so its share is read from another
 * work-group. The chance that two atomics meet is a lower bound, and exact if lines are even. */
static uint64_t hottest_share(const struct meter *meter, size_t stream) {
    struct atomic_counts own = count_atomics(meter, &meter->sample->own, stream);
    struct atomic_counts other = count_atomics(meter, &meter->sample->distant, stream);
    uint64_t share =
        own.most * FOOTPRINT_WHOLE / larger_of(own.total * meter->sample->group_count, 1);
    uint64_t meetings = 0, busiest = 0;
    for (size_t i = 0; i < own.by_line.capacity; i++) {
        struct word_entry entry = own.by_line.entries[i];
        const uint64_t *count = entry.key ? word_map_find(&other.by_line, entry.key) : NULL;
        meetings += count ? entry.value * *count : 0;
        if (count && entry.value == own.most && *count >= SIGNIFICANT_COUNT)
            busiest = *count;
    }
    if (own.total == 0 || other.total == 0)
        return share;
    return larger_of(share, larger_of(meetings, busiest * own.total) * FOOTPRINT_WHOLE /
                                (own.total * other.total));
}

void measure_lines(struct arena *arena, const struct group_sample *sample,
                   struct stream *const *streams, size_t stream_count) {
    struct meter meter = {arena, sample, streams, stream_count, .lines.arena = arena};
    uint32_t most_time = count_touches(&sample->own, SMALLEST_LINE_BITS);
    meter.retouched = arena_array(arena, most_time + 1UL, sizeof *meter.retouched);
    word_map_reserve(&meter.lines, 1);
    uint32_t(*counts)[SHARER_SETS] = arena_array(arena, stream_count, sizeof *counts);
    const struct touch *touches = choose_order(&meter);
    for (unsigned size = 0; size < LINE_SIZE_COUNT; size++) {
        measure_reuse(&meter, touches, SMALLEST_LINE_BITS + size);
        measure_neighbours(&meter, counts);
        for (size_t i = STREAM_ATOMICS; i < stream_count; i += STREAM_KIND_COUNT)
            if (streams[i])
                use_of(&meter, i)->hottest = hottest_share(&meter, i);
    }
}
