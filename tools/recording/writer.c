/* Builds the JSON document. When memory runs out a value is NULL, which makes all that would hold
 * it NULL too, so only the whole needs a check. */
#include "tools/recording/builder.h"

#include "common/thread.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

/* A thread's id in the trace is its process's times this, plus its lane. */
enum { LANES_IN_AN_AREA = 10000, DIGITS_IN_A_TIME = 15 };

/* These take over both values, and return the first or NULL. */

static json_t *append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new_nocheck(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_number(json_t *object, const char *key, uint64_t number) {
    return with(object, key, json_integer((json_int_t)number));
}

/* JSON must be UTF-8, which names need not be. */
static json_t *text(const struct builder *builder, const char *bytes) {
    json_t *string = json_string(bytes);
    if (string)
        return string;
    struct text escaped = {.arena = builder->arena};
    for (const unsigned char *c = (const unsigned char *)bytes; *c; c++)
        text_format(&escaped, *c < 0x80 ? "%c" : "\\x%02x", *c);
    return json_string(escaped.data);
}

static json_t *texts(const struct builder *builder, const struct dictionary *dictionary) {
    json_t *array = json_array();
    for (size_t i = 0; i < dictionary->count; i++)
        array = append(array, text(builder, dictionary->entries[i].key));
    return array;
}

/* The command graph */

/* Only the devices that were used are listed. */
static size_t device_number(const struct builder *builder, uint64_t root) {
    size_t number = 0;
    for (uint64_t i = 0; i < root; i++)
        number += builder->devices[i].profile != NULL;
    return number;
}

static json_t *devices(const struct builder *builder) {
    json_t *array = json_array();
    for (size_t i = 0; i < MAX_DEVICES; i++)
        if (builder->devices[i].profile)
            array = append(
                array, with(json_object(), "profile", text(builder, builder->devices[i].profile)));
    return array;
}

static json_t *pe_sets(const struct builder *builder) {
    json_t *array = json_array();
    for (size_t i = 0; i < builder->pe_sets.count; i++) {
        const struct recorded_pe_set *set = builder->pe_sets.entries[i].key;
        json_t *entry = with_number(json_object(), "device", device_number(builder, set->root));
        array = append(array, with(entry, "pes", json_string(builder_text(builder, set->pes))));
    }
    return array;
}

static json_t *operations(void) {
    json_t *array = json_array();
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        array = append(array, json_string(operation_kind_name(kind)));
    return array;
}

static json_t *buffers(const struct builder *builder, const struct dictionary_entry *list) {
    json_t *array = json_array();
    const struct recorded_buffer *buffer = list->key;
    for (size_t i = 0; i < list->size / sizeof *buffer; i++) {
        json_t *entry =
            with(json_object(), "name", text(builder, builder_text(builder, buffer[i].name)));
        entry = with_number(entry, "size", buffer[i].size);
        entry = with(entry, "placement", json_string(placement_words[buffer[i].placement]));
        if (buffer[i].is_overridden)
            entry = with(entry, "overridden", json_true());
        array = append(array, entry);
    }
    return array;
}

static json_t *list_of(struct number_writer *list, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        numbers_add(list, (int64_t)numbers[i], 1);
    return json_string_nocheck(numbers_finish(list));
}

static json_t *stream_entry(struct number_writer *list, const struct stream *stream) {
    json_t *lines = json_array();
    for (unsigned size = 0; size < LINE_SIZE_COUNT; size++)
        lines = append(lines, list_of(list, (const uint64_t *)&stream->by_line_size[size],
                                      sizeof(struct line_use) / sizeof(uint64_t)));
    json_t *entry = with_number(json_object(), "buffer", stream->buffer);
    entry = with(entry, "kind", json_string(stream_words[stream->kind]));
    entry = with_number(with_number(entry, "bytes", stream->bytes), "extent", stream->extent);
    return with(entry, "lines", lines);
}

static json_t *footprints(const struct builder *builder) {
    struct number_writer list = {.text.arena = builder->arena};
    json_t *array = json_array();
    for (size_t i = 0; i < builder->footprints.count; i++) {
        const struct footprint *footprint = builder->footprints.entries[i].key;
        json_t *streams = json_array();
        for (size_t j = 0; j < footprint->stream_count; j++)
            streams = append(streams, stream_entry(&list, &footprint->streams[j]));
        json_t *entry =
            with(json_object(), "distances", list_of(&list, footprint->distances, NEIGHBOUR_COUNT));
        entry = with_number(entry, "overlapped", footprint->overlapped);
        entry = with_number(entry, "blocking", footprint->blocking);
        array = append(array, with(entry, "streams", streams));
    }
    return array;
}

static json_t *with_launch(json_t *entry, const struct builder *builder,
                           const struct recorded_command *launch) {
    const struct recorded_pe_set *pes = builder->pe_sets.entries[launch->pes].key;
    entry = with_number(entry, "kernel", launch->kernel);
    if (pes->count < builder->devices[launch->root].pe_count)
        entry = with_number(entry, "pes", launch->pes);
    if (launch->reserved_count > 0)
        entry = with_number(entry, "reserved", launch->reserved_count);
    if (launch->held_count > 0)
        entry = with_number(entry, "held", launch->held_count);
    if (launch->is_pinned)
        entry = with_number(entry, "pinned", launch->pinned);
    if (launch->footprint)
        entry = with_number(entry, "footprint", launch->footprint - 1);
    if (launch->is_assumed)
        entry = with(entry, "assumed", json_true());
    entry = with(entry, "may_wait", json_boolean(launch->may_wait));
    entry = with_number(entry, "group_size", launch->group_size);
    entry = with_number(entry, "local_memory", launch->local_memory_size);
    entry =
        with(entry, "buffers", buffers(builder, &builder->buffer_arrays.entries[launch->buffers]));
    return with(entry, "groups", json_string_nocheck(builder_text(builder, launch->groups)));
}

static json_t *command_entry(const struct builder *builder,
                             const struct recorded_command *command) {
    json_t *entry = with(json_object(), "kind", json_string(command_kind_words[command->kind]));
    entry = with_number(entry, "device", device_number(builder, command->root));
    if (command->kind == RUN_LAUNCH)
        return with_launch(entry, builder, command);
    entry = with(entry, "name", json_string(builder_text(builder, command->name)));
    if (command->kind != RUN_TRANSFER)
        return entry;
    entry = with(entry, "route", json_string(route_words[command->route]));
    return with_number(entry, "bytes", command->bytes);
}

static json_t *graph(struct builder *builder) {
    json_t *commands = json_array();
    for (size_t i = 0; i < builder->commands.count; i++)
        commands = append(commands, command_entry(builder, builder->commands.entries[i].key));
    json_t *data = with_number(json_object(), "version", RECORDING_VERSION);
    data = with(data, "program", text(builder, builder->program));
    data = with(data, "policy", json_string(policy_words[builder->policy]));
    data = with(data, "notes", texts(builder, &builder->notes));
    data = with(data, "devices", devices(builder));
    data = with(data, "pe_sets", pe_sets(builder));
    data = with(data, "kernels", texts(builder, &builder->kernel_names));
    data = with(data, "operations", operations());
    data = with(data, "work", texts(builder, &builder->rows));
    data = with(data, "footprints", footprints(builder));
    data = with(data, "commands", commands);
    data = with(data, "sequence", json_string_nocheck(numbers_finish(&builder->sequence)));
    data = with(data, "dependency_counts",
                json_string_nocheck(numbers_finish(&builder->dependency_counts)));
    return with(data, "dependencies", json_string_nocheck(numbers_finish(&builder->dependencies)));
}

/* The timeline. Each area of each process is one process of the trace. */

static json_t *event(const char *phase, json_t *name, uint64_t area, uint64_t lane) {
    json_t *entry = with(with(json_object(), "ph", json_string(phase)), "name", name);
    entry = with_number(entry, "pid", area);
    return with_number(entry, "tid", area * LANES_IN_AN_AREA + lane);
}

static json_t *label(const struct builder *builder, const char *what, uint64_t area, uint64_t lane,
                     const char *name) {
    return with(event("M", json_string(what), area, lane), "args",
                with(json_object(), "name", text(builder, name)));
}

static const char *area_name(const struct builder *builder, struct track_place place) {
    const char *process = builder->process_names[place.process];
    if (place.area >= AREA_TRANSFERS)
        return arena_format(builder->arena, "%s: %s", process,
                            place.area == AREA_WAITS ? "host waits" : "transfers");
    return arena_format(builder->arena, "%s: device %zu, in host time", process,
                        device_number(builder, place.area));
}

static json_t *slice_event(const struct builder *builder, const struct slice *slice, uint64_t area,
                           uint64_t lane) {
    const char *name =
        slice->name == SEVERAL_NAMES ? "several commands" : builder_text(builder, slice->name);
    json_t *details = with_number(json_object(), "command", slice->first_command);
    if (slice->last_command != slice->first_command)
        details = with_number(details, "merged_up_to_command", slice->last_command);
    if (slice->group_count > 0)
        details = with_number(details, "work_groups", slice->group_count);
    json_t *entry = event("X", text(builder, name), area, lane);
    entry = with(entry, "ts",
                 json_real((double)(slice->start - builder->timeline.start) / MICROSECOND));
    entry = with(entry, "dur", json_real((double)(slice->end - slice->start) / MICROSECOND));
    return with(entry, "args", details);
}

static json_t *trace_events(const struct builder *builder) {
    json_t *events = json_array();
    struct dictionary areas = {0};
    for (size_t i = 0; i < builder->timeline.track_count; i++) {
        const struct track *track = &builder->timeline.tracks[i];
        struct track_place place = track->place;
        size_t known_count = areas.count;
        size_t area =
            1 + dictionary_add(&areas, builder->arena, &place, offsetof(struct track_place, lane));
        if (areas.count > known_count)
            events = append(events, label(builder, "process_name", area, place.lane,
                                          area_name(builder, place)));
        const char *name =
            arena_format(builder->arena, "%s %llu", place.area < AREA_TRANSFERS ? "PE" : "thread",
                         (unsigned long long)place.lane);
        events = append(events, label(builder, "thread_name", area, place.lane, name));
        for (size_t j = 0; j < track->slice_count; j++)
            events = append(events, slice_event(builder, &track->slices[j], area, place.lane));
    }
    return events;
}

bool write_recording(struct builder *builder, FILE *file) {
    /* Some viewers stop at the first member that they do not know. */
    json_t *document = with(json_object(), "traceEvents", trace_events(builder));
    document = with(document, RECORDING_KEY, graph(builder));
    errno = ENOMEM;
    bool is_written =
        document &&
        json_dumpf(document, file, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS_IN_A_TIME)) == 0 &&
        fputc('\n', file) != EOF;
    json_decref(document);
    return is_written;
}
