/* A batch runs in slices whose counters fit in the scratch. Those are summed for each work-group.
 * Slices in which all work-groups are alike join a run, and the others are written as tables. */
#include "runtime/recorder/batches.h"

#include "abi/counters.h"
#include "runtime/recorder/journal.h"
#include "runtime/recorder/sampling.h"

#include <string.h>

/* The spare places of a column: the sum that the run's work-groups have, and a table's width. */
enum { RUN_PLACE = COUNTER_PLACES, WIDTH_PLACE };

/* Inner loops of this fixed length get vectorised. */
enum { AT_ONCE = 8 };

struct group_writer {
    uint64_t command;
    size_t column_count;
    uint64_t (*counters)[COUNTER_COLUMN_LENGTH];
    uint64_t first, run_length; /* the work-groups that are not yet written */
};

static void end_run(struct group_writer *writer) {
    struct record record;
    if (writer->run_length > 0 &&
        record_begin(&record, JOURNAL_RUN, writer->command, 2 + writer->column_count, 0)) {
        record_number(&record, writer->first);
        record_number(&record, writer->run_length);
        for (size_t i = 0; i < writer->column_count; i++)
            record_number(&record, writer->counters[i][RUN_PLACE]);
        record_end(&record);
    }
    writer->first += writer->run_length;
    writer->run_length = 0;
}

/* Adds work-groups that all have the sums at the top of the columns. */
static void add_to_run(struct group_writer *writer, size_t group_count) {
    for (size_t i = 0; writer->run_length > 0 && i < writer->column_count; i++)
        if (writer->counters[i][0] != writer->counters[i][RUN_PLACE])
            end_run(writer);
    for (size_t i = 0; i < writer->column_count; i++)
        writer->counters[i][RUN_PLACE] = writer->counters[i][0];
    writer->run_length += group_count;
}

/* The bits that the largest value needs. */
static size_t width_of(const uint64_t *values, size_t count) {
    uint64_t bits[AT_ONCE] = {0}, all = 1;
    size_t done = 0;
    for (; done + AT_ONCE <= count; done += AT_ONCE)
#pragma GCC unroll 8
        for (size_t i = 0; i < AT_ONCE; i++)
            bits[i] |= values[done + i];
    for (; done < count; done++)
        all |= values[done];
    for (size_t i = 0; i < AT_ONCE; i++)
        all |= bits[i];
    return 64 - (size_t)__builtin_clzll(all);
}

static void merge_shifted(uint64_t *restrict words, const uint64_t *restrict values, size_t count,
                          size_t shift) {
    size_t done = 0;
    for (; done + AT_ONCE <= count; done += AT_ONCE)
#pragma GCC unroll 8
        for (size_t i = 0; i < AT_ONCE; i++)
            words[done + i] |= values[done + i] << shift;
    for (; done < count; done++)
        words[done] |= values[done] << shift;
}

/* Packs the column in place, since a fresh page of the journal costs more than that. */
static void record_column(struct record *record, uint64_t *values, size_t count, size_t width) {
    size_t word_count = table_word_count(count, width), shift = width;
    for (size_t first = word_count; first < count; first += word_count, shift += width)
        merge_shifted(values, values + first, smaller_of(word_count, count - first), shift);
    record_number(record, width);
    record->next = mempcpy(record->next, values, word_count * sizeof *values);
}

static void write_table(struct group_writer *writer, size_t group_count) {
    end_run(writer);
    size_t size = 0;
    for (size_t i = 0; i < writer->column_count; i++) {
        writer->counters[i][WIDTH_PLACE] = width_of(writer->counters[i], group_count);
        size += table_word_count(group_count, writer->counters[i][WIDTH_PLACE]) * sizeof(uint64_t);
    }
    struct record record;
    if (record_begin(&record, JOURNAL_TABLE, writer->command, 2 + writer->column_count, size)) {
        record_number(&record, writer->first);
        record_number(&record, group_count);
        for (size_t i = 0; i < writer->column_count; i++)
            record_column(&record, writer->counters[i], group_count,
                          writer->counters[i][WIDTH_PLACE]);
        record_end(&record);
    }
    writer->first += group_count;
}

static uint64_t sum_of(const uint64_t *values, size_t count) {
    uint64_t sums[AT_ONCE] = {0}, sum = 0;
    size_t done = 0;
    for (; done + AT_ONCE <= count; done += AT_ONCE)
#pragma GCC unroll 8
        for (size_t i = 0; i < AT_ONCE; i++)
            sums[i] += values[done + i];
    for (; done < count; done++)
        sum += values[done];
    for (size_t i = 0; i < AT_ONCE; i++)
        sum += sums[i];
    return sum;
}

/* Whether every work-group's counters are those of the one before it, as they mostly are. */
static bool are_alike(const struct group_writer *writer, size_t group_count, size_t group_places) {
    for (size_t i = 0; i < writer->column_count; i++)
        if (memcmp(writer->counters[i], writer->counters[i] + group_places,
                   (group_count - 1) * group_places * sizeof(uint64_t)) != 0)
            return false;
    return true;
}

static void add_slice(struct group_writer *writer, size_t group_count, size_t group_places) {
    size_t distinct = are_alike(writer, group_count, group_places) ? 1 : group_count;
    for (size_t i = 0; group_places > 1 && i < writer->column_count; i++)
        for (size_t group = 0; group < distinct; group++)
            writer->counters[i][group] =
                sum_of(writer->counters[i] + group * group_places, group_places);
    (distinct == 1 ? add_to_run : write_table)(writer, group_count);
}

static void run_counted(const struct pe_command *command, const struct kernel_code *code,
                        struct pe_context *pe, uint64_t first, uint64_t end) {
    const struct array_launch *launch = &command->launch;
    struct group_writer writer = {.command = command->event.notes.number,
                                  .column_count = counter_column_count(command->counters.plan),
                                  .counters = pe->scratch,
                                  .first = first};
    unsigned group_places = command->counters.group_places;
    unsigned most = COUNTER_PLACES / group_places;
    most -= most % (unsigned)launch->group_granule;
    for (uint64_t count; first < end; first += count) {
        count = smaller_of(most, end - first);
        code->entry(&launch->kernel, pe, first, first + count);
        add_slice(&writer, count, group_places);
    }
    end_run(&writer);
}

void record_batch(struct array_launch *launch, const struct kernel_code *code,
                  struct pe_context *pe, uint64_t first_group, uint64_t end_group) {
    struct pe_command *command = CONTAINER_OF(launch, struct pe_command, launch);
    ensure_sample(command);
    uint64_t start = time_now();
    if (command->counters.plan && command->counters.plan->counter_count > 0)
        run_counted(command, code, pe, first_group, end_group);
    else
        code->entry(&launch->kernel, pe, first_group, end_group);
    struct record record;
    if (!record_begin(&record, JOURNAL_BATCH, command->event.notes.number, 4, 0))
        return;
    record_number(&record, start);
    record_number(&record, time_now() - start);
    record_number(&record, pe->id);
    /* A cancelled batch leaves its counters unfinished, so its launch must not seem whole. */
    record_number(&record, atomic_load(&pe->cancel) ? 0 : end_group - first_group);
    record_end(&record);
}
