/* The inside of a replay, which these files share:
 *   replay_setup.c   prices a run for its profiles, once
 *   replay.c         plays the graph of commands, the transfers and the clock
 *   replay_pes.c     plays the work-groups, on the PEs that the scheduler grants
 *   replay_costs.c   prices work-groups, among the others that are running
 *   replay_usage.c   keeps account of what each command did, for reports
 *
 * Whatever takes time is an activity: a cohort's work-groups, or one step of a command. Activities
 * are numbered by their cohort's first slot, and after all the slots by their command. */
#ifndef MANYCL_MODEL_REPLAY_STATE_H
#define MANYCL_MODEL_REPLAY_STATE_H

#include "common/arena.h"
#include "common/settings.h"
#include "model/bandwidth.h"
#include "model/replay.h"
#include "scheduler/holds.h"

struct activity {
    picoseconds own_end;
    unsigned streams;
    unsigned memories_left; /* that have yet to serve it */
    enum bound held_by;     /* BOUND_COMPUTING if nothing has held it beyond its own time */
};

/* A PE. A cohort is PEs of one class that began equal work-groups together and so end together,
 * which lets a thousand PEs cost one event. */
struct slot {
    unsigned device, class_index;
    pe_id pe, next_in_cohort;
    bool is_recalled;
    picoseconds span_start;

    /* Of the cohort that it leads. */
    size_t command;
    unsigned cohort_size;
    bool awaits_launch;
    size_t stretch;
    picoseconds began;
    struct cost cost;
    uint64_t pressure, loads[MEMORY_KIND_COUNT]; /* that it has added to its array's */
    uint64_t bytes[MEMORY_KIND_COUNT];           /* under wants_usage */
    double joules;                               /* likewise */
    size_t last_flow;                            /* likewise; counted from 1 */
};

/* Transfers take a channel in the order in which they ask for it. */
struct dma_channel {
    size_t first, last; /* the first has the channel */
};

struct array_state {
    struct profile profile;
    unsigned pe_count;
    struct pe_set all_pes;
    struct slot *slots;

    struct scheduler *scheduler;
    struct holds holds;
    bool has_news;        /* for the scheduler, since it last decided */
    unsigned job_count;   /* submitted and unfinished */
    size_t last_releaser; /* of a PE */
    struct bandwidth memories[MEMORY_KIND_COUNT];
    picoseconds demands[MEMORY_KIND_COUNT]; /* so far */
    bool is_crowded;                        /* a work-group's cost depends on the others that run */
    struct crowd crowds[MEMORY_KIND_COUNT];
    uint64_t pressure;
    struct dma_channel channels[2];
};

/* One for each kernel and set of PEs that it is launched on. */
struct kernel_view {
    struct kernel_view *next; /* of the same kernel */
    const struct pe_set *pes;
    uint64_t play; /* in which `view` was last found */
    struct hold_view view;
};

/* What stays the same from play to play. */
struct prepared_command {
    size_t *successors, successor_count;
    const struct pe_set *pes, *pinned_pes;
    unsigned pe_count, pinned_count;
    struct kernel_view *view;
    uint64_t group_count;
    struct launch_use use;
    bool meets_caches;  /* so its rates depend on its PEs, and on its share of the cache */
    struct cost *costs; /* for each stretch, for each class of PEs, with the array to itself */
    unsigned rated_pes; /* what the rates were last found for */
    uint64_t rated_share;
};

enum phase { PHASE_BLOCKED, PHASE_COPYING_IN, PHASE_RUNNING, PHASE_COPYING_BACK };

struct command_state {
    enum phase phase;
    size_t blockers;

    size_t next_buffer; /* to consider for copying */
    struct run_transfer transfer;
    struct cost transfer_cost;
    struct dma_channel *channel; /* that it has or waits for, or NULL */
    size_t next_in_channel;
    picoseconds transfer_start;

    struct job job;
    bool has_pes;
    picoseconds submitted, launched;
    size_t stretch; /* the one that is being handed out, or the count of them */
    uint64_t left_in_stretch;
    unsigned working_pes, recalled_pes;
    uint64_t pressure;
    picoseconds turns_end; /* when its busiest line is free of atomics */
};

struct replay {
    struct arena arena;
    const struct run *run;
    struct array_state *arrays;
    size_t slot_count;
    struct slot *slots;
    struct prepared_command *prepared;

    const struct replay_options *options;
    picoseconds now;
    uint64_t steps, play_count;
    size_t ended_count, refused;
    bool refuses_holds;
    struct heap heap; /* of activities */
    struct activity *activities;
    struct command_state *states;
    struct command_timing *timings;
    pe_id *cohort_pes;      /* room to take one cohort apart */
    struct slot **starters; /* cohorts that begin at this moment, on crowded arrays */
    size_t starter_count;

    struct pe_span *spans;
    size_t span_count, span_capacity;
    struct usage *usages;
    struct flow *flows;
    size_t flow_count, flow_capacity;
    bool lacks_memory;
};

static inline struct array_state *array_of(const struct replay *replay, size_t command) {
    return &replay->arrays[replay->run->commands[command].device];
}

static inline const struct run_launch *launch_of(const struct replay *replay, size_t command) {
    return &replay->run->commands[command].launch;
}

/* Of replay.c. */
/* Returns `items` or a larger copy with room for one more, or NULL with `lacks_memory` set. */
void *make_room(struct replay *replay, void *items, size_t count, size_t *capacity, size_t size);
void begin_activity(struct replay *replay, size_t number, struct array_state *array,
                    const struct cost *cost, unsigned streams);
void launch_has_run(struct replay *replay, size_t command);

/* Of replay_pes.c. */
void submit_launch(struct replay *replay, size_t command);
void carry_out_decisions(struct replay *replay, struct array_state *array);
void cohort_is_due(struct replay *replay, struct slot *leader);

/* Of replay_costs.c. */
void price_launch(struct replay *replay, size_t command);
/* On a crowded array it only joins the starters, which all begin at the end of the moment. */
void begin_cohort(struct replay *replay, struct slot *leader);
void begin_starters(struct replay *replay);
void leave_crowds(struct replay *replay, const struct slot *leader);

/* Of replay_usage.c, under wants_usage. */
void account_work(struct replay *replay, struct slot *leader, const struct work *work);
void account_time(struct replay *replay, struct slot *leader);
void account_launch(struct replay *replay, size_t command);
void account_transfer(struct replay *replay, size_t command);

#endif
