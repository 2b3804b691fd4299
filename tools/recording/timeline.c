/* The resolution doubles until the slices are few enough. */
#include "tools/recording/timeline.h"

#include "common/thread.h"

enum {
    /* Writing a slice takes about 10 microseconds, which should stay small beside the run itself.
     */
    TIME_FOR_A_SLICE = 100 * MICROSECOND,
    GAP_BETWEEN_BATCHES = 5 * MICROSECOND,
    FEWEST_SLICES = 1000,
    MOST_SLICES = 30000,
};

static bool merge(struct slice *earlier, const struct slice *later, uint64_t resolution) {
    bool goes_on = earlier->last_command == later->first_command &&
                   earlier->first_command == later->last_command &&
                   later->start <= earlier->end + larger_of(resolution, GAP_BETWEEN_BATCHES);
    if (!goes_on && later->end - earlier->start >= resolution)
        return false;
    earlier->end = later->end;
    earlier->last_command = later->last_command;
    earlier->group_count += later->group_count;
    if (earlier->name != later->name)
        earlier->name = SEVERAL_NAMES;
    return true;
}

static void append(struct timeline *timeline, struct track *track, struct slice slice) {
    if (track->slice_count > 0 &&
        merge(&track->slices[track->slice_count - 1], &slice, timeline->resolution))
        return;
    if (track->slice_count == track->capacity)
        ARENA_PUSH(timeline->arena, track->slices, track->capacity, slice);
    track->slices[track->slice_count++] = slice;
    timeline->slice_count++;
}

static void keep_within(struct timeline *timeline, size_t most) {
    while (timeline->slice_count > most + timeline->track_count) {
        timeline->resolution = larger_of(2 * timeline->resolution, MICROSECOND);
        timeline->slice_count = 0;
        for (size_t i = 0; i < timeline->track_count; i++) {
            struct track *track = &timeline->tracks[i];
            size_t count = track->slice_count;
            track->slice_count = 0;
            for (size_t j = 0; j < count; j++)
                append(timeline, track, track->slices[j]);
        }
    }
}

void timeline_add(struct timeline *timeline, struct track_place place, struct slice slice) {
    size_t index = dictionary_add(&timeline->places, timeline->arena, &place, sizeof place);
    if (index == timeline->track_count)
        ARENA_PUSH(timeline->arena, timeline->tracks, timeline->track_count,
                   (struct track){.place = place});
    struct track *track = &timeline->tracks[index];
    /* Viewers cannot show slices that overlap on one track. */
    if (track->slice_count > 0)
        slice.start = larger_of(slice.start, track->slices[track->slice_count - 1].end);
    slice.end = larger_of(slice.end, slice.start);
    timeline->start = timeline->end ? smaller_of(timeline->start, slice.start) : slice.start;
    timeline->end = larger_of(timeline->end, slice.end);
    append(timeline, track, slice);
    keep_within(timeline, MOST_SLICES);
}

void timeline_finish(struct timeline *timeline) {
    keep_within(timeline,
                larger_of((timeline->end - timeline->start) / TIME_FOR_A_SLICE, FEWEST_SLICES));
}
