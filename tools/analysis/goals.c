#include "tools/analysis/goals.h"

#include "tools/analysis/scenario.h"

#include <stdlib.h>
#include <string.h>

void goals_take_option(struct goals *goals, enum goal_option option, const char *text) {
    goals->texts =
        must_have(reallocarray(goals->texts, goals->text_count + 1, sizeof *goals->texts));
    goals->texts[goals->text_count++] = (struct goal_text){option, text};
}

bool goals_have_option(const struct goals *goals, enum goal_option option) {
    for (size_t i = 0; i < goals->text_count; i++)
        if (goals->texts[i].option == option)
            return true;
    return false;
}

/* One option, being read. */
struct reading {
    struct scenario *scenario;
    const struct command_line *line;
    const char *option, *text;
    const char *equals; /* NULL if there is none */
};

/* Cycles are at the clock of the profile as given, whatever --vary makes of it. */
static picoseconds read_time(const struct reading *reading, bool takes_cycles) {
    const char *text = reading->equals ? reading->equals + 1 : reading->text;
    uint64_t value;
    if (quantity_parse(QUANTITY_TIME, text, &value) && value > 0)
        return value;
    if (!takes_cycles || !quantity_parse(QUANTITY_CYCLES, text, &value) ||
        value < MILLICYCLES_PER_CYCLE)
        usage_error(reading->line, "--%s has '%s', but accepts %s%s, above 0 and up to 213 days",
                    reading->option, text, takes_cycles ? "a number of cycles, or " : "",
                    quantity_description(QUANTITY_TIME));
    /* The last moment that a report would still round to this cycle. */
    const struct profile *profile = &reading->scenario->profiles[0];
    return (time_of_cycles(profile, value / MILLICYCLES_PER_CYCLE * 2 + 1) - 1) / 2;
}

static size_t read_kernel(const struct reading *reading, const char *start, const char *end) {
    if (!end || end == start)
        usage_error(reading->line, "--%s is '%s', but accepts a kernel and a time, such as k=2.5ms",
                    reading->option, reading->text);
    return scenario_find_kernel(reading->scenario, reading->line, start, (size_t)(end - start));
}

static void read_period(const struct reading *reading) {
    size_t kernel = read_kernel(reading, reading->text, reading->equals);
    picoseconds *period = &reading->scenario->goals.periods[kernel];
    if (*period)
        usage_error(reading->line, "--period is given twice for %s",
                    reading->scenario->run->kernel_names[kernel]);
    *period = read_time(reading, false);
}

static struct goal read_latency(const struct reading *reading) {
    const struct run *run = reading->scenario->run;
    struct arena *arena = &reading->scenario->goals.arena;
    const char *text = reading->text, *end = reading->equals;
    const char *dots = end ? memmem(text, (size_t)(end - text), "..", 2) : NULL;
    size_t first = read_kernel(reading, text, dots ? dots : end);
    size_t last = dots ? read_kernel(reading, dots + 2, end) : first;
    struct chain *chain = ARENA_NEW(arena, struct chain);
    *chain = find_chain(arena, run, first, last);
    if (chain->link_count == 0)
        usage_error(reading->line, "--latency is '%s', but no launch of %s follows from one of %s",
                    text, run->kernel_names[last], run->kernel_names[first]);
    return (struct goal){chain, last, read_time(reading, false)};
}

static struct goal read_deadline(const struct reading *reading) {
    size_t kernel =
        reading->equals ? read_kernel(reading, reading->text, reading->equals) : WHOLE_RUN;
    return (struct goal){NULL, kernel, read_time(reading, true)};
}

static void read_all(struct scenario *scenario, const struct command_line *line) {
    struct goals *goals = &scenario->goals;
    struct arena *arena = &goals->arena;
    goals->periods = arena_array(arena, scenario->run->kernel_count, sizeof *goals->periods);
    goals->list = arena_array(arena, goals->text_count, sizeof *goals->list);
    goals->names = arena_array(arena, goals->text_count, sizeof *goals->names);
    for (size_t i = 0; i < goals->text_count; i++) {
        struct goal_text given = goals->texts[i];
        bool is_latency = given.option == GIVES_LATENCY;
        const char *option = given.option == GIVES_PERIOD ? "period"
                             : is_latency                 ? "latency"
                                                          : "deadline";
        struct reading reading = {scenario, line, option, given.text, strrchr(given.text, '=')};
        if (strchr(given.text, ',') && strchr(given.text, '=') != reading.equals)
            usage_error(line, "--%s is '%s', but takes no list: repeat the option", option,
                        given.text);
        if (given.option == GIVES_PERIOD) {
            read_period(&reading);
            continue;
        }
        goals->names[goals->count] = given.text;
        goals->list[goals->count++] = is_latency ? read_latency(&reading) : read_deadline(&reading);
    }
    if (!goals_have_option(goals, GIVES_PERIOD))
        return;
    struct releases *releases = ARENA_NEW(arena, struct releases);
    *releases = find_releases(arena, scenario->run, goals->periods);
    if (releases->span == TIME_NEVER)
        usage_error(line, "--period is so long that %s", replay_problem(REPLAY_TOO_LONG));
    goals->releases = releases;
}

void goals_read(struct scenario *scenario, const struct command_line *line) {
    jmp_buf escape;
    scenario->goals.arena.escape = &escape;
    if (setjmp(escape) == 0)
        read_all(scenario, line);
    else
        must_have(NULL);
    scenario->goals.arena.escape = NULL;
}

void goals_free(struct goals *goals) {
    free(goals->texts);
    arena_release(&goals->arena);
}

struct verdict judge_goal(const struct run *run, const struct replay_result *result,
                          const struct goal *goal) {
    struct verdict verdict = {.worst = worst_passage(run, result, goal)};
    picoseconds *times =
        must_have(calloc(goal->chain ? goal->chain->link_count : 1, sizeof *times));
    size_t count = 0;
    struct passage passage;
    if (!goal->chain)
        times[count++] = verdict.worst.end;
    for (size_t link = 0; goal->chain && next_passage(goal->chain, result, &link, &passage);)
        times[count++] = passage.end - passage.release;
    for (size_t i = 0; i < count; i++)
        verdict.misses += times[i] > goal->limit;
    verdict.figures = latencies_of(times, count);
    free(times);
    return verdict;
}
