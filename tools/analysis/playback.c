/* Replays a scenario for people to read, and judges it against its goals. */
#include "tools/analysis/report.h"

#include <stdlib.h>

static void refuse_holds(const struct report *report) {
    const struct scenario *scenario = &report->scenario;
    uint64_t pe_count = MAX_PES;
    for (unsigned device = 0; device < scenario->run->device_count; device++)
        pe_count = smaller_of(pe_count, profile_pe_count(&scenario->profiles[device]));
    char *holds = format_holds(scenario->run, report->options.holds, report->options.hold_count);
    complain("--hold %s would leave no PE for other kernels: at most %u of %u can be held", holds,
             (unsigned)pe_count - 1, (unsigned)pe_count);
    free(holds);
    exit(EXIT_USAGE);
}

/* The model cannot go on where the live device would refuse. */
static void explain_refusal(const struct report *report, enum replay_status status) {
    const struct run *run = report->scenario.run;
    if (status == REPLAY_HOLDS_REFUSED)
        refuse_holds(report);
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
    picoseconds *running;                            /* by kernel name */
    picoseconds transfers, waiting, earlier_periods; /* the second is for PEs */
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
        picoseconds wait = excess_of(start, larger_of(timing->ready, passage.release));
        picoseconds for_pes =
            timing->reason == WAITED_FOR_PES ? excess_of(wait, timing->copy_time) : 0;
        parts->waiting += for_pes;
        parts->transfers += wait - for_pes;
        index = latest_dependency(command, result->timings);
    }
}

static bool has_pe_for_each_group(const struct report *report, size_t kernel) {
    const struct run *run = report->scenario.run;
    for (size_t i = 0; i < run->command_count; i++)
        if (run->commands[i].kind == RUN_LAUNCH && run->commands[i].launch.kernel == kernel &&
            report->result.timings[i].most_pes < launch_group_count(&run->commands[i].launch))
            return false;
    return true;
}

/* Idle PEs would outweigh all else on a large array, and hide what the busy ones do. */
static char *explain_running(const struct report *report, size_t kernel, picoseconds time) {
    struct usage usage = report->summary.kernels[kernel].usage;
    usage.time_by_bound[BOUND_WORK_GROUPS] = 0;
    return format_text(
        "%s is spent running %s, which is bound by %s%s", describe_duration(time).text,
        report->scenario.run->kernel_names[kernel], bound_words[main_bound(&usage)],
        has_pe_for_each_group(report, kernel) ? " and already has a PE for each work-group" : "");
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
                        : most == parts.waiting       ? "waiting for PEs"
                        : most == parts.transfers     ? "in transfers"
                                                      : NULL;
    if (cause)
        return format_text("%s is spent %s", describe_duration(most).text, cause);
    return explain_running(report, longest, most);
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

char *explain_miss(const struct report *report, size_t goal) {
    const struct goals *goals = &report->scenario.goals;
    struct passage passage = telling_passage(report, goal);
    char *cause = explain_passage(report, passage);
    char *text = format_text("--%s %s is missed: %s takes %s, of which %s",
                             goals->list[goal].chain ? "latency" : "deadline", goals->names[goal],
                             goals->list[goal].chain ? "the first that misses" : "it",
                             describe_duration(passage.end - passage.release).text, cause);
    free(cause);
    return text;
}
