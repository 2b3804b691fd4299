/* Each journal is read three times: for its size, for its commands, and for its timeline.
 * A process follows those that had done their last work before it began. */
#include "tools/recording/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Reading */

static void count_subject(struct journal_record *record, void *state) {
    struct process *process = state;
    if (record->subject >= UINT32_MAX)
        journal_refuse(process->journal);
    process->subject_count = larger_of(process->subject_count, record->subject + 1);
}

static void add_piece(const struct process *process, struct subject *launch,
                      struct journal_record *record) {
    struct piece *piece = ARENA_NEW(process->builder->arena, struct piece);
    piece->first_group = take_number(process->journal, &record->fields);
    piece->is_table = record->kind == JOURNAL_TABLE;
    piece->rest = record->fields;
    piece->next = launch->pieces;
    launch->pieces = piece;
}

/* Of a JOURNAL_TIME or JOURNAL_BATCH record. `pe` is set only for the latter. */
static struct slice read_slice(const struct process *process, struct journal_record *record,
                               uint64_t *pe) {
    struct slice slice = {.start = take_number(process->journal, &record->fields)};
    slice.end = slice.start + take_number(process->journal, &record->fields);
    if (record->kind == JOURNAL_BATCH) {
        *pe = take_number(process->journal, &record->fields);
        slice.group_count = take_number(process->journal, &record->fields);
    }
    return slice;
}

/* NULL for what came before a fork, or after the journal was measured. */
static struct subject *subject_of(const struct process *process,
                                  const struct journal_record *record) {
    bool is_known = record->subject > 0 && record->subject < process->subject_count;
    return is_known ? &process->subjects[record->subject] : NULL;
}

static void sort_record(struct journal_record *record, void *state) {
    struct process *process = state;
    struct subject *subject = subject_of(process, record);
    if (!subject)
        return;
    switch (record->kind) {
    case JOURNAL_QUEUE:
        subject->queue = read_queue(process, record->fields);
        subject->is_queue = true;
        break;
    case JOURNAL_KERNEL:
        subject->kernel = read_kernel(process, record->fields);
        subject->is_kernel = true;
        break;
    case JOURNAL_LAUNCH:
    case JOURNAL_TRANSFER:
        subject->work = record->fields;
        subject->work_kind = (uint8_t)record->kind;
        break;
    case JOURNAL_ENQUEUED:
    case JOURNAL_USER_EVENT:
    case JOURNAL_WAIT:
        subject->order = record->fields;
        subject->order_kind = (uint8_t)record->kind;
        break;
    case JOURNAL_TIME:
    case JOURNAL_BATCH: {
        struct slice slice = read_slice(process, record, &(uint64_t){0});
        subject->done += record->kind == JOURNAL_BATCH ? slice.group_count : 1;
        process->end_time = larger_of(process->end_time, slice.end);
        break;
    }
    case JOURNAL_FOOTPRINT:
    case JOURNAL_LIKENESS:
        subject->sample = record->fields;
        subject->sample_kind = (uint8_t)record->kind;
        break;
    case JOURNAL_RUN:
    case JOURNAL_TABLE: add_piece(process, subject, record); break;
    default: journal_refuse(process->journal);
    }
}

static void add_to_timeline(struct journal_record *record, void *state) {
    const struct process *process = state;
    const struct subject *subject = subject_of(process, record);
    if ((record->kind != JOURNAL_TIME && record->kind != JOURNAL_BATCH) || !subject ||
        !subject->order.next)
        return;
    struct track_place place = {process->builder->process_count - 1, subject->root, record->thread};
    if (record->kind == JOURNAL_TIME)
        place.area = subject->order_kind == JOURNAL_WAIT ? AREA_WAITS : AREA_TRANSFERS;
    struct slice slice = read_slice(process, record, &place.lane);
    slice.first_command = slice.last_command = subject->place;
    slice.name = subject->name;
    timeline_add(&process->builder->timeline, place, slice);
}

/* Processes */

struct lifetime {
    uint64_t start, end;
    size_t end_marker; /* its place in the run */
};

static size_t add_marker(struct builder *builder, const char *what) {
    struct recorded_command marker = {.kind = RUN_MARKER, .name = builder_add_text(builder, what)};
    builder_add_command(builder, &marker);
    return builder->command_count - 1;
}

/* `earlier` is in order of their starts. A process that a later dependency already follows is left
 * out. */
static size_t add_start_marker(struct builder *builder, const struct lifetime *earlier,
                               size_t count, uint64_t start) {
    uint64_t covered = 0;
    for (size_t i = count; i-- > 0;) {
        if (earlier[i].end > start || earlier[i].end <= covered)
            continue;
        builder_add_dependency(builder, earlier[i].end_marker);
        covered = larger_of(covered, earlier[i].start);
    }
    return add_marker(builder, "start of a process");
}

static void add_notes(const struct process *process, const char *name) {
    const struct journal *journal = process->journal;
    if (journal->is_in_use)
        builder_add_note(process->builder, "%s was still running, and the rest of it is missing",
                         name);
    if (journal->header->error)
        builder_add_note(process->builder,
                         "the end of %s is missing, as its journal could not grow: %s", name,
                         strerror(journal->header->error));
    if (journal->header->is_checked)
        builder_add_note(process->builder, "checked mode was on, so the counts include its checks");
    if (process->unfinished_count > 0)
        builder_add_note(process->builder,
                         "%zu of the commands of %s failed or never ended, and have "
                         "no work in the model",
                         process->unfinished_count, name);
}

/* `lifetimes` is NULL if this is the only process. */
static void add_process(struct builder *builder, const struct journal *journal,
                        struct lifetime *lifetimes) {
    const struct journal_header *header = journal->header;
    size_t index = builder->process_count;
    const char *name =
        arena_format(builder->arena, "%.*s (process %llu)", (int)sizeof header->program,
                     header->program, (unsigned long long)header->process);
    ARENA_PUSH(builder->arena, builder->process_names, builder->process_count, name);
    if (header->policy != SCHEDULE_RESERVE && header->policy < POLICY_COUNT)
        builder->policy = header->policy;

    struct process process = {
        .builder = builder, .journal = journal, .subject_count = 1, .end_time = header->start_time};
    journal_visit(journal, count_subject, &process);
    process.subjects = arena_array(builder->arena, process.subject_count, sizeof *process.subjects);
    journal_visit(journal, sort_record, &process);
    add_commands(&process, lifetimes
                               ? add_start_marker(builder, lifetimes, index, header->start_time)
                               : SIZE_MAX);
    if (lifetimes) {
        depend_on_queues(&process);
        lifetimes[index] = (struct lifetime){header->start_time, process.end_time,
                                             add_marker(builder, "end of a process")};
    }
    journal_visit(journal, add_to_timeline, &process);
    add_notes(&process, name);
}

static int compare_starts(const void *a, const void *b) {
    uint64_t first = ((const struct journal *)a)->header->start_time;
    uint64_t second = ((const struct journal *)b)->header->start_time;
    return (first > second) - (first < second);
}

void add_journals(struct builder *builder, const char *const *paths, size_t path_count) {
    struct journal *journals = arena_array(builder->arena, path_count, sizeof *journals);
    size_t count = 0;
    for (size_t i = 0; i < path_count; i++) {
        if (journal_open(&journals[count], paths[i], builder->arena))
            count++;
        else
            builder_add_note(builder, "a process is missing, as its journal could not be read: %s",
                             strerror(errno));
    }
    qsort(journals, count, sizeof *journals, compare_starts);
    struct lifetime *lifetimes = NULL;
    if (count > 1) {
        lifetimes = arena_array(builder->arena, count, sizeof *lifetimes);
        builder_add_note(
            builder, "%zu processes used OpenCL, and the model has them share the devices", count);
    }
    for (size_t i = 0; i < count; i++) {
        add_process(builder, &journals[i], lifetimes);
        journal_close(&journals[i]);
    }
    timeline_finish(&builder->timeline);
}
