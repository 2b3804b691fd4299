/* Notes on periods: those that a recording seems to have, and those that a replay cannot keep up.
 */
#include "tools/analysis/report.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_LAUNCHES = 4, MOST_RHYTHMS = 64 };

/* In seconds. Below this, a host that only loops is as regular as one that keeps time. */
#define SHORTEST_PERIOD 200e-6
/* How far an interval may be from the period, and how much of a period its kernels may fill. */
#define JITTER 0.4
#define FULLEST 0.75

/* How one kernel's launches went on the host. */
struct rhythm {
    size_t kernel, launch_count;
    size_t first_command;
    bool is_steady;
    double period, run_time;     /* the second is that of a usual launch */
    const struct rhythm *leader; /* the first kernel of its task */
};

static int compare_seconds(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_seconds);
    return values[count / 2];
}

/* The launches of a kernel whose times are known, each with its place among all of them. */
struct beats {
    size_t count;
    struct beat {
        size_t place;
        struct host_time time;
    } * list;
    /* Room for as many. */
    double *values;
    const struct beat **hull;
};

static double interval(const struct beat *from, const struct beat *to) {
    return (to->time.start - from->time.start) / (double)(to->place - from->place);
}

/* A paced launch is often late, and never early. So the pace is a line under all the starts: an
 * edge of their lower convex hull. One near the end is past the delays of starting up. Returns the
 * edge's first beat. */
static const struct beat *find_pace(const struct beats *beats, double *period) {
    const struct beat **hull = beats->hull;
    size_t length = 0;
    for (const struct beat *beat = beats->list; beat < beats->list + beats->count; beat++) {
        while (length > 1 &&
               interval(hull[length - 2], beat) <= interval(hull[length - 2], hull[length - 1]))
            length--;
        hull[length++] = beat;
    }
    while (hull[length - 2] > beats->list + (beats->count - 1) * 4 / 5)
        length--;
    *period = interval(hull[length - 2], hull[length - 1]);
    return hull[length - 2];
}

/* A host that catches up after a delay is on time again, and one that does not keeps its gaps. */
static void measure_rhythm(const struct beats *beats, struct rhythm *rhythm) {
    const struct beat *anchor = find_pace(beats, &rhythm->period);
    size_t steady = 0, punctual = 0;
    for (size_t i = 0; i < beats->count; i++) {
        const struct beat *beat = &beats->list[i];
        double periods = (beat->time.start - anchor->time.start) / rhythm->period;
        punctual += periods - ((double)beat->place - (double)anchor->place) <= JITTER;
        steady += i > 0 && fabs(interval(beat - 1, beat) / rhythm->period - 1) <= JITTER;
        beats->values[i] = beat->time.end - beat->time.start;
    }
    rhythm->run_time = median(beats->values, beats->count);
    rhythm->is_steady = rhythm->period >= SHORTEST_PERIOD &&
                        (2 * steady >= beats->count - 1 || punctual >= 3 + beats->count / 10);
}

static bool find_rhythm(const struct recording *recording, size_t kernel, struct beats *beats,
                        struct rhythm *rhythm) {
    *rhythm = (struct rhythm){.kernel = kernel};
    beats->count = 0;
    for (size_t i = 0; i < recording->run.command_count; i++) {
        const struct run_command *command = &recording->run.commands[i];
        if (command->kind != RUN_LAUNCH || command->launch.kernel != kernel)
            continue;
        rhythm->first_command = rhythm->launch_count ? rhythm->first_command : i;
        if (recording->host_times[i].is_known)
            beats->list[beats->count++] =
                (struct beat){rhythm->launch_count, recording->host_times[i]};
        rhythm->launch_count++;
    }
    if (beats->count >= FEWEST_LAUNCHES)
        measure_rhythm(beats, rhythm);
    return beats->count >= FEWEST_LAUNCHES;
}

/* Whether each launch of one kernel has its own launch of the other to follow from. */
static bool is_later_stage(struct arena *arena, const struct run *run, const struct rhythm *first,
                           const struct rhythm *later) {
    if (first->launch_count != later->launch_count || first->first_command >= later->first_command)
        return false;
    struct chain chain = find_chain(arena, run, first->kernel, later->kernel);
    size_t distinct = 0;
    for (size_t i = 0; i < chain.link_count; i++)
        distinct += i == 0 || chain.links[i].first != chain.links[i - 1].first;
    return distinct == first->launch_count;
}

static int compare_first_commands(const void *left, const void *right) {
    const struct rhythm *a = left, *b = right;
    return (a->first_command > b->first_command) - (a->first_command < b->first_command);
}

static void join_tasks(struct arena *arena, const struct run *run, struct rhythm *rhythms,
                       size_t count) {
    qsort(rhythms, count, sizeof *rhythms, compare_first_commands);
    for (struct rhythm *rhythm = rhythms; rhythm < rhythms + count; rhythm++) {
        const struct rhythm *first = rhythms;
        while (first < rhythm &&
               !(first->leader == first && is_later_stage(arena, run, first, rhythm)))
            first++;
        rhythm->leader = first;
    }
}

/* A task that fills its periods is only a loop. Adds its options to `*options`. */
static void suggest_task(const struct run *run, const struct rhythm *leader,
                         const struct rhythm *rhythms, size_t count, char **options) {
    const struct rhythm *last = leader;
    double run_time = 0;
    for (const struct rhythm *stage = rhythms; stage < rhythms + count; stage++) {
        run_time += stage->leader == leader ? stage->run_time : 0;
        last = stage->leader == leader ? stage : last;
    }
    if (run_time > FULLEST * leader->period)
        return;
    double step = pow(10, floor(log10(leader->period)) - 1);
    double milliseconds = round(leader->period / step) * step * 1e3;
    const char *name = run->kernel_names[leader->kernel];
    char *earlier = *options;
    *options = format_text("%s --period %s=%gms --latency %s%s%s=%gms", earlier ? earlier : "",
                           name, milliseconds, name, last == leader ? "" : "..",
                           last == leader ? "" : run->kernel_names[last->kernel], milliseconds);
    free(earlier);
}

static void suggest_periods(struct scenario *scenario, struct arena *arena) {
    const struct run *run = scenario->run;
    struct beats beats = {0, arena_array(arena, run->command_count, sizeof *beats.list),
                          arena_array(arena, run->command_count, sizeof *beats.values),
                          arena_array(arena, run->command_count, sizeof(struct beat *))};
    struct rhythm rhythms[MOST_RHYTHMS];
    size_t count = 0;
    for (size_t kernel = 0; kernel < smaller_of(run->kernel_count, MOST_RHYTHMS); kernel++)
        count += find_rhythm(&scenario->recording, kernel, &beats, &rhythms[count]);
    join_tasks(arena, run, rhythms, count);
    char *options = NULL;
    for (const struct rhythm *rhythm = rhythms; rhythm < rhythms + count; rhythm++)
        if (rhythm->leader == rhythm && rhythm->is_steady)
            suggest_task(run, rhythm, rhythms, count, &options);
    if (options)
        scenario_add_note(scenario,
                          format_text("The recording looks periodic, but it is replayed with no "
                                      "pauses. To keep its pace, add:%s",
                                      options));
    free(options);
}

static void note_unstated_periods(struct scenario *scenario) {
    jmp_buf escape;
    struct arena arena = {.escape = &escape};
    if (setjmp(escape) != 0)
        must_have(NULL);
    suggest_periods(scenario, &arena);
    arena_release(&arena);
}

static bool falls_behind(const struct report *report, size_t kernel) {
    const struct run *run = report->scenario.run;
    picoseconds delay = 0;
    for (size_t i = 0; i < run->command_count; i++)
        if (run->commands[i].kind == RUN_LAUNCH && run->commands[i].launch.kernel == kernel)
            delay = report->result.timings[i].start - release_of(&report->result, i);
    return delay > report->scenario.goals.periods[kernel];
}

void note_periods(struct report *report) {
    struct scenario *scenario = &report->scenario;
    if (!scenario->goals.releases)
        note_unstated_periods(scenario);
    for (size_t kernel = 0; kernel < scenario->run->kernel_count; kernel++)
        if (scenario->goals.periods[kernel] && falls_behind(report, kernel))
            scenario_add_note(
                scenario,
                format_text("%s does not keep up with its period of %s: its last launch starts "
                            "more than a period late. Only a --latency makes that a failure.",
                            scenario->run->kernel_names[kernel],
                            describe_duration(scenario->goals.periods[kernel]).text));
}
