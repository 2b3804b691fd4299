/* Checks each part of a recording as it builds the run. Any fault unwinds to read_guarded. */
#include "tools/recording/reading.h"

#include "abi/kernel.h"
#include "common/settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Tables */

static json_t *open_table(struct reader *reader, const json_t *data, const char *name) {
    reader->table = name;
    json_t *table = json_object_get(data, name);
    require(reader, json_is_array(table), "an array is expected");
    return table;
}

static const char *open_text(struct reader *reader, const json_t *data, const char *name) {
    reader->table = name;
    return text_of(reader, json_object_get(data, name));
}

static const char *const *read_texts(const struct reader *reader, const json_t *table,
                                     size_t *count) {
    *count = json_array_size(table);
    const char **texts = arena_array(reader->arena, *count, sizeof *texts);
    for (size_t i = 0; i < *count; i++)
        texts[i] = keep_text(reader, text_of(reader, json_array_get(table, i)));
    return texts;
}

static void read_devices(struct reader *reader, const json_t *table) {
    struct run *run = &reader->recording->run;
    size_t count = json_array_size(table);
    require(reader, count >= 1 && count <= MAX_DEVICES, "there are too few or too many");
    struct run_device *devices = arena_array(reader->arena, count, sizeof *devices);
    for (size_t i = 0; i < count; i++) {
        const char *text;
        struct profile_error error;
        unpack(reader, json_array_get(table, i), "{s:s}", "profile", &text);
        require(reader, profile_parse(text, strlen(text), "profile", &devices[i].profile, &error),
                error.message);
    }
    run->devices = devices;
    run->device_count = (unsigned)count;
}

static unsigned pe_count_of(const struct reader *reader, size_t device) {
    return profile_pe_count(&reader->recording->run.devices[device].profile);
}

static void read_pe_sets(struct reader *reader, const json_t *table) {
    reader->pe_set_count = json_array_size(table);
    struct device_pes *sets = arena_array(reader->arena, reader->pe_set_count, sizeof *sets);
    for (size_t i = 0; i < reader->pe_set_count; i++) {
        json_int_t device;
        struct cursor pes = {0};
        unpack(reader, json_array_get(table, i), "{s:I, s:s}", "device", &device, "pes", &pes.rest);
        sets[i].device = below(reader, device, reader->recording->run.device_count, "device");
        unsigned pe_count = pe_count_of(reader, sets[i].device);
        size_t length = list_length(reader, pes.rest, pe_count);
        require(reader, length > 0, "a set is empty");
        pe_set_clear(&sets[i].set, pe_count);
        while (length-- > 0)
            pe_set_add(&sets[i].set,
                       (unsigned)below(reader, next_number(reader, &pes), pe_count, "PE"));
    }
    reader->pe_sets = sets;
}

/* Commands */

static void read_buffers(struct reader *reader, const json_t *table, struct run_launch *launch) {
    require(reader, json_is_array(table), "an array of buffers is expected");
    launch->buffer_count = json_array_size(table);
    struct run_buffer *buffers = arena_array(reader->arena, launch->buffer_count, sizeof *buffers);
    for (size_t i = 0; i < launch->buffer_count; i++) {
        const char *name, *placement;
        json_int_t size;
        int is_overridden = false;
        unpack(reader, json_array_get(table, i), "{s:s, s:I, s:s, s?b}", "name", &name, "size",
               &size, "placement", &placement, "overridden", &is_overridden);
        buffers[i].name = keep_text(reader, name);
        buffers[i].size = below(reader, size, UINT64_MAX, "size");
        buffers[i].placement = word_among(reader, placement, placement_words);
        buffers[i].is_overridden = is_overridden;
    }
    launch->buffers = buffers;
}

static void read_groups(const struct reader *reader, const char *list, struct run_launch *launch) {
    list_length(reader, list, MOST_GROUPS);
    struct repeated_number item;
    for (const char *rest = list; next_item(reader, &rest, &item);)
        launch->stretch_count++;
    struct run_stretch *stretches =
        arena_array(reader->arena, launch->stretch_count, sizeof *stretches);
    for (size_t i = 0; next_item(reader, &list, &item); i++) {
        const struct work_row *row =
            &reader->rows[below(reader, item.value, reader->row_count, "row of work")];
        require(reader, row->buffer_count == launch->buffer_count,
                "a row of work does not match its launch's buffers");
        stretches[i] = (struct run_stretch){item.times, &row->operations, row->traffic};
    }
    launch->stretches = stretches;
}

static const struct pe_set *pe_set_at(const struct reader *reader, const json_t *index,
                                      unsigned device) {
    if (!index)
        return NULL;
    require(reader, json_is_integer(index), "the number of a set of PEs is expected");
    const struct device_pes *pes =
        &reader->pe_sets[below(reader, json_integer_value(index), reader->pe_set_count, "set")];
    require(reader, pes->device == device, "a set of PEs belongs to another device");
    return &pes->set;
}

static void read_sample(struct reader *reader, json_t *entry, struct run_launch *launch) {
    json_int_t index = -1;
    int is_assumed = false;
    unpack(reader, entry, "{s?I, s?b}", "footprint", &index, "assumed", &is_assumed);
    if (!json_object_get(entry, "footprint"))
        return;
    launch->footprint =
        reader->footprints[below(reader, index, reader->footprint_count, "footprint")];
    launch->is_assumed = is_assumed;
    for (size_t i = 0; i < launch->footprint->stream_count; i++)
        require(reader, launch->footprint->streams[i].buffer < launch->buffer_count,
                "a footprint does not match its launch's buffers");
}

static void read_launch(struct reader *reader, json_t *entry, struct run_command *command) {
    const struct run *run = &reader->recording->run;
    struct run_launch *launch = &command->launch;
    json_int_t kernel, group_size, local_memory, reserved = 0, held = 0;
    json_t *pes = NULL, *pinned = NULL, *buffers;
    const char *groups;
    unpack(reader, entry, "{s:I, s?I, s?o, s?o, s:o, s:s}", "kernel", &kernel, "reserved",
           &reserved, "pes", &pes, "pinned", &pinned, "buffers", &buffers, "groups", &groups);
    unpack(reader, entry, "{s:I, s:I}", "group_size", &group_size, "local_memory", &local_memory);
    int may_wait = -1;
    unpack(reader, entry, "{s?b, s?I}", "may_wait", &may_wait, "held", &held);
    launch->waiting = may_wait < 0 ? WAITING_UNKNOWN
                      : may_wait   ? WAITING_POSSIBLE
                                   : WAITING_IMPOSSIBLE;
    launch->group_size = below(reader, group_size, KERNEL_MAX_GROUP_SIZE + 1, "work-group size");
    launch->local_memory_size = below(reader, local_memory, UINT64_MAX, "size");
    launch->kernel = below(reader, kernel, run->kernel_count, "kernel");
    command->name = run->kernel_names[launch->kernel];
    launch->pes = pe_set_at(reader, pes, command->device);
    launch->pinned_pes = pe_set_at(reader, pinned, command->device);

    struct pe_set whole;
    pe_set_fill(&whole, pe_count_of(reader, command->device));
    const struct pe_set *allowed = launch->pes ? launch->pes : &whole;
    unsigned most =
        pe_set_count_common(allowed, launch->pinned_pes ? launch->pinned_pes : allowed, MAX_PES);
    launch->reserved_count = (unsigned)below(reader, reserved, most + 1, "reservation");
    launch->held_count = (unsigned)below(reader, held, MAX_PES + 1, "hold");
    require(reader, !pinned || reserved > 0, "a launch is pinned but has no reservation");
    read_buffers(reader, buffers, launch);
    read_groups(reader, groups, launch);
    if (reader->recording->version > 1)
        read_sample(reader, entry, launch);
}

static struct run_command read_command(struct reader *reader, json_t *entry) {
    const char *kind, *name, *route;
    json_int_t device = 0, bytes;
    unpack(reader, entry, "{s:s, s?I}", "kind", &kind, "device", &device);
    struct run_command command = {
        .kind = word_among(reader, kind, command_kind_words),
        .device = (unsigned)below(reader, device, reader->recording->run.device_count, "device")};
    if (command.kind == RUN_LAUNCH) {
        read_launch(reader, entry, &command);
        return command;
    }
    unpack(reader, entry, "{s:s}", "name", &name);
    command.name = keep_text(reader, name);
    if (command.kind == RUN_TRANSFER) {
        unpack(reader, entry, "{s:s, s:I}", "route", &route, "bytes", &bytes);
        command.transfer = (struct run_transfer){word_among(reader, route, route_words),
                                                 below(reader, bytes, UINT64_MAX, "size")};
    }
    return command;
}

static void read_commands(struct reader *reader, const json_t *table) {
    reader->model_count = json_array_size(table);
    struct run_command *models = arena_array(reader->arena, reader->model_count, sizeof *models);
    for (size_t i = 0; i < reader->model_count; i++)
        models[i] = read_command(reader, json_array_get(table, i));
    reader->models = models;
}

static void read_graph(struct reader *reader, const json_t *data) {
    struct cursor sequence = {.rest = open_text(reader, data, "sequence")};
    size_t count = list_length(reader, sequence.rest, RECORDING_MOST_COMMANDS);
    struct run_command *commands = arena_array(reader->arena, count, sizeof *commands);
    for (size_t i = 0; i < count; i++)
        commands[i] = reader->models[below(reader, next_number(reader, &sequence),
                                           reader->model_count, "command")];

    struct cursor counts = {.rest = open_text(reader, data, "dependency_counts")};
    require(reader, list_length(reader, counts.rest, RECORDING_MOST_COMMANDS) == count,
            "there must be one for each command");
    struct cursor distances = {.rest = open_text(reader, data, "dependencies")};
    size_t left = list_length(reader, distances.rest, RECORDING_MOST_DEPENDENCIES);
    size_t *dependency = arena_array(reader->arena, left, sizeof *dependency);
    for (size_t i = 0; i < count; i++) {
        commands[i].dependencies = dependency;
        commands[i].dependency_count =
            below(reader, next_number(reader, &counts), left + 1, "count");
        left -= commands[i].dependency_count;
        for (size_t j = 0; j < commands[i].dependency_count; j++, dependency++) {
            *dependency = i - (size_t)next_number(reader, &distances);
            require(reader, *dependency < count && *dependency != i,
                    "one leads to no other command");
        }
    }
    require(reader, left == 0, "some belong to no command");
    reader->recording->run.commands = commands;
    reader->recording->run.command_count = count;
}

/* The whole */

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void read_kernels(const struct reader *reader, const json_t *table) {
    struct run *run = &reader->recording->run;
    run->kernel_names = read_texts(reader, table, &run->kernel_count);
    const char **sorted = arena_array(reader->arena, run->kernel_count, sizeof *sorted);
    memcpy(sorted, run->kernel_names, run->kernel_count * sizeof *sorted);
    qsort(sorted, run->kernel_count, sizeof *sorted, compare_names);
    for (size_t i = 1; i < run->kernel_count; i++)
        require(reader, strcmp(sorted[i - 1], sorted[i]) != 0, "a name is listed twice");
}

static void read_data(struct reader *reader, const json_t *data) {
    struct recording *recording = reader->recording;
    recording->program = keep_text(reader, open_text(reader, data, "program"));
    recording->run.policy = word_among(reader, open_text(reader, data, "policy"), policy_words);
    recording->notes =
        read_texts(reader, open_table(reader, data, "notes"), &recording->note_count);
    read_devices(reader, open_table(reader, data, "devices"));
    read_pe_sets(reader, open_table(reader, data, "pe_sets"));
    read_kernels(reader, open_table(reader, data, "kernels"));
    read_columns(reader, open_table(reader, data, "operations"));
    read_rows(reader, open_table(reader, data, "work"));
    if (recording->version > 1)
        read_footprints(reader, open_table(reader, data, "footprints"));
    read_commands(reader, open_table(reader, data, "commands"));
    read_graph(reader, data);
}

static bool read_guarded(struct reader *reader, const json_t *document) {
    switch (setjmp(*reader->arena->escape)) {
    case 0:
        read_data(reader, json_object_get(document, RECORDING_KEY));
        read_host_times(reader, json_object_get(document, "traceEvents"));
        return true;
    case ARENA_EXHAUSTED:
        return set_problem(reader->recording, "there is not enough memory to read %s",
                           reader->origin);
    default: return false;
    }
}

static bool explain_syntax(const json_error_t *error, const char *text, size_t length,
                           const char *origin, struct recording *recording) {
    if (length == 0 || (text[0] == '{' && (size_t)error->position == length))
        return set_problem(recording, "%s is truncated: %s", origin,
                           length == 0 ? "it is empty" : "it ends too early");
    if (error->text[0] == '\0' || json_error_code(error) == json_error_out_of_memory)
        return set_problem(recording, "there is not enough memory to read %s", origin);
    return set_problem(recording, "%s is not a ManyCL recording: it is not JSON (line %d: %s)",
                       origin, error->line, error->text);
}

static bool check_version(const json_t *data, const char *origin, struct recording *recording) {
    json_int_t version = json_integer_value(json_object_get(data, "version"));
    if (version < 1)
        return set_problem(recording, "%s is not a ManyCL recording; 'manycl record' makes one",
                           origin);
    recording->version = (unsigned)version;
    return version <= RECORDING_VERSION ||
           set_problem(recording,
                       "%s is a recording of version %lld, and this ManyCL reads up to version %d",
                       origin, (long long)version, RECORDING_VERSION);
}

static bool read_document(const json_t *document, const char *origin, struct recording *recording) {
    const json_t *data = json_object_get(document, RECORDING_KEY);
    if (!check_version(data, origin, recording))
        return false;
    jmp_buf escape;
    recording->arena.escape = &escape;
    struct reader reader = {.recording = recording, .arena = &recording->arena, .origin = origin};
    bool is_read = read_guarded(&reader, document);
    recording->arena.escape = NULL;
    if (!is_read)
        recording_free(recording);
    return is_read;
}

bool recording_parse(const char *text, size_t length, const char *origin,
                     struct recording *recording) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    size_t skipped = length >= 3 && memcmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    *recording = (struct recording){0};
    json_error_t error;
    json_t *document = json_loadb(text + skipped, length - skipped, JSON_DECODE_ANY, &error);
    bool is_read =
        document ? read_document(document, origin, recording)
                 : explain_syntax(&error, text + skipped, length - skipped, origin, recording);
    json_decref(document);
    return is_read;
}

bool recording_read(const char *path, struct recording *recording) {
    *recording = (struct recording){0};
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    /* JSON has no zero byte, so this takes all of a recording, and little of any other file. */
    ssize_t length = file ? getdelim(&text, &capacity, '\0', file) : -1;
    bool is_read = length < 0 && !(file && feof(file))
                       ? set_problem(recording, "cannot read %s: %s", path, strerror(errno))
                       : recording_parse(length < 0 ? "" : text, length < 0 ? 0 : (size_t)length,
                                         path, recording);
    free(text);
    if (file)
        fclose(file);
    return is_read;
}

void recording_free(struct recording *recording) {
    arena_release(&recording->arena);
}
