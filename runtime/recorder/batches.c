/* A batch runs in slices whose tallies fit in the scratch. Those are summed for each work-group,
 * and neighbours with the same sums are written as one run. */
#include "runtime/recorder/batches.h"

#include "abi/tallies.h"
#include "runtime/recorder/journal.h"

#include <string.h>

/* The spare place in each column holds the sum that the current run's work-groups have. */
enum { RUN_PLACE = TALLY_PLACES, SUMS_AT_ONCE = 8 };

struct run_writer {
    uint64_t command;
    size_t column_count;
    uint64_t (*tallies)[TALLY_COLUMN_LENGTH];
    uint64_t first, length; /* of the current run */
    bool is_open;
    struct record record;
};

static void close_record(struct run_writer *writer) {
    if (writer->is_open)
        record_end(&writer->record);
    writer->is_open = false;
}

static bool open_record(struct run_writer *writer) {
    close_record(writer);
    writer->is_open =
        record_begin(&writer->record, JOURNAL_GROUPS, writer->command, 2 + writer->column_count, 0);
    if (writer->is_open)
        record_number(&writer->record, writer->first);
    return writer->is_open;
}

static void end_run(struct run_writer *writer) {
    bool has_room = writer->is_open && record_has_room(&writer->record, 1 + writer->column_count);
    if (writer->length == 0 || !(has_room || open_record(writer)))
        return;
    record_number(&writer->record, writer->length);
    for (size_t i = 0; i < writer->column_count; i++)
        record_number(&writer->record, writer->tallies[i][RUN_PLACE]);
    writer->first += writer->length;
    writer->length = 0;
}

/* Adds work-groups whose sums are at `place` in the columns. */
static void add_groups(struct run_writer *writer, size_t place, uint64_t count) {
    bool continues = writer->length > 0;
    for (size_t i = 0; continues && i < writer->column_count; i++)
        continues = writer->tallies[i][place] == writer->tallies[i][RUN_PLACE];
    if (!continues) {
        end_run(writer);
        for (size_t i = 0; i < writer->column_count; i++)
            writer->tallies[i][RUN_PLACE] = writer->tallies[i][place];
    }
    writer->length += count;
}

/* The inner loop has a fixed length so that compilers vectorise it. */
static uint64_t sum_of(const uint64_t *values, size_t count) {
    uint64_t sums[SUMS_AT_ONCE] = {0}, sum = 0;
    size_t done = 0;
    for (; done + SUMS_AT_ONCE <= count; done += SUMS_AT_ONCE)
#pragma GCC unroll 8
        for (size_t i = 0; i < SUMS_AT_ONCE; i++)
            sums[i] += values[done + i];
    for (; done < count; done++)
        sum += values[done];
    for (size_t i = 0; i < SUMS_AT_ONCE; i++)
        sum += sums[i];
    return sum;
}

/* Whether every work-group's tallies are those of the one before it, as they mostly are. */
static bool are_alike(const struct run_writer *writer, size_t group_count, size_t group_places) {
    for (size_t i = 0; i < writer->column_count; i++)
        if (memcmp(writer->tallies[i], writer->tallies[i] + group_places,
                   (group_count - 1) * group_places * sizeof(uint64_t)) != 0)
            return false;
    return true;
}

static void add_slice(struct run_writer *writer, size_t group_count, size_t group_places) {
    size_t distinct = are_alike(writer, group_count, group_places) ? 1 : group_count;
    for (size_t i = 0; group_places > 1 && i < writer->column_count; i++)
        for (size_t group = 0; group < distinct; group++)
            writer->tallies[i][group] =
                sum_of(writer->tallies[i] + group * group_places, group_places);
    for (size_t group = 0; group < distinct; group++)
        add_groups(writer, group, distinct == 1 ? group_count : 1);
}

static void run_counted(const struct pe_command *command, const struct kernel_code *code,
                        struct pe_context *pe, uint64_t first, uint64_t end) {
    const struct array_launch *launch = &command->launch;
    struct run_writer writer = {.command = command->event.number,
                                .column_count = tally_column_count(command->tallies.plan),
                                .tallies = pe->scratch,
                                .first = first};
    unsigned group_places = command->tallies.group_places;
    unsigned most = TALLY_PLACES / group_places;
    most -= most % (unsigned)launch->group_granule;
    for (uint64_t count; first < end; first += count) {
        count = smaller_of(most, end - first);
        code->entry(&launch->kernel, pe, first, first + count);
        add_slice(&writer, count, group_places);
    }
    end_run(&writer);
    close_record(&writer);
}

void record_batch(struct array_launch *launch, const struct kernel_code *code,
                  struct pe_context *pe, uint64_t first_group, uint64_t end_group) {
    const struct pe_command *command = CONTAINER_OF(launch, struct pe_command, launch);
    uint64_t start = time_now();
    if (command->tallies.plan && command->tallies.plan->counter_count > 0)
        run_counted(command, code, pe, first_group, end_group);
    else
        code->entry(&launch->kernel, pe, first_group, end_group);
    struct record record;
    if (!record_begin(&record, JOURNAL_BATCH, command->event.number, 4, 0))
        return;
    record_number(&record, start);
    record_number(&record, time_now() - start);
    record_number(&record, pe->id);
    /* A cancelled batch leaves its tallies unfinished, so its launch must not seem whole. */
    record_number(&record, atomic_load(&pe->cancel) ? 0 : end_group - first_group);
    record_end(&record);
}
