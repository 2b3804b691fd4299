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

/* A kernel that starts at a steady rate. */
struct rhythm {
    size_t kernel, launch_count;
    size_t first_command;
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
    double *values; /* room for as many */
};

static double interval(const struct beats *beats, size_t first, size_t stride) {
    const struct beat *a = &beats->list[first], *b = a + stride;
    return (b->time.start - a->time.start) / (double)(b->place - a->place);
}

/* Long strides average out jitter, and the median passes over a slow start. */
static bool measure_rhythm(const struct beats *beats, struct rhythm *rhythm) {
    if (beats->count < FEWEST_LAUNCHES)
        return false;
    size_t stride = larger_of(beats->count / 4, 1), steady = 0;
    for (size_t i = 0; i + stride < beats->count; i++)
        beats->values[i] = interval(beats, i, stride);
    rhythm->period = median(beats->values, beats->count - stride);
    for (size_t i = 0; i < beats->count; i++) {
        beats->values[i] = beats->list[i].time.end - beats->list[i].time.start;
        steady += i > 0 && fabs(interval(beats, i - 1, 1) / rhythm->period - 1) <= JITTER;
    }
    rhythm->run_time = median(beats->values, beats->count);
    return rhythm->period >= SHORTEST_PERIOD && 2 * steady >= beats->count - 1;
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
    return measure_rhythm(beats, rhythm);
}

/* Kernels with one period and one count of launches are taken for stages of one task. */
static void join_tasks(struct rhythm *rhythms, size_t count) {
    for (struct rhythm *rhythm = rhythms; rhythm < rhythms + count; rhythm++) {
        rhythm->leader = rhythm;
        for (const struct rhythm *other = rhythms; other < rhythms + count; other++)
            if (other->launch_count == rhythm->launch_count &&
                fabs(other->period / rhythm->period - 1) <= JITTER &&
                other->first_command < rhythm->leader->first_command)
                rhythm->leader = other;
    }
}

/* A task that fills its periods is only a loop. Adds its options to `*options`. */
static void suggest_task(const struct run *run, const struct rhythm *leader,
                         const struct rhythm *rhythms, size_t count, char **options) {
    const struct rhythm *last = leader;
    double run_time = 0;
    for (const struct rhythm *stage = rhythms; stage < rhythms + count; stage++) {
        run_time += stage->leader == leader ? stage->run_time : 0;
        last = stage->leader == leader && stage->first_command > last->first_command ? stage : last;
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

static void note_unstated_periods(struct scenario *scenario) {
    const struct run *run = scenario->run;
    struct beats beats = {0, must_have(calloc(run->command_count + 1, sizeof *beats.list)),
                          must_have(calloc(run->command_count + 1, sizeof *beats.values))};
    struct rhythm rhythms[MOST_RHYTHMS];
    size_t count = 0;
    for (size_t kernel = 0; kernel < smaller_of(run->kernel_count, MOST_RHYTHMS); kernel++)
        count += find_rhythm(&scenario->recording, kernel, &beats, &rhythms[count]);
    join_tasks(rhythms, count);
    char *options = NULL;
    for (const struct rhythm *rhythm = rhythms; rhythm < rhythms + count; rhythm++)
        if (rhythm->leader == rhythm)
            suggest_task(run, rhythm, rhythms, count, &options);
    if (options)
        scenario_add_note(scenario,
                          format_text("The recording looks periodic, but it is replayed with no "
                                      "pauses. To keep its pace, add:%s",
                                      options));
    free(options);
    free(beats.list);
    free(beats.values);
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
