/* Finds a variant's fastest code while it runs. The first tier tries twice the width, or else half,
 * for as long as that wins its race. Then the system compiler's code races the winner.
 *
 * Each is compiled only once the kernel has run for longer than that should take. At worst that
 * doubles its cost, and it usually repays it many times. Earlier runs of the program count too. */
#include "common/log.h"
#include "common/thread.h"
#include "compiler/jit/variant.h"

enum {
    /* What the system compiler takes: measured with GCC 12, and only a rough guide. */
    OPTIMISER_BASE_COST = 60 * MILLISECOND,
    OPTIMISER_COST_PER_NODE = 60 * MICROSECOND,
    /* Another width holds up its launch, and may lose. It waits for this many compiling times. */
    TRIAL_DELAY = 6,
    LEAST_SAVED_TIME = 8 * MILLISECOND,
};

static void run(struct kernel_variant *variant, const struct candidate *candidate) {
    atomic_store_explicit(&variant->running, candidate, memory_order_release);
}

static void save(struct kernel_variant *variant) {
    variant->saved_spent = variant->experience.spent;
    save_experience(variant);
}

static enum stage stage_after_widths(const struct kernel_variant *variant) {
    bool may_optimise = variant->prepared->options->tier == TIER_AUTO &&
                        variant->experience.optimiser != HOLDER_STAYS;
    return may_optimise ? WARMING : SETTLED;
}

static enum job_status add_candidate(struct kernel_variant *variant, struct geometry geometry,
                                     enum side side, char problem[PROBLEM_SIZE]) {
    struct candidate *candidate = &variant->first_tier[variant->first_tier_count++];
    *candidate = (struct candidate){.geometry = geometry, DIALECT_TCC};
    uint64_t start = time_now();
    enum job_status status = compile_first_tier(variant, candidate, problem);
    variant->next_trial = variant->experience.spent + TRIAL_DELAY * (time_now() - start);
    variant->sides[side] = status == JOB_DONE ? candidate : NULL;
    return status;
}

/* Gives the geometry to start from. */
static struct geometry recall_experience(struct kernel_variant *variant) {
    struct geometry geometry = variant->mapping.geometries[DIALECT_TCC];
    variant->experience = load_experience(variant);
    variant->saved_spent = variant->experience.spent;
    bool is_known = geometry_at_width(variant->prepared, &variant->mapping,
                                      variant->experience.width, &geometry);
    if (is_known)
        variant->optimised.geometry = geometry;
    variant->stage = variant->mapping.widest && !is_known ? WIDENING : stage_after_widths(variant);
    return geometry;
}

enum job_status start_variant(struct kernel_variant *variant, char problem[PROBLEM_SIZE]) {
    enum tier_setting tier = variant->prepared->options->tier;
    struct geometry geometry = variant->mapping.geometries[DIALECT_TCC];
    variant->optimised =
        (struct candidate){.geometry = variant->mapping.geometries[DIALECT_CC], DIALECT_CC};
    variant->stage = SETTLED;
    if (variant->prepared->options->target->toolchain) {
        run(variant, &variant->optimised);
        return compile_now(variant, problem);
    }
    bool is_optimised;
    if (tier == TIER_CC || (tier == TIER_AUTO && variant->prepared->ir->signature->is_debugged)) {
        is_optimised = compile_optimised(variant);
    } else {
        geometry = recall_experience(variant);
        is_optimised = variant->stage == WARMING && load_optimised(variant);
    }
    /* The run that asked for that code may have ended before it could be raced. */
    if (is_optimised && variant->stage == WARMING && variant->mapping.widest &&
        variant->experience.optimiser == UNDECIDED) {
        variant->stage = OPTIMISING;
        variant->optimising = COMPILED;
    } else if (is_optimised) {
        variant->stage = SETTLED;
        run(variant, &variant->optimised);
        return JOB_DONE;
    }
    enum job_status status = add_candidate(variant, geometry, HOLDER, problem);
    run(variant, variant->sides[HOLDER]);
    return status;
}

static void end_direction(struct kernel_variant *variant) {
    /* If the width has doubled, then half of it has lost already. */
    if (variant->stage == WIDENING && variant->sides[HOLDER] == variant->first_tier) {
        variant->stage = NARROWING;
        return;
    }
    variant->optimised.geometry = variant->sides[HOLDER]->geometry;
    variant->experience.width = variant->optimised.geometry.lanes;
    variant->stage = stage_after_widths(variant);
    save(variant);
}

static void try_next_width(struct kernel_variant *variant) {
    struct geometry geometry = variant->sides[HOLDER]->geometry;
    if (variant->first_tier_count == WIDTH_COUNT ||
        !step_width(variant->prepared, &variant->mapping, variant->stage == WIDENING, &geometry) ||
        add_candidate(variant, geometry, CHALLENGER, NULL) != JOB_DONE)
        end_direction(variant);
}

static void end_race(struct kernel_variant *variant, bool has_challenger_won) {
    const struct candidate *challenger = variant->sides[CHALLENGER];
    log_explain("kernel %s is %s at width %u, compiled by %s",
                variant->prepared->ir->signature->name, has_challenger_won ? "faster" : "no faster",
                challenger->geometry.width,
                compiler_name(variant->prepared->options->target, challenger->dialect));
    variant->sides[HOLDER] = variant->sides[has_challenger_won];
    variant->sides[CHALLENGER] = NULL;
    variant->race = (struct race){0};
    if (variant->stage == OPTIMISING) {
        variant->stage = SETTLED;
        variant->experience.optimiser = has_challenger_won ? CHALLENGER_WINS : HOLDER_STAYS;
        save(variant);
    } else if (!has_challenger_won) {
        end_direction(variant);
    }
}

static void follow_race(struct kernel_variant *variant, const struct kernel_code *code,
                        struct leg work) {
    if (code != &variant->sides[variant->race.running]->machine_code.code)
        return;
    enum verdict verdict = race_record(&variant->race, work);
    if (verdict != UNDECIDED)
        end_race(variant, verdict == CHALLENGER_WINS);
    run(variant, variant->sides[variant->race.running]);
}

static void await_optimiser(struct kernel_variant *variant) {
    if (variant->optimising == NOT_ASKED)
        optimise_in_background(variant, variant->experience.spent);
    else if (variant->optimising == COMPILED)
        variant->sides[CHALLENGER] = &variant->optimised;
    else if (variant->optimising == FAILED)
        variant->stage = SETTLED;
}

static void advance(struct kernel_variant *variant) {
    uint64_t spent = variant->experience.spent;
    if (variant->stage < WARMING && spent >= variant->next_trial)
        try_next_width(variant);
    if (variant->stage == WARMING &&
        spent >=
            OPTIMISER_BASE_COST + OPTIMISER_COST_PER_NODE * variant->prepared->summary.node_count)
        variant->stage = OPTIMISING;
    if (variant->stage == OPTIMISING)
        await_optimiser(variant);
    /* Nothing of ours runs when the host exits, so this is saved each time it has grown by half. */
    if (spent >= LEAST_SAVED_TIME && variant->stage <= WARMING &&
        2 * spent >= 3 * variant->saved_spent)
        save(variant);
}

const struct kernel_code *variant_code(const struct kernel_variant *variant) {
    return &atomic_load_explicit(&variant->running, memory_order_acquire)->machine_code.code;
}

bool variant_account(struct kernel_variant *variant, const struct kernel_code *code, uint64_t items,
                     uint64_t nanoseconds) {
    if (atomic_load_explicit(&variant->stage, memory_order_relaxed) == SETTLED ||
        atomic_flag_test_and_set(&variant->is_being_tuned))
        return false;
    unsigned count = variant->first_tier_count;
    variant->experience.spent += nanoseconds;
    uint64_t saved = variant->saved_spent;
    if (variant->sides[CHALLENGER])
        follow_race(variant, code, (struct leg){nanoseconds, items});
    else
        advance(variant);
    bool took_time = count != variant->first_tier_count || saved != variant->saved_spent;
    atomic_flag_clear(&variant->is_being_tuned);
    return took_time;
}
