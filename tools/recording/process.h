/* One process's journal, sorted by what each record is about, while it is added to a builder. */
#ifndef MANYCL_TOOLS_RECORDING_PROCESS_H
#define MANYCL_TOOLS_RECORDING_PROCESS_H

#include "tools/recording/builder.h"
#include "tools/recording/journal_reader.h"

/* A JOURNAL_RUN or JOURNAL_TABLE record. */
struct piece {
    uint64_t first_group;
    bool is_table;
    struct fields rest;
    struct piece *next;
};

/* What the journal has under one number. */
struct subject {
    struct fields work;   /* the record of a launch or a transfer */
    struct fields sample; /* a launch's footprint, or which one it takes */
    struct fields order;  /* the record that makes it a command of the run, if there is one */
    union {
        struct piece *pieces;
        struct queue *queue;
        const struct counted_kernel *kernel;
    };
    uint64_t done;             /* work-groups of a launch; 1 for a transfer that was made */
    uint32_t place, last_user; /* in the run: its own, and that of its latest dependent plus 1 */
    uint32_t name;             /* a text */
    uint32_t footprint;        /* its number among the builder's plus 1, once it is read */
    uint8_t root, work_kind, order_kind, sample_kind;
    bool is_queue, is_kernel;
};

struct process {
    struct builder *builder;
    const struct journal *journal;
    struct subject *subjects;
    size_t subject_count;
    uint64_t end_time;
    size_t unfinished_count;
    struct launch_space *launch_space;
};

static inline struct subject *take_subject(const struct process *process, struct fields *fields) {
    uint64_t number = take_number(process->journal, fields);
    return &process->subjects[number < process->subject_count ? number : 0];
}

/* In launches.c. */

const struct counted_kernel *read_kernel(const struct process *process, struct fields fields);

/* Returns its number among the builder's sets. */
size_t read_pe_set(struct process *process, struct fields *fields, size_t count, unsigned root);

/* Fills in all that the launch's own records say. */
void read_launch(struct process *process, const struct subject *launch,
                 struct recorded_command *command);

/* In ordering.c. */

struct queue *read_queue(struct process *process, struct fields fields);

/* Adds the process's commands to the run. Those that follow nothing else follow `origin`, unless
 * that is SIZE_MAX. */
void add_commands(struct process *process, size_t origin);

/* Makes the builder's next command follow all that the process enqueued. */
void depend_on_queues(const struct process *process);

#endif
