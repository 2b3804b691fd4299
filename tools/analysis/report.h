/* What `manycl report` has found, and the forms in which it gives that. */
#ifndef MANYCL_TOOLS_ANALYSIS_REPORT_H
#define MANYCL_TOOLS_ANALYSIS_REPORT_H

#include "model/summary.h"
#include "tools/analysis/scenario.h"

/* The launches of one kernel that find one buffer in the same place. */
struct placed_buffer {
    const char *name;
    enum placement placement;
    enum placement_cause { PLACED_BY_RULE, PLACED_BY_PROGRAMMER, PLACED_FOR_LACK_OF_ROOM } cause;
    uint64_t launch_count;
};

/* Of one kernel, on the devices that have on-array memory. */
struct placed_buffers {
    size_t count;
    struct placed_buffer *list;
};

struct report {
    struct scenario scenario;
    struct replay_options options;
    struct replay_result result;
    struct summary summary;
    struct placed_buffers *placements; /* for each kernel name */
};

extern const char *const wait_reason_words[], *const bound_words[BOUND_COUNT];

/* Bytes a second, over a time. */
double rate_of(struct bytes_moved bytes, picoseconds time);

void print_report_as_text(const struct report *report);
void print_report_as_json(const struct report *report);

/* It needs the replay's spans, and complains if it fails. */
bool write_report_as_html(const struct report *report, const char *path);

#endif
