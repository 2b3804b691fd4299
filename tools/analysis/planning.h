/* What the parts of `manycl plan` share: plan.c finds one plan, designs.c tries settings of the
 * profile, and plan_print.c prints the result. */
#ifndef MANYCL_TOOLS_ANALYSIS_PLANNING_H
#define MANYCL_TOOLS_ANALYSIS_PLANNING_H

#include "tools/analysis/report.h"

/* A setting from --vary, with its values. */
struct variation {
    char *key;
    size_t value_count;
    struct varied_value {
        const char *text;
        struct profile_value value;
    } * values;
};

/* One combination of the values, with its best plan. */
struct design {
    size_t number; /* whose digits pick the values: see design_value */
    struct plan plan;
    char *reserve, *hold; /* as MANYCL_RESERVE and MANYCL_HOLD take them */
    picoseconds makespan;
    double joules, mean_watts, peak_watts;
    char *why_not;  /* NULL if it meets everything */
    bool is_beaten; /* by another that does, on all counts */
};

struct planning {
    struct report report; /* of the plan that was last played */
    unsigned most_pes;    /* with goals */
    const char *page;     /* the path from --html, or NULL */
    double power_budget;  /* watts, or 0 */
    size_t variation_count, design_count;
    struct variation *variations;
    struct design *designs;         /* once they are compared, the best first */
    const struct design *searching; /* for the line of progress */
    uint64_t last_progress;
};

/* plan.c. For the scenario's profiles as they are now, which they resize to the plan's. */
void find_plan(struct planning *planning, struct design *design);
void play_plan(struct planning *planning, const struct plan *plan);

/* designs.c */
void add_variation(struct planning *planning, const struct command_line *line, const char *text);
/* Plans every design, or with no --vary the only one, and leaves the best one played. */
void compare_designs(struct planning *planning, const struct command_line *line);
void free_designs(struct planning *planning);
const struct varied_value *design_value(const struct planning *planning,
                                        const struct design *design, size_t variation);
/* Such as "pe.clock=300MHz local_memory=8KB", for the caller to free. */
char *describe_design(const struct planning *planning, const struct design *design);

static inline bool is_listed(const struct design *design) {
    return !design->why_not && !design->is_beaten;
}

/* plan_print.c */
void print_plan(const struct planning *planning);

/* page/. It needs the replay's spans, and complains if it fails. */
bool write_plan_as_html(const struct planning *planning, const char *path);

#endif
