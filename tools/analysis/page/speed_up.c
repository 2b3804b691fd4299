/* The chart of speed-up against the number of PEs. Each point is a replay of its own. */
#include "tools/analysis/page/page.h"

#include <math.h>
#include <stdlib.h>

enum {
    PLOT_HEIGHT = 260,
    MOST_POINTS = 14, /* the powers of two up to MAX_PES, and the report's own size */
    GROWTH_SHOWN = 4,
    FEWEST_PES_SHOWN = 64,
};

enum curve { CURVE_CHOSEN, CURVE_ELASTIC, CURVE_COUNT };

static const struct {
    const char *class, *label;
} curves[CURVE_COUNT] = {
    [CURVE_CHOSEN] = {"chosen", "with this report's policy, reservations and holds"},
    [CURVE_ELASTIC] = {"elastic", "side by side, with no reservations"},
};

struct point {
    unsigned pe_count; /* of all devices */
    bool is_reported;
    picoseconds makespans[CURVE_COUNT]; /* TIME_NEVER where the holds leave too few PEs */
};

struct chart {
    const struct report *report;
    FILE *file;
    struct point points[MOST_POINTS];
    size_t point_count, curve_count;
    double lowest, highest; /* binary logarithms of speed-ups */
};

/* Measuring */

static bool is_elastic_already(const struct report *report) {
    const struct run *run = report->scenario.run;
    const unsigned *reservations = report->options.reservations;
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = &run->commands[i].launch;
        if (run->commands[i].kind == RUN_LAUNCH &&
            (reservations ? reservations[launch->kernel] : launch->reserved_count) > 0)
            return false;
    }
    return report->options.policy == SCHEDULE_RESERVE && report->options.hold_count == 0;
}

/* The first device gets `pe_count` PEs, and the others keep their proportions to it. */
static void add_point(struct chart *chart, unsigned pe_count,
                      const struct replay_options options[CURVE_COUNT]) {
    const struct scenario *scenario = &chart->report->scenario;
    unsigned reported = profile_pe_count(&scenario->profiles[0]);
    struct point *point = &chart->points[chart->point_count++];
    point->is_reported = pe_count == reported;
    struct profile profiles[MAX_DEVICES];
    for (unsigned device = 0; device < scenario->run->device_count; device++) {
        profiles[device] = scenario->profiles[device];
        unsigned count = profile_pe_count(&profiles[device]) * pe_count / reported;
        profile_resize(&profiles[device], (unsigned)smaller_of(larger_of(count, 1), MAX_PES));
        point->pe_count += profile_pe_count(&profiles[device]);
    }
    struct replay *replay = must_have(replay_create(scenario->run, profiles));
    for (size_t curve = 0; curve < chart->curve_count; curve++) {
        struct replay_result result;
        enum replay_status status = replay_play(replay, &options[curve], &result);
        if (status == REPLAY_OUT_OF_MEMORY)
            must_have(NULL);
        point->makespans[curve] =
            status == REPLAY_DONE ? larger_of(result.makespan, 1) : TIME_NEVER;
    }
    replay_destroy(replay);
}

static void add_points(struct chart *chart) {
    const struct report *report = chart->report;
    unsigned *none = must_have(calloc(report->scenario.run->kernel_count + 1, sizeof *none));
    const struct replay_options options[CURVE_COUNT] = {
        [CURVE_CHOSEN] = {.policy = report->options.policy,
                          .reservations = report->options.reservations,
                          .holds = report->options.holds,
                          .hold_count = report->options.hold_count},
        [CURVE_ELASTIC] = {.policy = SCHEDULE_RESERVE, .reservations = none},
    };
    unsigned reported = profile_pe_count(&report->scenario.profiles[0]);
    uint64_t most = smaller_of(larger_of(GROWTH_SHOWN * reported, FEWEST_PES_SHOWN), MAX_PES);
    for (unsigned count = 1; count <= most; count *= 2) {
        if (count / 2 < reported && reported < count)
            add_point(chart, reported, options);
        add_point(chart, count, options);
    }
    free(none);
}

/* Drawing */

static double speed_up(const struct chart *chart, const struct point *point, enum curve curve) {
    const picoseconds *first = chart->points[0].makespans;
    return (double)
               first[first[CURVE_CHOSEN] == TIME_NEVER ? chart->curve_count - 1 : CURVE_CHOSEN] /
           (double)point->makespans[curve];
}

static double growth(const struct chart *chart, const struct point *point) {
    return log2((double)point->pe_count / chart->points[0].pe_count);
}

static double x_of(const struct chart *chart, double doublings) {
    return doublings / growth(chart, &chart->points[chart->point_count - 1]) * PLOT_WIDTH;
}

static double y_of(const struct chart *chart, double doublings) {
    return (chart->highest - doublings) / (chart->highest - chart->lowest) * PLOT_HEIGHT;
}

static void draw_axes(struct chart *chart) {
    chart->highest = 1;
    for (const struct point *point = chart->points; point < chart->points + chart->point_count;
         point++) {
        for (size_t curve = 0; curve < chart->curve_count; curve++) {
            if (point->makespans[curve] == TIME_NEVER)
                continue;
            double doublings = log2(speed_up(chart, point, curve));
            chart->lowest = fmin(chart->lowest, round(doublings));
            chart->highest = fmax(chart->highest, ceil(doublings + 0.1));
        }
    }
    open_chart(chart->file, PLOT_HEIGHT, "PEs", "modelled speed-up");
    struct phrase label;
    for (int doublings = (int)chart->lowest; doublings <= chart->highest; doublings++) {
        snprintf(label.text, sizeof label.text, "%g", exp2(doublings));
        draw_y_tick(chart->file, y_of(chart, doublings), label.text);
    }
    for (const struct point *point = chart->points; point < chart->points + chart->point_count;
         point++) {
        snprintf(label.text, sizeof label.text, "%u", point->pe_count);
        if (!point->is_reported ||
            is_power_of_two(profile_pe_count(&chart->report->scenario.profiles[0])))
            draw_x_tick(chart->file, x_of(chart, growth(chart, point)), PLOT_HEIGHT, label.text);
    }
    double reach = fmin(chart->highest, growth(chart, &chart->points[chart->point_count - 1]));
    fprintf(chart->file, "<polyline class='ideal' points='0,%.1f %.1f,%.1f'/>\n", y_of(chart, 0),
            x_of(chart, reach), y_of(chart, reach));
}

static void draw_curve(const struct chart *chart, enum curve curve) {
    double x[MOST_POINTS], y[MOST_POINTS];
    fprintf(chart->file, "<g class='%s'><polyline points='", curves[curve].class);
    for (size_t i = 0; i < chart->point_count; i++) {
        x[i] = x_of(chart, growth(chart, &chart->points[i]));
        y[i] = y_of(chart, log2(speed_up(chart, &chart->points[i], curve)));
        if (chart->points[i].makespans[curve] != TIME_NEVER)
            fprintf(chart->file, "%.1f,%.1f ", x[i], y[i]);
    }
    fputs("'/>\n", chart->file);
    for (size_t i = 0; i < chart->point_count; i++) {
        const struct point *point = &chart->points[i];
        if (point->makespans[curve] == TIME_NEVER)
            continue;
        fprintf(chart->file,
                "<circle cx='%.1f' cy='%.1f' r='%d'><title>speed-up %.2f with %u PEs, %s\n"
                "modelled makespan %s</title></circle>\n",
                x[i], y[i], point->is_reported && curve == CURVE_CHOSEN ? 7 : 4,
                speed_up(chart, point, curve), point->pe_count, curves[curve].label,
                describe_time(&chart->report->scenario, point->makespans[curve]).text);
    }
    fputs("</g>\n", chart->file);
}

void draw_speed_up(const struct page *page) {
    struct chart chart = {.report = page->report,
                          .file = page->file,
                          .curve_count = is_elastic_already(page->report) ? 1 : CURVE_COUNT};
    add_points(&chart);
    fprintf(chart.file, "<h2>Speed-up over one PE%s</h2>\n<p>",
            page->report->scenario.run->device_count > 1 ? " in the first device" : "");
    for (size_t curve = 0; curve < chart.curve_count; curve++)
        fprintf(chart.file, "<span class='key'><i class='%s'></i>%s</span>\n", curves[curve].class,
                curves[curve].label);
    fputs("<span class='key'><i class='ideal'></i>in proportion to the PEs</span></p>\n",
          chart.file);
    draw_axes(&chart);
    for (size_t curve = chart.curve_count; curve-- > 0;)
        draw_curve(&chart, curve);
    fputs(
        "</svg>\n<p class='aside'>The large point is this report's. Reservations keep their sizes, "
        "or are cut down to the array's.</p>\n",
        chart.file);
}
