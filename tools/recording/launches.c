/* Turns a launch's counters into rows of work, by its kernel's weights: see abi/counters.h. */
#include "abi/counters.h"
#include "common/hash.h"
#include "tools/recording/process.h"

#include <stdlib.h>
#include <string.h>

struct counted_kernel {
    size_t name, number; /* among the builder's texts, and among its kernel names */
    bool is_counted;
    size_t buffer_count, column_count;
    size_t *buffer_names;
    const struct counter_plan *plan;
    /* Room for one launch's buffers, and for a row_key. */
    struct recorded_buffer *buffers;
    uint64_t *key;
};

/* What decides a row. The sums of the columns come last. */
enum row_key { KEY_KERNEL, KEY_BUFFERS, KEY_GROUP_SIZE, KEY_SUMS };

enum { RECENT_ROWS = 1024 };

/* What is kept from one launch to the next, so that small ones are quick. */
struct launch_space {
    struct dictionary known_rows; /* from a row_key to the row's number plus 1 */
    struct dictionary_entry recent_rows[RECENT_ROWS]; /* some of those, by a quicker hash */
    struct number_writer list, row;
    struct piece *pieces;
    uint64_t **columns;
    size_t piece_capacity, column_count;
};

static struct launch_space *space_of(struct process *process) {
    if (!process->launch_space) {
        struct arena *arena = process->builder->arena;
        process->launch_space = ARENA_NEW(arena, struct launch_space);
        process->launch_space->list.text.arena = process->launch_space->row.text.arena = arena;
    }
    return process->launch_space;
}

static size_t take_name(const struct process *process, struct fields *fields) {
    size_t length;
    const char *name = take_text(process->journal, fields, &length);
    return dictionary_add(&process->builder->texts, process->builder->arena, name, length);
}

static const struct counter_plan *read_plan(const struct process *process, struct fields *fields,
                                            const struct counted_kernel *kernel) {
    size_t counter_count = take_count(process->journal, fields);
    size_t measure_count = measures_before(kernel->buffer_count);
    struct counter_plan *plan =
        arena_allocate(process->builder->arena, counter_plan_size(counter_count, measure_count));
    *plan = (struct counter_plan){counter_count, measure_count,
                                  take_below(process->journal, fields, counter_count + 1)};
    for (size_t i = 0; kernel->is_counted && i < (counter_count + 1) * measure_count; i++)
        plan->weights[i] = take_number(process->journal, fields);
    return plan;
}

const struct counted_kernel *read_kernel(const struct process *process, struct fields fields) {
    struct builder *builder = process->builder;
    const struct journal *journal = process->journal;
    struct counted_kernel *kernel = ARENA_NEW(builder->arena, struct counted_kernel);
    kernel->name = take_name(process, &fields);
    const char *name = builder_text(builder, kernel->name);
    kernel->number = dictionary_add(&builder->kernel_names, builder->arena, name, strlen(name));
    kernel->is_counted = take_number(journal, &fields);
    if (!kernel->is_counted)
        builder_add_note(builder,
                         "%s is a C function, which has no counters, so its work-groups take "
                         "no time in the model",
                         name);
    kernel->buffer_count = take_count(journal, &fields);
    kernel->buffer_names = arena_array(builder->arena, kernel->buffer_count, sizeof(size_t));
    for (size_t i = 0; i < kernel->buffer_count; i++)
        kernel->buffer_names[i] = take_name(process, &fields);
    kernel->plan = read_plan(process, &fields, kernel);
    kernel->column_count = counter_column_count(kernel->plan);
    kernel->buffers = arena_array(builder->arena, kernel->buffer_count, sizeof *kernel->buffers);
    kernel->key = arena_array(builder->arena, KEY_SUMS + kernel->column_count, sizeof(uint64_t));
    return kernel;
}

size_t read_pe_set(struct process *process, struct fields *fields, size_t count, unsigned root) {
    struct number_writer *list = &space_of(process)->list;
    for (size_t i = 0; i < count; i++)
        numbers_add(list, (int64_t)take_below(process->journal, fields, MAX_PES), 1);
    struct recorded_pe_set set = {root, count,
                                  builder_add_text(process->builder, numbers_finish(list))};
    return dictionary_add(&process->builder->pe_sets, process->builder->arena, &set, sizeof set);
}

static uint64_t measure_of(const struct counted_kernel *kernel, size_t measure) {
    const struct counter_plan *plan = kernel->plan;
    const uint64_t *weight = plan->weights + measure;
    uint64_t sum = *weight * kernel->key[KEY_GROUP_SIZE];
    for (size_t i = 0; i < plan->counter_count; i++)
        sum +=
            weight[(i + 1) * plan->measure_count] * counter_value(plan, kernel->key + KEY_SUMS, i);
    if (measure < OPERATION_KIND_COUNT)
        return sum;
    size_t place = measure - OPERATION_KIND_COUNT;
    enum traffic_measure which = place % TRAFFIC_MEASURE_COUNT;
    if (which >= MEASURE_COPIES)
        return divide_rounding_up(sum, larger_of(kernel->key[KEY_GROUP_SIZE], 1));
    bool is_bytes = which == MEASURE_BYTES_READ || which == MEASURE_BYTES_WRITTEN;
    return is_bytes ? sum * kernel->buffers[place / TRAFFIC_MEASURE_COUNT].unit : sum;
}

static struct dictionary_entry look_up_row(struct process *process,
                                           const struct counted_kernel *kernel) {
    struct builder *builder = process->builder;
    struct launch_space *space = space_of(process);
    size_t number = dictionary_add(&space->known_rows, builder->arena, kernel->key,
                                   (KEY_SUMS + kernel->column_count) * sizeof(uint64_t));
    struct dictionary_entry *known = &space->known_rows.entries[number];
    if (!known->value) {
        for (size_t i = 0; i < kernel->plan->measure_count; i++)
            numbers_add(&space->row, (int64_t)measure_of(kernel, i), 1);
        const char *text = numbers_finish(&space->row);
        known->value = 1 + dictionary_add(&builder->rows, builder->arena, text, strlen(text));
    }
    return *known;
}

/* The number of the row for the kernel's key as it stands. */
static size_t find_row(struct process *process, const struct counted_kernel *kernel) {
    size_t length = KEY_SUMS + kernel->column_count, matched = 0;
    uint64_t hash = 0;
    for (size_t i = KEY_SUMS; i < length; i++)
        hash = hash_word(hash, kernel->key[i]);
    struct dictionary_entry *recent = &space_of(process)->recent_rows[hash % RECENT_ROWS];
    /* Keys of different lengths differ at KEY_KERNEL, which is first. */
    const uint64_t *key = recent->key;
    while (key && matched < length && key[matched] == kernel->key[matched])
        matched++;
    if (matched < length)
        *recent = look_up_row(process, kernel);
    return recent->value - 1;
}

static int compare_pieces(const void *a, const void *b) {
    uint64_t first = ((const struct piece *)a)->first_group;
    uint64_t second = ((const struct piece *)b)->first_group;
    return (first > second) - (first < second);
}

/* PEs take their batches in no fixed order. Returns how many pieces there are. */
static size_t sort_pieces(struct process *process, const struct piece *piece) {
    struct launch_space *space = space_of(process);
    size_t count = 0;
    for (; piece; piece = piece->next) {
        if (count == space->piece_capacity)
            ARENA_PUSH(process->builder->arena, space->pieces, space->piece_capacity, *piece);
        space->pieces[count++] = *piece;
    }
    if (count > 1)
        qsort(space->pieces, count, sizeof *space->pieces, compare_pieces);
    return count;
}

static void list_run(struct process *process, const struct counted_kernel *kernel,
                     struct fields run) {
    uint64_t length = take_number(process->journal, &run);
    for (size_t i = 0; i < kernel->column_count; i++)
        kernel->key[KEY_SUMS + i] = take_number(process->journal, &run);
    numbers_add(&space_of(process)->list, (int64_t)find_row(process, kernel), length);
}

static void read_column(const struct process *process, struct fields *table, uint64_t *sums,
                        size_t count) {
    uint64_t width = larger_of(take_below(process->journal, table, 64 + 1), 1);
    size_t word_count = table_word_count(count, width);
    const unsigned char *words =
        take_bytes(process->journal, table, word_count * sizeof *sums).next;
    for (size_t done = 0, shift = 0; done < count; shift += width) {
        for (size_t i = 0; i < word_count && done < count; i++, done++) {
            uint64_t word;
            memcpy(&word, words + i * sizeof word, sizeof word);
            sums[done] = word >> shift & UINT64_MAX >> (64 - width);
        }
    }
}

static size_t end_of_equals(const uint64_t *sums, size_t first, size_t limit) {
    size_t end = first + 1;
    while (end < limit && sums[end] == sums[first])
        end++;
    return end;
}

static void list_table(struct process *process, const struct counted_kernel *kernel,
                       struct fields table) {
    struct launch_space *space = space_of(process);
    size_t group_count = take_below(process->journal, &table, COUNTER_PLACES + 1);
    while (space->column_count < kernel->column_count)
        ARENA_PUSH(process->builder->arena, space->columns, space->column_count,
                   arena_array(process->builder->arena, COUNTER_PLACES, sizeof(uint64_t)));
    for (size_t i = 0; i < kernel->column_count; i++)
        read_column(process, &table, space->columns[i], group_count);
    for (size_t first = 0, end; first < group_count; first = end) {
        end = group_count;
        for (size_t i = 0; i < kernel->column_count; i++) {
            kernel->key[KEY_SUMS + i] = space->columns[i][first];
            end = end_of_equals(space->columns[i], first, end);
        }
        numbers_add(&space->list, (int64_t)find_row(process, kernel), end - first);
    }
}

static void list_groups(struct process *process, const struct subject *launch,
                        const struct counted_kernel *kernel) {
    struct launch_space *space = space_of(process);
    if (kernel->column_count == 0)
        numbers_add(&space->list, (int64_t)find_row(process, kernel), launch->done);
    for (size_t i = 0, count = sort_pieces(process, launch->pieces); i < count; i++)
        (space->pieces[i].is_table ? list_table : list_run)(process, kernel, space->pieces[i].rest);
}

static size_t read_buffers(const struct process *process, struct fields *fields,
                           const struct counted_kernel *kernel) {
    for (size_t i = 0; i < kernel->buffer_count; i++) {
        struct recorded_buffer *buffer = &kernel->buffers[i];
        buffer->name = kernel->buffer_names[i];
        buffer->size = take_number(process->journal, fields);
        buffer->placement = take_below(process->journal, fields, PLACEMENT_COUNT);
        buffer->is_overridden = take_number(process->journal, fields);
        buffer->unit = take_number(process->journal, fields);
    }
    return dictionary_add(&process->builder->buffer_arrays, process->builder->arena,
                          kernel->buffers, kernel->buffer_count * sizeof *kernel->buffers);
}

/* Returns its number plus 1, or 0 if its record was lost. */
static size_t read_footprint(const struct process *process, struct subject *launch) {
    if (launch->footprint || launch->sample_kind != JOURNAL_FOOTPRINT)
        return launch->footprint;
    struct builder *builder = process->builder;
    struct fields fields = launch->sample;
    size_t stream_count = take_count(process->journal, &fields),
           size = footprint_size(stream_count);
    struct footprint *footprint = arena_allocate(builder->arena, size);
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        ((uint64_t *)footprint)[i] = take_number(process->journal, &fields);
    bool is_sound = footprint->stream_count == stream_count;
    for (size_t i = 0; i < stream_count; i++)
        is_sound &= footprint->streams[i].kind < STREAM_KIND_COUNT;
    if (!is_sound)
        journal_refuse(process->journal);
    launch->footprint =
        1 + (uint32_t)dictionary_add(&builder->footprints, builder->arena, footprint, size);
    return launch->footprint;
}

static void read_sample(const struct process *process, const struct subject *launch,
                        struct recorded_command *command) {
    struct subject *sampled = &process->subjects[launch - process->subjects];
    if (launch->sample_kind == JOURNAL_LIKENESS) {
        struct fields fields = launch->sample;
        sampled = take_subject(process, &fields);
        command->is_assumed = !take_number(process->journal, &fields);
    }
    command->footprint = read_footprint(process, sampled);
}

void read_launch(struct process *process, const struct subject *launch,
                 struct recorded_command *command) {
    const struct journal *journal = process->journal;
    struct fields fields = launch->work;
    const struct subject *subject = take_subject(process, &fields);
    if (!subject->is_kernel) /* its record was lost, which a note will say */
        return;
    const struct counted_kernel *kernel = subject->kernel;
    uint64_t group_count = take_number(journal, &fields);
    command->kind = RUN_LAUNCH;
    command->name = kernel->name;
    command->kernel = kernel->number;
    command->group_size = take_number(journal, &fields);
    command->local_memory_size = take_number(journal, &fields);
    command->may_wait = take_number(journal, &fields);
    command->held_count = take_number(journal, &fields);
    command->reserved_count = take_number(journal, &fields);
    size_t pinned_count = take_count(journal, &fields);
    command->is_pinned = pinned_count > 0;
    if (command->is_pinned)
        command->pinned = read_pe_set(process, &fields, pinned_count, (unsigned)command->root);
    command->buffers = read_buffers(process, &fields, kernel);
    read_sample(process, launch, command);

    kernel->key[KEY_KERNEL] = (uint64_t)(subject - process->subjects);
    kernel->key[KEY_BUFFERS] = command->buffers;
    kernel->key[KEY_GROUP_SIZE] = command->group_size;
    if (launch->done == group_count)
        list_groups(process, launch, kernel);
    else
        process->unfinished_count++;
    command->groups = builder_add_text(process->builder, numbers_finish(&space_of(process)->list));
}
