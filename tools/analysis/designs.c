/* plan --vary: a plan for each combination of settings, and those that no other beats. */
#include "tools/analysis/planning.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DESIGNS = 4096 };

void add_variation(struct planning *planning, const struct command_line *line, const char *text) {
    struct variation variation = {.key = format_text("%s", text)};
    char *rest = strchr(variation.key, '=');
    if (!rest || rest == variation.key)
        usage_error(line,
                    "--vary is '%s', but accepts a setting and its values, such as "
                    "pe.clock=300MHz,600MHz",
                    text);
    *rest++ = '\0';
    for (size_t i = 0; i < planning->variation_count; i++)
        if (is_same_word(planning->variations[i].key, variation.key))
            usage_error(line, "--vary is given twice for %s", variation.key);
    variation.values = must_have(calloc(strlen(rest) + 1, sizeof *variation.values));
    while (rest)
        variation.values[variation.value_count++].text = strsep(&rest, ",");
    planning->variations = must_have(
        reallocarray(planning->variations, planning->variation_count + 1, sizeof variation));
    planning->variations[planning->variation_count++] = variation;
}

const struct varied_value *design_value(const struct planning *planning,
                                        const struct design *design, size_t variation) {
    size_t number = design->number;
    for (size_t later = variation + 1; later < planning->variation_count; later++)
        number /= planning->variations[later].value_count;
    const struct variation *wanted = &planning->variations[variation];
    return &wanted->values[number % wanted->value_count];
}

char *describe_design(const struct planning *planning, const struct design *design) {
    char *text = format_text("%s", "");
    for (size_t i = 0; i < planning->variation_count; i++) {
        char *longer = format_text("%s%s%s=%s", text, i ? " " : "", planning->variations[i].key,
                                   design_value(planning, design, i)->text);
        free(text);
        text = longer;
    }
    return text;
}

/* Every value is read before any search starts. Returns the count of designs. */
static size_t read_values(struct planning *planning, const struct command_line *line) {
    const struct scenario *scenario = &planning->report.scenario;
    size_t count = 1;
    for (size_t i = 0; i < planning->variation_count; i++) {
        const struct variation *variation = &planning->variations[i];
        for (size_t step = 0; step < variation->value_count * scenario->run->device_count; step++) {
            struct varied_value *value = &variation->values[step % variation->value_count];
            const struct profile *given = &scenario->profiles[step / variation->value_count];
            struct profile profile = *given;
            struct profile_error error;
            if (!profile_change(&profile, variation->key, value->text, &value->value, &error))
                usage_error(line, "--vary %s", error.message);
            if (scenario->goals.count > 0 && profile.class_count == 1 &&
                profile_pe_count(&profile) != profile_pe_count(given))
                usage_error(line,
                            "--vary %s does nothing with --latency or --deadline, as the plan "
                            "finds the number of PEs. --pes gives the most",
                            variation->key);
        }
        count *= variation->value_count;
        if (count > MOST_DESIGNS)
            usage_error(line, "--vary makes more than %d designs", MOST_DESIGNS);
    }
    return count;
}

static void adopt_design(struct planning *planning, const struct command_line *line,
                         const struct profile *given, const struct design *design) {
    struct scenario *scenario = &planning->report.scenario;
    for (unsigned device = 0; device < scenario->run->device_count; device++) {
        scenario->profiles[device] = given[device];
        struct profile_error error;
        for (size_t i = 0; i < planning->variation_count; i++)
            if (!profile_change(&scenario->profiles[device], planning->variations[i].key,
                                design_value(planning, design, i)->text, &(struct profile_value){0},
                                &error))
                usage_error(line, "--vary %s", error.message);
    }
}

/* A slower or hungrier part is the cheaper one to build. Otherwise less is cheaper. */
static double price_of(struct profile_value value) {
    bool is_a_cost = value.quantity == QUANTITY_TIME || value.quantity == QUANTITY_CYCLES ||
                     value.quantity == QUANTITY_PERCENT || value.quantity == QUANTITY_ENERGY ||
                     value.quantity == QUANTITY_POWER;
    return is_a_cost ? -(double)value.amount : (double)value.amount;
}

enum { COUNT_PES, COUNT_WATTS, COUNT_TIME, FIRST_VARIED_COUNT };

/* To the four digits that are printed, so that no design is listed for a gain that cannot be seen.
 */
static double rounded_watts(const struct design *design) {
    char text[32];
    snprintf(text, sizeof text, "%.4g", design->mean_watts);
    return strtod(text, NULL);
}

/* Less is better. Time counts only if no goal says what is enough. */
static double count_of(const struct planning *planning, const struct design *design, size_t count) {
    switch (count) {
    case COUNT_PES: return design->plan.pe_count;
    case COUNT_WATTS: return rounded_watts(design);
    case COUNT_TIME: return planning->report.scenario.goals.count ? 0 : (double)design->makespan;
    default: return price_of(design_value(planning, design, count - FIRST_VARIED_COUNT)->value);
    }
}

/* Of two that are equal, the earlier wins. */
static bool beats(const struct planning *planning, const struct design *a, const struct design *b) {
    bool is_better = a < b;
    for (size_t count = 0; count < FIRST_VARIED_COUNT + planning->variation_count; count++) {
        double difference = count_of(planning, a, count) - count_of(planning, b, count);
        if (difference > 0)
            return false;
        is_better |= difference < 0;
    }
    return is_better && !a->why_not;
}

static int best_first(const void *left, const void *right) {
    const struct design *a = left, *b = right;
    const double keys[][2] = {{a->why_not != NULL, b->why_not != NULL},
                              {a->is_beaten, b->is_beaten},
                              {a->plan.pe_count, b->plan.pe_count},
                              {a->mean_watts, b->mean_watts},
                              {(double)a->number, (double)b->number}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

void compare_designs(struct planning *planning, const struct command_line *line) {
    static struct profile given[MAX_DEVICES];
    memcpy(given, planning->report.scenario.profiles, sizeof given);
    size_t count = planning->design_count = read_values(planning, line);
    struct design *designs = planning->designs = must_have(calloc(count, sizeof *designs));
    for (size_t i = 0; i < count; i++) {
        designs[i].number = i;
        adopt_design(planning, line, given, &designs[i]);
        find_plan(planning, &designs[i]);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count && !designs[i].why_not; j++)
            designs[i].is_beaten |= beats(planning, &designs[j], &designs[i]);
    qsort(designs, count, sizeof *designs, best_first);
    adopt_design(planning, line, given, designs);
    play_plan(planning, &designs->plan);
}

void free_designs(struct planning *planning) {
    for (struct design *design = planning->designs;
         design < planning->designs + planning->design_count; design++) {
        free(design->plan.reservations);
        free(design->plan.holds);
        free(design->reserve);
        free(design->hold);
        free(design->why_not);
    }
    for (size_t i = 0; i < planning->variation_count; i++) {
        free(planning->variations[i].key);
        free(planning->variations[i].values);
    }
    free(planning->variations);
    free(planning->designs);
}
