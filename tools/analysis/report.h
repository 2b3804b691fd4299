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
    /* From report_play. */
    struct replay *replay;
    struct replay_result result;
    struct summary summary;
    struct verdict *verdicts; /* for each goal */

    struct placed_buffers *placements; /* for each kernel name */
};

extern const char *const wait_reason_words[], *const bound_words[BOUND_COUNT],
                                                  *const memory_owners[MEMORY_KIND_COUNT];

/* Such as "computing, 93%". */
struct phrase describe_bound(const struct usage *usage);

/* Bytes a second, over a time. */
double rate_of(struct bytes_moved bytes, picoseconds time);

/* playback.c. Playing replaces any earlier play. */
void report_play(struct report *report);
void report_forget_play(struct report *report);
bool report_has_miss(const struct report *report);

static inline bool is_goal_met(const struct report *report, size_t goal) {
    return !report->scenario.has_misfit && report->verdicts[goal].misses == 0;
}

/* For the caller to free: a sentence with no full stop, and a list such as "a=1,b=2". */
char *explain_miss(const struct report *report, size_t goal);
char *format_holds(const struct run *run, const struct hold *holds, size_t count);

/* periodicity.c */
void note_periods(struct report *report);

/* real_time.c. Each prints nothing if it has nothing to say. `width` is that of a kernel's name. */
void print_kernel_latencies(const struct report *report, int width);
void print_latency_goals(const struct report *report);
void print_deadlines(const struct report *report);
void print_misses(const struct report *report);
void print_energy(const struct report *report);
void print_kernel_energies(const struct report *report, int width);
void add_latencies(json_t *object, const struct latencies *figures);
void add_energy(json_t *object, const struct summary *summary, double joules, double peak_watts);
/* The goals, the holds and the energy of the whole run. */
void add_real_time(json_t *whole, const struct report *report);

void print_report_as_text(const struct report *report);
void print_report_as_json(const struct report *report);

/* It needs the replay's spans, and complains if it fails. */
bool write_report_as_html(const struct report *report, const char *path);

#endif
