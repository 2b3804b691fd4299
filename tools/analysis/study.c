#include "tools/analysis/study.h"

#include "common/quantity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The command line */

void study_take_option(struct study *study, const struct command_line *line, int option) {
    const char *accepted = NULL;
    switch (option) {
    case 'f': study->asked.profiles = optarg; break;
    case 'n': accepted = settings_read(&study->asked, "MANYCL_PES", optarg); break;
    case 'j': study->wants_json = true; break;
    default: take_operand(line, &study->path);
    }
    if (accepted)
        usage_error(line, "--pes is '%s', but accepts %s", optarg, accepted);
}

size_t study_find_kernel(const struct study *study, const struct command_line *line,
                         const char *name, size_t length) {
    const struct run *run = study->run;
    char known[400] = "";
    for (size_t i = 0; i < run->kernel_count; i++) {
        const char *other = run->kernel_names[i];
        if (strlen(other) == length && memcmp(other, name, length) == 0)
            return i;
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", other);
    }
    usage_error(line, "%s has no kernel '%.*s'; it has %s", study->path, (int)length, name,
                *known ? known : "none");
}

/* Opening */

static void choose_profiles(struct study *study, const struct command_line *line) {
    struct profile given[MAX_DEVICES];
    struct profile_error error;
    unsigned count =
        study->asked.profiles ? profile_load_list(study->asked.profiles, given, &error) : 0;
    if (study->asked.profiles && count == 0) {
        complain("%s", error.message);
        exit(EXIT_FAILURE);
    }
    unsigned device_count = study->run->device_count, sizes = study->asked.pe_list_length;
    if (larger_of(count, sizes) > device_count)
        usage_error(line, "%s lists %u devices, but %s has %u",
                    count > sizes ? "--profile" : "--pes", (unsigned)larger_of(count, sizes),
                    study->path, device_count);
    for (unsigned i = 0; i < device_count; i++) {
        study->profiles[i] =
            count ? given[smaller_of(i, count - 1)] : study->run->devices[i].profile;
        if (sizes)
            profile_resize(&study->profiles[i], study->asked.pe_counts[smaller_of(i, sizes - 1)]);
    }
}

static void note_kernels_that_do_not_fit(struct study *study) {
    const struct run *run = study->run;
    bool *is_noted = must_have(calloc(run->kernel_count + 1, sizeof *is_noted));
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_launch *launch = &run->commands[i].launch;
        const struct profile *profile = &study->profiles[run->commands[i].device];
        if (run->commands[i].kind != RUN_LAUNCH || is_noted[launch->kernel])
            continue;
        bool is_too_wide = launch->group_size > profile->largest_group;
        if (!is_too_wide && launch->local_memory_size <= profile->local_memory_size)
            continue;
        is_noted[launch->kernel] = study->has_misfit = true;
        study_add_note(
            study, format_text("%s would not fit %s: its work-groups have %" PRIu64
                               " %s, and the limit is %" PRIu64 ". It is replayed as if it did.",
                               run->kernel_names[launch->kernel], profile->name,
                               is_too_wide ? launch->group_size : launch->local_memory_size,
                               is_too_wide ? "work-items" : "bytes of local memory",
                               is_too_wide ? profile->largest_group : profile->local_memory_size));
    }
    free(is_noted);
}

void study_open(struct study *study, const struct command_line *line) {
    if (!study->path)
        usage_error(line, "a recording is needed");
    if (!recording_read(study->path, &study->recording)) {
        complain("%s", study->recording.problem);
        exit(EXIT_FAILURE);
    }
    study->run = &study->recording.run;
    choose_profiles(study, line);
    for (size_t i = 0; i < study->recording.note_count; i++)
        study_add_note(study, format_text("%s", study->recording.notes[i]));
    note_kernels_that_do_not_fit(study);
}

void study_close(struct study *study) {
    for (size_t i = 0; i < study->note_count; i++)
        free(study->notes[i]);
    free(study->notes);
    recording_free(&study->recording);
}

void study_add_note(struct study *study, char *note) {
    study->notes = must_have(reallocarray(study->notes, study->note_count + 1, sizeof note));
    study->notes[study->note_count++] = note;
}

void must_replay(const struct study *study, enum replay_status status) {
    if (status == REPLAY_DONE)
        return;
    complain("%s: %s", study->path, replay_problem(status));
    exit(EXIT_FAILURE);
}

/* Text */

uint64_t study_cycles(const struct study *study, picoseconds time) {
    return time_in_cycles(&study->profiles[0], time);
}

struct phrase describe_time(const struct study *study, picoseconds time) {
    static const char *const units[] = {"ns", "us", "ms", "s"};
    double amount = (double)time / 1000;
    size_t unit = 0;
    for (; amount >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1000;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 " cycles (%.4g %s)",
             study_cycles(study, time), amount, units[unit]);
    return phrase;
}

void print_heading(const struct study *study) {
    printf("Program: %s\n", study->recording.program);
    for (unsigned device = 0; device < study->run->device_count; device++) {
        const struct profile *profile = &study->profiles[device];
        unsigned pe_count = profile_pe_count(profile);
        printf("Device %u: profile %s, %u PE%s", device, profile->name, pe_count,
               pe_count == 1 ? "" : "s");
        for (unsigned i = 0; profile->class_count > 1 && i < profile->class_count; i++)
            printf("%s%" PRIu64 " %s%s", i ? ", " : " (", profile->classes[i].count,
                   profile->classes[i].name, i + 1 == profile->class_count ? ")" : "");
        putchar('\n');
    }
    printf("All times are modelled, not measured. Cycles are at %s.\n",
           quantity_format(QUANTITY_FREQUENCY, study->profiles[0].classes[0].clock).text);
}

void print_notes(const struct study *study) {
    for (size_t i = 0; i < study->note_count; i++)
        printf("%sNote: %s\n", i ? "" : "\n", study->notes[i]);
}

/* JSON */

void must_set(json_t *object, const char *key, json_t *value) {
    must_have(json_object_set_new(object, key, value) == 0 ? object : NULL);
}

void must_append(json_t *array, json_t *value) {
    must_have(json_array_append_new(array, value) == 0 ? array : NULL);
}

json_t *cycles_as_json(const struct study *study, picoseconds time) {
    return json_integer((json_int_t)study_cycles(study, time));
}

json_t *study_as_json(const struct study *study) {
    json_t *devices = json_array(), *notes = json_array();
    for (unsigned device = 0; device < study->run->device_count; device++)
        must_append(devices, json_pack("{ss si}", "profile", study->profiles[device].name, "pes",
                                       (int)profile_pe_count(&study->profiles[device])));
    for (size_t i = 0; i < study->note_count; i++)
        must_append(notes, json_string(study->notes[i]));
    return must_have(json_pack("{ss sb ss sI so so}", "time", "modelled", "kernels_fit",
                               !study->has_misfit, "program", study->recording.program, "clock_hz",
                               (json_int_t)study->profiles[0].classes[0].clock, "devices", devices,
                               "notes", notes));
}

void print_json(json_t *value) {
    char *text = must_have(json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(10)));
    puts(text);
    free(text);
    json_decref(value);
}
