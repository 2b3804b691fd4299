/* What really ran where and when, as slices on tracks. Too many slices are merged into fewer. */
#ifndef MANYCL_TOOLS_RECORDING_TIMELINE_H
#define MANYCL_TOOLS_RECORDING_TIMELINE_H

#include "common/dictionary.h"

/* The name of a slice that was merged from commands of different names. */
#define SEVERAL_NAMES SIZE_MAX

/* Areas below these are root devices. */
enum track_area { AREA_TRANSFERS = 100, AREA_WAITS };

struct track_place {
    uint64_t process, area, lane; /* the lane is a PE or a host thread */
};

struct slice {
    uint64_t start, end;                /* nanoseconds */
    size_t first_command, last_command; /* in the run */
    size_t name;                        /* among the builder's texts */
    uint64_t group_count;
};

struct track {
    struct track_place place;
    struct slice *slices;
    size_t slice_count, capacity;
};

/* Zeroed, with `arena` set, it is empty. */
struct timeline {
    struct arena *arena;
    struct dictionary places;
    struct track *tracks;
    size_t track_count, slice_count;
    uint64_t start, end;
    uint64_t resolution; /* nanoseconds: detail finer than this has been merged away */
};

/* A track's slices must come in order. */
void timeline_add(struct timeline *timeline, struct track_place place, struct slice slice);

/* Merges until the slices are few enough to write and to view quickly. */
void timeline_finish(struct timeline *timeline);

#endif
