/* The periods, latencies and deadlines of a command line, and how a replay did against them. */
#ifndef MANYCL_TOOLS_ANALYSIS_GOALS_H
#define MANYCL_TOOLS_ANALYSIS_GOALS_H

#include "model/planner/planner.h"
#include "tools/command.h"

enum goal_option { GIVES_PERIOD = 'P', GIVES_LATENCY = 'L', GIVES_DEADLINE = 'D' };

struct goal_text {
    enum goal_option option;
    const char *text;
};

struct goals {
    size_t text_count;
    struct goal_text *texts;

    /* Once the recording is open. */
    struct arena arena;
    picoseconds *periods;            /* for each kernel name, or 0 */
    const struct releases *releases; /* NULL if there are no periods */
    size_t count;
    struct goal *list;
    const char **names; /* of those, as they were given */
};

struct scenario;

void goals_take_option(struct goals *goals, enum goal_option option, const char *text);
bool goals_have_option(const struct goals *goals, enum goal_option option);

/* Any mistake is a usage error. */
void goals_read(struct scenario *scenario, const struct command_line *line);
void goals_free(struct goals *goals);

struct verdict {
    struct latencies figures; /* of a deadline: one, which is its end */
    uint64_t misses;
    struct passage worst;
};

struct verdict judge_goal(const struct run *run, const struct replay_result *result,
                          const struct goal *goal);

#endif
