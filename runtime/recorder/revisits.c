#include "runtime/recorder/revisits.h"

#include "compiler/estimate/word_map.h"

/* This keeps the figures of a stream within 32 bits. */
enum { MOST_VISITS = 1024 };

/* Of one work-item's touches in one stream. */
struct revisits {
    uint64_t sampled;       /* touches that the work-group's sample has */
    uint64_t firsts, lates; /* of a new address, and of one last touched longer ago than that */
    uint64_t gaps;          /* the touches between, summed over the late ones */
};

static struct revisits find_revisits(struct arena *arena, size_t stream,
                                     const struct dry_trace *group, unsigned lane,
                                     const struct dry_trace *alone) {
    struct revisits found = {0};
    for (size_t i = 0; i < group->touch_count; i++)
        found.sampled += group->touches[i].stream == stream && group->touches[i].lane == lane;
    struct word_map times = {.arena = arena};
    for (size_t i = 0, now = 0; i < alone->touch_count; i++) {
        if (alone->touches[i].stream != stream)
            continue;
        uint64_t *time = word_map_add(&times, alone->touches[i].offset + UINT64_C(1));
        uint64_t gap = ++now - *time;
        bool is_late = *time && gap >= found.sampled;
        found.firsts += !*time;
        found.lates += is_late;
        found.gaps += is_late ? gap : 0;
        *time = now;
    }
    return found;
}

/* The sample is repeated for each visit to its lines, with `distance` other lines in between. */
static void repeat_lines(struct line_use *use, struct revisits found, uint64_t distance) {
    use->touches += use->touches * found.lates / found.firsts;
    for (unsigned bin = 0; bin < REUSE_BIN_COUNT; bin++)
        use->reuses[bin] += (use->reuses[bin] + (distance >= bin_start(bin) ? use->lines : 0)) *
                            found.lates / found.firsts;
}

void add_revisits(struct arena *arena, struct footprint *footprint, const struct dry_trace *group,
                  unsigned lane, const struct dry_trace *alone) {
    struct stream *streams = footprint->streams, *end = streams + footprint->stream_count;
    for (struct stream *stream = streams; stream < end; stream++) {
        struct revisits found = find_revisits(
            arena, stream->buffer * STREAM_KIND_COUNT + stream->kind, group, lane, alone);
        if (found.sampled == 0 || found.firsts == 0 || found.lates == 0)
            continue;
        uint64_t gap = found.gaps / found.lates;
        found.lates = smaller_of(found.lates, MOST_VISITS * found.firsts);
        stream->bytes += stream->bytes * found.lates / found.firsts;
        for (unsigned size = 0; size < LINE_SIZE_COUNT; size++) {
            uint64_t lines = 0;
            for (const struct stream *other = streams; other < end; other++)
                lines += other->kind == stream->kind ? other->by_line_size[size].lines : 0;
            repeat_lines(&stream->by_line_size[size], found,
                         larger_of(lines * gap / found.sampled, 2) - 1);
        }
    }
}
