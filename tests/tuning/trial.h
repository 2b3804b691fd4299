/* A kernel that is tuned on made-up times. Each piece of code that is chosen is really run. */
#ifndef MANYCL_TESTS_TUNING_TRIAL_H
#define MANYCL_TESTS_TUNING_TRIAL_H

#include "common/thread.h"
#include "compiler/jit/variant.h"
#include "tests/check.h"

#include <math.h>
#include <unistd.h>

enum { SKIPPED = 77, MOST_ITEMS = 4096, MARGIN = 64 };

/* Each work-item adds to its own element, so one that runs twice or outside the range shows. */
enum style { PLAIN, LOCAL_IDS, BARRIER, COLUMNS, STYLE_COUNT };
static const char source[] =
    "#define AT(d) (get_global_id(d) - get_global_offset(d))\n"
    "#define ROWS (AT(1) * get_global_size(0) + AT(0))\n"
    "#define ID (get_global_id(0) + 10000 * get_global_id(1) + 1)\n"
    "#define PLACE (get_local_id(1) * get_local_size(0) + get_local_id(0))\n"
    "kernel void plain(global int *a) { a[ROWS] += ID; }\n"
    "kernel void local_ids(global int *a) { a[ROWS] += ID + 1000000 * PLACE; }\n"
    "kernel void mirror(global int *a) {\n"
    "    local int tile[256];\n"
    "    int last = get_local_size(0) * get_local_size(1) - 1, id = ID;\n"
    "    tile[last - PLACE] = PLACE;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    a[ROWS] += id + 1000000 * (last - tile[PLACE]);\n"
    "}\n"
    "kernel void columns(global int *a) { a[AT(0) * get_global_size(1) + AT(1)] += ID; }\n";

struct range {
    uint64_t global_size[2], local_size[2], offset[2];
};

struct trial {
    enum style style;
    struct program *program;
    struct kernel_launch launch;
    struct launch_plan plan;
    uint64_t widths_run; /* bit n is for n packs */
};

/* Nothing is left in the process of earlier trials, so only the disk cache can tell of them. */
static inline struct trial begin_trial(const struct jit_options *options, enum style style,
                                       struct range range) {
    if (!options->target || !options->target->has_generator)
        exit(SKIPPED);
    struct build_request build = {source, sizeof source - 1, .device_version = 120,
                                  .pointer_size = sizeof(void *)};
    struct trial trial = {
        style, program_build(&build).program,
        .launch = {.dimensions = range.global_size[1] > 1 ? 2 : 1,
                   {range.offset[0], range.offset[1]},
                   {range.global_size[0], range.global_size[1], 1},
                   {range.local_size[0], range.local_size[1], range.local_size[0] > 0}}};
    CHECK(trial.program != NULL);
    struct launch_request request = {trial.program, style, options, .pe_count = 1,
                                     .largest_group = 256};
    CHECK_EQUAL(launch_prepare(&request, &trial.launch, &trial.plan), JOB_DONE);
    return trial;
}

static inline void end_trial(struct trial *trial) {
    program_release(trial->program);
    program_forget_builds();
}

static inline const struct candidate *running(const struct trial *trial) {
    return trial->plan.variant->running;
}

static inline void check_results(const struct trial *trial, int *values) {
    const uint64_t *size = trial->launch.global_size, *local = trial->launch.local_size,
                   *offset = trial->launch.global_offset;
    for (uint64_t i = 0; i < size[0] * size[1]; i++) {
        uint64_t x = i % size[0], y = i / size[0];
        uint64_t place = y % local[1] * local[0] + x % local[0];
        bool has_place = trial->style == LOCAL_IDS || trial->style == BARRIER;
        CHECK_EQUAL(values[trial->style == COLUMNS ? x * size[1] + y : i],
                    offset[0] + x + 10000 * (offset[1] + y) + 1 + 1000000 * place * has_place);
    }
    for (uint64_t i = size[0] * size[1]; i < MOST_ITEMS + MARGIN; i++)
        CHECK_EQUAL(values[i], 0);
}

/* In the shortest ranges of work-groups that the plan allows. */
static inline void run_and_check(struct trial *trial) {
    static _Alignas(
        KERNEL_MEMORY_ALIGNMENT) char local[256 * sizeof(int) + 2 * KERNEL_LOCAL_MARGIN];
    int values[MOST_ITEMS + MARGIN] = {0};
    const struct kernel_code *code = variant_code(trial->plan.variant);
    struct kernel_launch launch = trial->launch;
    launch.arguments = &(int *){values};
    struct pe_context pe = {
        .local_memory = local + KERNEL_LOCAL_MARGIN,
        .scratch = aligned_alloc(KERNEL_MEMORY_ALIGNMENT,
                                 round_up(code->scratch_size + 1, KERNEL_MEMORY_ALIGNMENT))};
    uint64_t groups = launch.group_count[0] * launch.group_count[1];
    for (uint64_t first = 0; first < groups; first += trial->plan.group_granule)
        code->entry(&launch, &pe, first, smaller_of(first + trial->plan.group_granule, groups));
    free(pe.scratch);
    check_results(trial, values);
    trial->widths_run |= 1U << running(trial)->geometry.lanes / 8;
}

/* Code is slower the further it is from `best_lanes`. Gives the lanes that tuning ends at. */
static inline unsigned tune(struct trial *trial, unsigned best_lanes, double optimised_pace) {
    struct kernel_variant *variant = trial->plan.variant;
    for (const struct candidate *last = NULL;;) {
        const struct candidate *now = running(trial);
        CHECK(now != NULL);
        if (now != last)
            run_and_check(trial);
        last = now;
        if (variant->stage == SETTLED)
            return now->geometry.lanes;
        double pace = (1 + fabs(log2((double)now->geometry.lanes / best_lanes))) *
                      (now->dialect == DIALECT_CC ? optimised_pace : 1);
        variant_account(variant, variant_code(variant), 1000, (uint64_t)(pace * MILLISECOND));
        if (variant->optimising == ASKED)
            usleep(1000);
    }
}

#endif
