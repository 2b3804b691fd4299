/* Within a work-group, a touch hits by its reuse distance, as in any LRU cache (Mattson and others,
 * 1970). Between work-groups, a cache holds the lines of the last few, its *window*, and a line
 * hits if a work-group in the window touched it (Denning's working set, 1968). */
#include "model/traffic.h"

/* Windows are counted in these parts of a work-group. */
enum { WINDOW_STEPS = 1 << 16, WINDOW_PRECISION = 10 };

/* The caches of one level, as a launch meets them. */
struct level {
    const struct launch_use *use;
    const struct profile *profile;
    bool is_shared;
    uint64_t cache_count; /* among which the work-groups are dealt out */
};

/* A stream at one line size, scaled to the launch. */
struct view {
    const struct stream *stream;
    const struct line_use *sample;
    uint64_t line, bytes;
    uint64_t lines;    /* summed over the work-groups */
    uint64_t universe; /* the lines that it ranges over */
};

static uint64_t cache_unit(const struct profile *profile, const struct memory_profile *memory) {
    return profile->shared_cache.size ? profile->shared_cache.line : memory->burst;
}

uint64_t memory_unit(const struct profile *profile, const struct memory_profile *memory) {
    return larger_of(cache_unit(profile, memory), memory->burst);
}

uint64_t read_unit(const struct profile *profile, const struct memory_profile *memory) {
    if (!profile->pe_cache.size)
        return cache_unit(profile, memory);
    return larger_of(profile->pe_cache.line, profile->shared_cache.size ? 0 : memory->burst);
}

static unsigned floor_log2(uint64_t value) {
    return 63 - (unsigned)__builtin_clzll(value | 1);
}

/* Between the sizes that were recorded, a line behaves as the next smaller. */
static struct view view_at(const struct buffer_use *buffer, enum stream_kind kind, uint64_t line) {
    const struct stream *stream = buffer->streams[kind];
    const struct line_use *sample = &stream->by_line_size[smaller_of(
        excess_of(floor_log2(line), SMALLEST_LINE_BITS), LINE_SIZE_COUNT - 1)];
    uint64_t extent = stream->extent ? smaller_of(stream->extent, buffer->size) : buffer->size;
    return (struct view){stream,
                         sample,
                         line,
                         buffer->bytes[kind],
                         scaled(buffer->bytes[kind], sample->lines, stream->bytes),
                         divide_rounding_up(larger_of(extent, 1), line)};
}

static struct view view_in(const struct level *level, const struct buffer_use *buffer,
                           enum stream_kind kind) {
    return view_at(buffer, kind,
                   (level->is_shared ? memory_unit : read_unit)(level->profile, buffer->memory));
}

/* Within a work-group */

/* Of the sample's touches, those that find their line gone from a cache of so many lines. */
static uint64_t lost_reuses(const struct line_use *sample, uint64_t capacity) {
    if (capacity == 0)
        return excess_of(sample->touches, sample->lines);
    unsigned bin = bin_of(capacity);
    if (bin >= REUSE_BIN_COUNT)
        return 0;
    uint64_t next = bin + 1 < REUSE_BIN_COUNT ? sample->reuses[bin + 1] : 0, start = bin_start(bin);
    return sample->reuses[bin] - scaled(excess_of(sample->reuses[bin], next), capacity - start,
                                        bin_start(bin + 1) - start);
}

/* The ratio of the bytes in so many of the sample's lines to those that it accessed. */
static uint64_t sample_rate(const struct view *view, uint64_t lines) {
    return scaled((wide)lines * view->line, RATIO_ONE, view->stream->bytes);
}

/* Between work-groups */

/* From this many work-groups back, a smaller share of the lines is fresh. False after the last
 * step. Each of several caches fetches for itself a line that neighbours share, but keeps a common
 * one. */
static bool step_of(const struct level *level, const struct view *view, unsigned step,
                    uint64_t *distance, uint64_t *fresh) {
    const struct footprint *footprint = level->use->footprint;
    bool are_several = level->cache_count > 1;
    *distance = 1;
    *fresh = FOOTPRINT_WHOLE - (are_several ? view->sample->common : 0);
    if (step == 0)
        return true;
    if (step > NEIGHBOUR_COUNT || !footprint)
        return false;
    *distance = footprint->distances[step - 1];
    *fresh = smaller_of(*fresh, view->sample->fresh[step - 1] * level->cache_count);
    return *distance > 0;
}

static uint64_t fresh_beyond(const struct level *level, const struct view *view, uint64_t window) {
    uint64_t share = FOOTPRINT_WHOLE;
    for (uint64_t distance, fresh, step = 0;
         step_of(level, view, (unsigned)step, &distance, &fresh) &&
         distance <= window / WINDOW_STEPS;
         step++)
        share = fresh;
    return share;
}

static uint64_t lines_in_window(const struct level *level, const struct view *view,
                                uint64_t window) {
    uint64_t share = FOOTPRINT_WHOLE, start = 0;
    wide area = 0;
    for (uint64_t distance, fresh, step = 0;
         step_of(level, view, (unsigned)step, &distance, &fresh) &&
         distance <= window / WINDOW_STEPS;
         step++) {
        area += (wide)share * excess_of(distance * WINDOW_STEPS, start);
        start = distance * WINDOW_STEPS;
        share = fresh;
    }
    area += (wide)share * (window - start);
    uint64_t steps = time_product(level->use->group_count, WINDOW_STEPS);
    return smaller_of(scaled(area / FOOTPRINT_WHOLE, view->lines, steps), view->universe);
}

/* What a buffer reads it mostly also writes in the same place, so its largest stream counts. */
static uint64_t bytes_in_window(const struct level *level, uint64_t window) {
    uint64_t total = 0;
    for (size_t i = 0; i < level->use->buffer_count; i++) {
        const struct buffer_use *buffer = &level->use->buffers[i];
        uint64_t most = 0;
        for (unsigned kind = 0; kind < (level->is_shared ? STREAM_KIND_COUNT : STREAM_WRITES);
             kind++) {
            if (!buffer->streams[kind])
                continue;
            struct view view = view_in(level, buffer, kind);
            most = larger_of(most, time_product(lines_in_window(level, &view, window), view.line));
        }
        add_to(&total, most);
    }
    return total;
}

static uint64_t whole_launch(const struct level *level) {
    return time_product(divide_rounding_up(level->use->group_count, level->cache_count),
                        WINDOW_STEPS);
}

/* The longest that fits, to a few bits. */
static uint64_t find_window(const struct level *level, uint64_t capacity) {
    uint64_t longest = whole_launch(level);
    if (bytes_in_window(level, longest) <= capacity)
        return longest;
    unsigned low = 0, high = floor_log2(longest) + 1;
    while (high - low > 1) {
        unsigned middle = (low + high) / 2;
        *(bytes_in_window(level, UINT64_C(1) << middle) <= capacity ? &low : &high) = middle;
    }
    uint64_t window = UINT64_C(1) << low;
    for (uint64_t bit = window / 2; bit > window >> WINDOW_PRECISION; bit /= 2)
        window += bytes_in_window(level, window + bit) <= capacity ? bit : 0;
    return window;
}

/* More fresh lines than the stream ranges over must be old ones, met again at random. Those hit as
 * often as the cache holds a share of the range. */
static uint64_t first_touch_misses(const struct level *level, const struct view *view,
                                   uint64_t window) {
    uint64_t opening = scaled(view->lines, level->cache_count, level->use->group_count);
    uint64_t unshared = larger_of(
        scaled(view->lines, fresh_beyond(level, view, TIME_NEVER), FOOTPRINT_WHOLE), opening);
    uint64_t missed =
        larger_of(scaled(view->lines, fresh_beyond(level, view, window), FOOTPRINT_WHOLE), opening);
    uint64_t repeated = excess_of(unshared, time_product(view->universe, level->cache_count));
    return excess_of(missed,
                     scaled(repeated, lines_in_window(level, view, window), view->universe));
}

/* One launch's part of a cache. */
struct room {
    uint64_t window;
    uint64_t for_group; /* bytes that are left to a work-group by those that run beside it */
};

static struct room find_room(const struct level *level, uint64_t capacity, uint64_t sharers) {
    uint64_t alone = bytes_in_window(level, WINDOW_STEPS);
    uint64_t together = bytes_in_window(level, sharers * WINDOW_STEPS);
    return (struct room){find_window(level, capacity),
                         together > alone ? scaled(capacity, alone, together) : capacity};
}

static uint64_t miss_rate(const struct level *level, const struct view *view, struct room room) {
    uint64_t lost = scaled(view->bytes, lost_reuses(view->sample, room.for_group / view->line),
                           view->stream->bytes);
    uint64_t misses = first_touch_misses(level, view, room.window);
    /* A line that the others have crowded out, they may also have brought back. */
    add_to(&misses, room.window > WINDOW_STEPS ? scaled(lost, misses, view->lines) : lost);
    return scaled((wide)misses * view->line, RATIO_ONE, view->bytes);
}

/* Rates */

/* What no cache holds: accesses share a burst while it is open, but each byte is paid for. */
static uint64_t uncached_rate(const struct profile *profile, const struct view *view,
                              enum stream_kind kind) {
    uint64_t open = larger_of(profile->port.open_bursts, kind >= STREAM_COPIES_IN);
    uint64_t bursts = time_sum(view->sample->lines, lost_reuses(view->sample, open));
    return larger_of(sample_rate(view, bursts), RATIO_ONE);
}

/* 0 if the lines fill their pages, and 1 if each has a page to itself. */
static uint64_t scattered_share(const struct level *level, const struct buffer_use *buffer,
                                enum stream_kind kind) {
    struct view lines = view_in(level, buffer, kind);
    struct view pages = view_at(buffer, kind, buffer->memory->page);
    if (!buffer->memory->scattered_bandwidth || pages.line <= lines.line)
        return 0;
    uint64_t opened = time_product(pages.sample->lines, fresh_beyond(level, &pages, WINDOW_STEPS));
    uint64_t moved = time_product(lines.sample->lines, fresh_beyond(level, &lines, WINDOW_STEPS));
    uint64_t share = moved ? smaller_of(scaled(opened, RATIO_ONE, moved), RATIO_ONE) : 0;
    uint64_t least = scaled(RATIO_ONE, lines.line, pages.line);
    return scaled(excess_of(share, least), RATIO_ONE, RATIO_ONE - least);
}

struct hierarchy {
    struct level own, shared;
    struct room own_room, shared_room;
};

static struct stream_rates rates_of(const struct hierarchy *caches, const struct buffer_use *buffer,
                                    enum stream_kind kind) {
    const struct profile *profile = caches->own.profile;
    bool is_read = kind == STREAM_READS;
    struct view near =
        view_at(buffer, kind, (is_read ? read_unit : cache_unit)(profile, buffer->memory));
    struct view far = view_in(&caches->shared, buffer, kind);
    struct stream_rates rates = {.touched = sample_rate(&near, near.sample->touches),
                                 .distinct = sample_rate(&far, far.sample->lines),
                                 .requested = is_read && profile->pe_cache.size
                                                  ? miss_rate(&caches->own, &near, caches->own_room)
                                                  : uncached_rate(profile, &near, kind),
                                 .scattered = scattered_share(&caches->shared, buffer, kind)};
    rates.missed = rates.requested;
    if (profile->shared_cache.size)
        rates.missed =
            smaller_of(miss_rate(&caches->shared, &far, caches->shared_room),
                       scaled(rates.requested, larger_of(far.line, near.line), near.line));
    return rates;
}

static uint64_t hottest_share(const struct profile *profile, const struct buffer_use *buffer) {
    uint64_t line = profile->atomics.line;
    if (!buffer->streams[STREAM_ATOMICS])
        return RATIO_ONE / divide_rounding_up(larger_of(buffer->size, 1), line);
    return scaled(view_at(buffer, STREAM_ATOMICS, line).sample->hottest, RATIO_ONE,
                  FOOTPRINT_WHOLE);
}

void find_rates(struct launch_use *use, const struct profile *profile, unsigned pe_count,
                uint64_t cache_share) {
    uint64_t busy_pes = larger_of(smaller_of(pe_count, use->group_count), 1);
    struct hierarchy caches = {.own = {use, profile, false, busy_pes},
                               .shared = {use, profile, true, 1}};
    if (use->footprint && profile->pe_cache.size)
        caches.own_room = find_room(&caches.own, profile->pe_cache.size, 1);
    if (use->footprint && profile->shared_cache.size)
        caches.shared_room = find_room(
            &caches.shared, scaled(profile->shared_cache.size, cache_share, RATIO_ONE), busy_pes);
    for (struct buffer_use *buffer = use->buffers; buffer < use->buffers + use->buffer_count;
         buffer++) {
        for (unsigned kind = 0; kind < STREAM_KIND_COUNT; kind++)
            if (buffer->streams[kind])
                buffer->rates[kind] = rates_of(&caches, buffer, kind);
        buffer->hottest = hottest_share(profile, buffer);
    }
}

uint64_t touched_bytes(const struct launch_use *use, const struct profile *profile) {
    uint64_t total = 0;
    for (size_t i = 0; i < use->buffer_count; i++) {
        struct launch_use one = {use->footprint, use->group_count, 1, &use->buffers[i]};
        struct level level = {&one, profile, true, 1};
        uint64_t most = bytes_in_window(&level, whole_launch(&level));
        for (unsigned kind = 0; kind < STREAM_KIND_COUNT; kind++)
            most = larger_of(most, one.buffers->streams[kind] ? 0 : one.buffers->bytes[kind]);
        add_to(&total, smaller_of(most, one.buffers->size));
    }
    return total;
}
