/* Replays a scenario for people to read, and judges it against its goals. */
#include "tools/analysis/report.h"

#include <stdlib.h>

/* The model cannot go on where the live device would refuse. */
static void explain_refusal(const struct report *report, enum replay_status status) {
    const struct run *run = report->scenario.run;
    if (status != REPLAY_LAUNCH_REFUSED)
        must_replay(&report->scenario, status);
    complain("%s: the holds leave %s too few PEs to run, so the device would refuse its launch",
             report->scenario.path,
             run->kernel_names[run->commands[report->result.refused].launch.kernel]);
    exit(EXIT_FAILURE);
}

void report_play(struct report *report) {
    const struct scenario *scenario = &report->scenario;
    const struct goals *goals = &scenario->goals;
    report_forget_play(report);
    report->options.wants_usage = true;
    report->options.releases = goals->releases;
    report->replay = must_have(replay_create(scenario->run, scenario->profiles));
    enum replay_status status = replay_play(report->replay, &report->options, &report->result);
    if (status != REPLAY_DONE)
        explain_refusal(report, status);
    if (!summary_make(&report->summary, scenario->run, scenario->profiles, &report->result))
        must_replay(scenario, REPLAY_OUT_OF_MEMORY);
    report->verdicts = must_have(calloc(goals->count + 1, sizeof *report->verdicts));
    for (size_t i = 0; i < goals->count; i++)
        report->verdicts[i] = judge_goal(scenario->run, &report->result, &goals->list[i]);
}

void report_forget_play(struct report *report) {
    summary_free(&report->summary);
    replay_destroy(report->replay);
    free(report->verdicts);
    report->replay = NULL;
    report->verdicts = NULL;
}

bool report_has_miss(const struct report *report) {
    for (size_t i = 0; i < report->scenario.goals.count; i++)
        if (report->verdicts[i].misses > 0)
            return true;
    return false;
}

char *format_holds(const struct run *run, const struct hold *holds, size_t count) {
    char *list = format_text("%s", "");
    for (const struct hold *hold = holds; hold < holds + count; hold++) {
        char *longer = format_text("%s%s%s=%u", list, *list ? "," : "",
                                   run->kernel_names[hold->kernel], hold->count);
        free(list);
        list = longer;
    }
    return list;
}

/* Why a goal is missed */

/* Where a passage's time went. */
struct breakdown {
    picoseconds *running; /* by kernel name */
    picoseconds transfers, waiting, earlier_periods;
};

static size_t latest_dependency(const struct run_command *command,
                                const struct command_timing *timings) {
    size_t latest = NO_COMMAND;
    for (size_t i = 0; i < command->dependency_count; i++)
        if (latest == NO_COMMAND || timings[command->dependencies[i]].end > timings[latest].end)
            latest = command->dependencies[i];
    return latest;
}

static void break_down(const struct report *report, struct passage passage,
                       struct breakdown *parts) {
    const struct replay_result *result = &report->result;
    for (size_t index = passage.last; index != NO_COMMAND;) {
        const struct run_command *command = &report->scenario.run->commands[index];
        const struct command_timing *timing = &result->timings[index];
        if (timing->end <= passage.release)
            return;
        if (command->kind == RUN_LAUNCH && release_of(result, index) < passage.release) {
            parts->earlier_periods = timing->end - passage.release;
            return;
        }
        picoseconds start = larger_of(timing->start, passage.release);
        *(command->kind == RUN_LAUNCH ? &parts->running[command->launch.kernel]
                                      : &parts->transfers) += timing->end - start;
        parts->waiting += excess_of(start, larger_of(timing->ready, passage.release));
        index = latest_dependency(command, result->timings);
    }
}

static char *explain_passage(const struct report *report, struct passage passage) {
    const struct run *run = report->scenario.run;
    struct breakdown parts = {.running =
                                  must_have(calloc(run->kernel_count + 1, sizeof(picoseconds)))};
    break_down(report, passage, &parts);
    size_t longest = 0;
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++)
        longest = parts.running[kernel] > parts.running[longest] ? kernel : longest;
    picoseconds running = parts.running[longest];
    free(parts.running);
    picoseconds most = larger_of(larger_of(running, parts.transfers),
                                 larger_of(parts.waiting, parts.earlier_periods));
    const char *cause = most == parts.earlier_periods ? "behind work that was released earlier"
                        : most == parts.waiting       ? "waiting for PEs or a DMA channel"
                        : most == parts.transfers     ? "in transfers"
                                                      : NULL;
    if (cause)
        return format_text("%s is spent %s", describe_duration(most).text, cause);
    return format_text("%s is spent running %s, which is bound by %s", describe_duration(most).text,
                       run->kernel_names[longest],
                       bound_words[main_bound(&report->summary.kernels[longest].usage)]);
}

/* A backlog only passes on the lateness of the first passage that missed. */
static struct passage telling_passage(const struct report *report, size_t index) {
    const struct goal *goal = &report->scenario.goals.list[index];
    struct passage passage;
    for (size_t link = 0;
         goal->chain && next_passage(goal->chain, &report->result, &link, &passage);)
        if (passage.end - passage.release > goal->limit)
            return passage;
    return report->verdicts[index].worst;
}

char *explain_miss(const struct report *report, size_t index) {
    const struct goals *goals = &report->scenario.goals;
    struct passage passage = telling_passage(report, index);
    char *cause = explain_passage(report, passage);
    char *text = format_text("--%s %s is missed: %s takes %s, of which %s",
                             goals->list[index].chain ? "latency" : "deadline", goals->names[index],
                             goals->list[index].chain ? "the first that misses" : "it",
                             describe_duration(passage.end - passage.release).text, cause);
    free(cause);
    return text;
}
