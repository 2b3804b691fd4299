#include "tools/analysis/scenario.h"

#include "common/quantity.h"
#include "model/energy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The command line */

void scenario_take_option(struct scenario *scenario, const struct command_line *line, int option) {
    const char *accepted = NULL;
    switch (option) {
    case 'f': scenario->asked.profiles = optarg; break;
    case 'n': accepted = settings_read(&scenario->asked, "MANYCL_PES", optarg); break;
    case 'j': scenario->wants_json = true; break;
    case GIVES_PERIOD:
    case GIVES_LATENCY:
    case GIVES_DEADLINE:
        goals_take_option(&scenario->goals, (enum goal_option)option, optarg);
        break;
    default: take_operand(line, &scenario->path);
    }
    if (accepted)
        usage_error(line, "--pes is '%s', but accepts %s", optarg, accepted);
}

size_t scenario_find_kernel(const struct scenario *scenario, const struct command_line *line,
                            const char *name, size_t length) {
    const struct run *run = scenario->run;
    char known[400] = "";
    for (size_t i = 0; i < run->kernel_count; i++) {
        const char *other = run->kernel_names[i];
        if (strlen(other) == length && memcmp(other, name, length) == 0)
            return i;
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", other);
    }
    usage_error(line, "%s has no kernel '%.*s'; it has %s", scenario->path, (int)length, name,
                *known ? known : "none");
}

/* Opening */

static void choose_profiles(struct scenario *scenario, const struct command_line *line) {
    struct profile given[MAX_DEVICES];
    struct profile_error error;
    unsigned count =
        scenario->asked.profiles ? profile_load_list(scenario->asked.profiles, given, &error) : 0;
    if (scenario->asked.profiles && count == 0) {
        complain("%s", error.message);
        exit(EXIT_FAILURE);
    }
    unsigned device_count = scenario->run->device_count, sizes = scenario->asked.pe_list_length;
    if (larger_of(count, sizes) > device_count)
        usage_error(line, "%s lists %u devices, but %s has %u",
                    count > sizes ? "--profile" : "--pes", (unsigned)larger_of(count, sizes),
                    scenario->path, device_count);
    for (unsigned i = 0; i < device_count; i++) {
        scenario->profiles[i] =
            count ? given[smaller_of(i, count - 1)] : scenario->run->devices[i].profile;
        if (sizes)
            profile_resize(&scenario->profiles[i],
                           scenario->asked.pe_counts[smaller_of(i, sizes - 1)]);
    }
}

char *explain_misfit(const struct scenario *scenario, size_t command) {
    const struct run *run = scenario->run;
    const struct run_launch *launch = &run->commands[command].launch;
    const struct profile *profile = &scenario->profiles[run->commands[command].device];
    uint64_t shared = profile->limits.pe_memory_size;
    uint64_t room = smaller_of(profile->local_memory_size, shared ? shared : UINT64_MAX);
    if (run->commands[command].kind != RUN_LAUNCH)
        return NULL;
    bool is_too_wide = launch->group_size > profile->largest_group;
    if (!is_too_wide && launch->local_memory_size <= room)
        return NULL;
    return format_text("%s would not fit %s: its work-groups have %" PRIu64
                       " %s, and the limit is %" PRIu64,
                       run->kernel_names[launch->kernel], profile->name,
                       is_too_wide ? launch->group_size : launch->local_memory_size,
                       is_too_wide ? "work-items" : "bytes of local memory",
                       is_too_wide ? profile->largest_group : room);
}

void note_kernels_that_do_not_fit(struct scenario *scenario) {
    const struct run *run = scenario->run;
    bool *is_noted = must_have(calloc(run->kernel_count + 1, sizeof *is_noted));
    for (size_t i = 0; i < run->command_count; i++) {
        char *misfit = explain_misfit(scenario, i);
        if (misfit && !is_noted[run->commands[i].launch.kernel]) {
            is_noted[run->commands[i].launch.kernel] = scenario->has_misfit = true;
            scenario_add_note(scenario, format_text("%s. It is replayed as if it did.", misfit));
        }
        free(misfit);
    }
    free(is_noted);
}

bool scenario_has_energy(const struct scenario *scenario) {
    for (unsigned device = 0; device < scenario->run->device_count; device++)
        if (has_energy_figures(&scenario->profiles[device]))
            return true;
    return false;
}

static bool launch_has_traffic(const struct run_launch *launch) {
    for (size_t i = 0; i < launch->stretch_count * launch->buffer_count; i++) {
        const struct run_stretch *stretch = &launch->stretches[i / launch->buffer_count];
        for (unsigned kind = 0; kind < STREAM_KIND_COUNT; kind++)
            if (stream_bytes(&stretch->traffic[i % launch->buffer_count], kind) > 0)
                return true;
    }
    return false;
}

/* Launches with traffic, by what is known of their addresses. */
struct sample_counts {
    uint64_t all, assumed, unknown;
};

static void note_missing_addresses(struct scenario *scenario) {
    const struct run *run = scenario->run;
    if (scenario->recording.version == 1) {
        scenario_add_note(
            scenario,
            format_text(
                "This recording is of version 1, which lacks addresses. So its accesses are "
                "taken to be contiguous and to miss every cache, its atomics take no turns, "
                "and its asynchronous copies are loads and stores. Its counts also include "
                "the bodies of built-ins, and omit the tests of unrolled loops. Record again "
                "for all of these."));
        return;
    }
    struct sample_counts *counts = must_have(calloc(run->kernel_count + 1, sizeof *counts));
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = &run->commands[i].launch;
        if (run->commands[i].kind != RUN_LAUNCH || !launch_has_traffic(launch))
            continue;
        counts[launch->kernel].all++;
        counts[launch->kernel].assumed += launch->is_assumed;
        counts[launch->kernel].unknown +=
            !launch->footprint || launch->footprint->stream_count == 0;
    }
    for (size_t kernel = 0; kernel < run->kernel_count; kernel++) {
        struct sample_counts count = counts[kernel];
        if (count.unknown || count.assumed)
            scenario_add_note(
                scenario,
                format_text("The addresses of %s were not sampled in %" PRIu64 " of %" PRIu64
                            " launches, and are taken to be %s.",
                            run->kernel_names[kernel],
                            count.unknown ? count.unknown : count.assumed, count.all,
                            count.unknown ? "contiguous" : "like those of an earlier launch"));
    }
    free(counts);
}

void scenario_open(struct scenario *scenario, const struct command_line *line) {
    if (!scenario->path)
        usage_error(line, "a recording is needed");
    if (!recording_read(scenario->path, &scenario->recording)) {
        complain("%s", scenario->recording.problem);
        exit(EXIT_FAILURE);
    }
    scenario->run = &scenario->recording.run;
    choose_profiles(scenario, line);
    for (size_t i = 0; i < scenario->recording.note_count; i++)
        scenario_add_note(scenario, format_text("%s", scenario->recording.notes[i]));
    note_missing_addresses(scenario);
    if (!scenario_has_energy(scenario))
        scenario_add_note(scenario, format_text("The profile has no figures for energy, so none is "
                                                "counted. The shipped ones have them."));
    goals_read(scenario, line);
}

void scenario_close(struct scenario *scenario) {
    for (size_t i = 0; i < scenario->note_count; i++)
        free(scenario->notes[i]);
    free(scenario->notes);
    goals_free(&scenario->goals);
    recording_free(&scenario->recording);
}

void scenario_add_note(struct scenario *scenario, char *note) {
    scenario->notes =
        must_have(reallocarray(scenario->notes, scenario->note_count + 1, sizeof note));
    scenario->notes[scenario->note_count++] = note;
}

void must_replay(const struct scenario *scenario, enum replay_status status) {
    if (status == REPLAY_DONE)
        return;
    complain("%s: %s", scenario->path, replay_problem(status));
    exit(EXIT_FAILURE);
}

/* Text */

uint64_t scenario_cycles(const struct scenario *scenario, picoseconds time) {
    return time_in_cycles(&scenario->profiles[0], time);
}

struct phrase describe_si(double amount, const char *unit) {
    static const char *const prefixes[] = {"", "m", "u", "n"};
    size_t step = 0;
    for (; amount > 0 && amount < 0.99995 && step + 1 < COUNT_OF(prefixes); step++)
        amount *= 1000;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.4g %s%s", amount > 0 ? amount : 0, prefixes[step],
             unit);
    return phrase;
}

struct phrase describe_duration(picoseconds time) {
    return describe_si(seconds_of(time), "s");
}

struct phrase describe_time(const struct scenario *scenario, picoseconds time) {
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 " cycles (%.24s)",
             scenario_cycles(scenario, time), describe_duration(time).text);
    return phrase;
}

void print_heading(const struct scenario *scenario) {
    printf("Program: %s\n", scenario->recording.program);
    for (unsigned device = 0; device < scenario->run->device_count; device++) {
        const struct profile *profile = &scenario->profiles[device];
        unsigned pe_count = profile_pe_count(profile);
        printf("Device %u: profile %s, %u PE%s", device, profile->name, pe_count,
               pe_count == 1 ? "" : "s");
        for (unsigned i = 0; profile->class_count > 1 && i < profile->class_count; i++)
            printf("%s%" PRIu64 " %s%s", i ? ", " : " (", profile->classes[i].count,
                   profile->classes[i].name, i + 1 == profile->class_count ? ")" : "");
        putchar('\n');
    }
    printf("All times are modelled, not measured. Cycles are at %s.\n",
           quantity_format(QUANTITY_FREQUENCY, scenario->profiles[0].classes[0].clock).text);
}

void print_notes(const struct scenario *scenario) {
    for (size_t i = 0; i < scenario->note_count; i++)
        printf("%sNote: %s\n", i ? "" : "\n", scenario->notes[i]);
}

/* JSON */

void must_set(json_t *object, const char *key, json_t *value) {
    must_have(json_object_set_new(object, key, value) == 0 ? object : NULL);
}

void must_append(json_t *array, json_t *value) {
    must_have(json_array_append_new(array, value) == 0 ? array : NULL);
}

json_t *cycles_as_json(const struct scenario *scenario, picoseconds time) {
    return json_integer((json_int_t)scenario_cycles(scenario, time));
}

json_t *scenario_as_json(const struct scenario *scenario) {
    json_t *devices = json_array(), *notes = json_array();
    for (unsigned device = 0; device < scenario->run->device_count; device++)
        must_append(devices, json_pack("{ss si}", "profile", scenario->profiles[device].name, "pes",
                                       (int)profile_pe_count(&scenario->profiles[device])));
    for (size_t i = 0; i < scenario->note_count; i++)
        must_append(notes, json_string(scenario->notes[i]));
    return must_have(json_pack("{ss sb ss sI so so}", "time", "modelled", "kernels_fit",
                               !scenario->has_misfit, "program", scenario->recording.program,
                               "clock_hz", (json_int_t)scenario->profiles[0].classes[0].clock,
                               "devices", devices, "notes", notes));
}

void print_json(json_t *value) {
    char *text = must_have(json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(10)));
    puts(text);
    free(text);
    json_decref(value);
}
