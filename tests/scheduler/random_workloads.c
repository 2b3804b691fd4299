/* Seeded random workloads on a simulated array. No PE is held twice, reservations are exact,
 * dependencies hold, and everything finishes although other jobs never stop arriving, and
 * although some wait for others. */
#include "common/hash.h"
#include "scheduler/scheduler.h"
#include "tests/check.h"

enum { TASK_COUNT = 60, RIVAL_COUNT = 4, SET_COUNT = 12, STEP_LIMIT = 200000 };

struct task {
    struct job job;
    unsigned asked, groups_left, groups_running, held;
    bool reserved, is_gang, is_submitted, is_done;
    struct task *after;
    struct task *awaited;  /* its work-groups do not end before that has */
    struct task *consumer; /* that must be running before it is submitted */
};

struct simulated_pe {
    struct task *owner;
    unsigned busy_steps;
    bool is_recalled;
};

static struct {
    uint64_t random, trace;
    unsigned pe_count;
    enum scheduler_policy policy;
    struct scheduler *scheduler;
    struct pe_set sets[SET_COUNT];
    struct simulated_pe pes[PE_SET_CAPACITY];
    /* Rivals are small jobs that come back as soon as they finish. */
    struct task tasks[TASK_COUNT + RIVAL_COUNT];
} world;

static unsigned random_below(unsigned limit) {
    world.random = hash_word(world.random, 0x5eed);
    CHECK(limit > 0);
    return (unsigned)(world.random >> 32) % limit;
}

static void invent_sets(void) {
    pe_set_fill(&world.sets[0], world.pe_count);
    for (unsigned i = 1; i < SET_COUNT; i++) {
        pe_set_clear(&world.sets[i], world.pe_count);
        for (unsigned n = 1 + random_below(world.pe_count); n > 0; n--)
            pe_set_add(&world.sets[i], random_below(world.pe_count));
    }
}

static void invent_task(struct task *task, bool is_rival) {
    const struct pe_set *allowed = &world.sets[random_below(2) ? 0 : random_below(SET_COUNT)];
    unsigned size = pe_set_count_common(allowed, allowed, PE_SET_CAPACITY);
    unsigned asked = random_below(4) ? 1 + random_below(size) : size;
    *task = (struct task){.job.allowed = allowed,
                          .asked = is_rival ? 1 + (asked - 1) / 4 : asked,
                          .reserved = random_below(2)};
    task->groups_left = 1 + random_below(3 * task->asked);
    task->is_gang = !task->reserved && random_below(4) == 0;
}

/* The first task waits for a chain of producers, each of which fits beside it. */
static void invent_consumer(void) {
    struct task *consumer = world.tasks;
    unsigned last = 1 + random_below(TASK_COUNT / 2);
    for (struct task *task = consumer; task <= consumer + last; task++) {
        unsigned room = task == consumer ? world.pe_count - 1 : world.pe_count - consumer->asked;
        *task = (struct task){.job.allowed = world.sets,
                              .asked = 1 + random_below(room),
                              .groups_left = 1,
                              .reserved = task == consumer || random_below(4)};
        task->after = task > consumer + 1 ? task - 1 : NULL;
        task->consumer = task > consumer ? consumer : NULL;
    }
    consumer->awaited = consumer + last;
}

static void submit(struct task *task) {
    task->job.pe_count = task->asked;
    task->job.reserved = task->reserved;
    task->job.is_gang = task->is_gang;
    task->is_submitted = true;
    scheduler_submit(world.scheduler, &task->job);
}

static void start_group(struct simulated_pe *pe) {
    if (pe->owner->groups_left == 0)
        return;
    pe->owner->groups_left--;
    pe->owner->groups_running++;
    pe->busy_steps = 1 + random_below(4);
}

static void take_grant(struct task *task, const struct decision *decision) {
    CHECK(task->is_submitted && !task->is_done && (!task->after || task->after->is_done));
    if (world.policy == SCHEDULE_EXCLUSIVE)
        for (unsigned id = 0; id < world.pe_count; id++)
            CHECK(!world.pes[id].owner);
    else if (task->reserved)
        CHECK(task->held == 0 && decision->count == task->asked);
    else
        CHECK(task->held + decision->count <= task->asked);
    for (unsigned i = 0; i < decision->count; i++) {
        struct simulated_pe *pe = &world.pes[decision->pes[i]];
        CHECK(!pe->owner && pe_set_has(task->job.allowed, decision->pes[i]));
        *pe = (struct simulated_pe){.owner = task};
        task->held++;
        start_group(pe);
    }
}

static void take_decisions(void) {
    struct decision decision;
    while (scheduler_decide(world.scheduler, &decision)) {
        struct task *task = CONTAINER_OF(decision.job, struct task, job);
        CHECK(decision.count > 0);
        world.trace = hash_word(world.trace, (uint64_t)(task - world.tasks) << 32 |
                                                 decision.count << 16 | decision.pes[0]);
        if (decision.kind == DECISION_GRANT)
            take_grant(task, &decision);
        for (unsigned i = 0; decision.kind == DECISION_RECALL && i < decision.count; i++) {
            struct simulated_pe *pe = &world.pes[decision.pes[i]];
            CHECK(pe->owner == task && !task->reserved && !task->is_gang && !pe->is_recalled);
            pe->is_recalled = true;
        }
    }
}

static void finish(struct task *task) {
    for (unsigned id = 0; id < world.pe_count; id++)
        if (world.pes[id].owner == task)
            world.pes[id].owner = NULL;
    task->is_done = true;
    scheduler_finish(world.scheduler, &task->job);
}

static void step_pe(unsigned id) {
    struct simulated_pe *pe = &world.pes[id];
    struct task *task = pe->owner;
    if (!task)
        return;
    if (task->awaited && !task->awaited->is_done)
        return;
    if (pe->busy_steps > 0) {
        if (--pe->busy_steps > 0)
            return;
        task->groups_running--;
    }
    if (task->groups_left + task->groups_running == 0) {
        finish(task);
    } else if (pe->is_recalled) {
        pe->owner = NULL;
        task->held--;
        scheduler_yield(world.scheduler, id);
    } else {
        start_group(pe);
    }
}

/* Returns how many tasks are still to finish. */
static unsigned admit_tasks(void) {
    unsigned unfinished = 0;
    for (struct task *task = world.tasks; task < world.tasks + TASK_COUNT + RIVAL_COUNT; task++) {
        bool is_rival = task >= world.tasks + TASK_COUNT;
        if (is_rival && task->is_done)
            invent_task(task, true);
        if (!task->is_submitted && (!task->after || task->after->is_done) &&
            (!task->consumer || task->consumer->held > 0) && (is_rival || random_below(8) == 0))
            submit(task);
        unfinished += !is_rival && !task->is_done;
    }
    return unfinished;
}

/* Returns a hash of the decisions. */
static uint64_t simulate(uint64_t seed, unsigned pe_count, enum scheduler_policy policy) {
    memset(&world, 0, sizeof world);
    world.random = seed;
    world.pe_count = pe_count;
    world.policy = policy;
    world.scheduler = scheduler_create(pe_count, policy, seed % 3 ? pe_count : 2);
    CHECK(world.scheduler);
    invent_sets();
    for (unsigned i = 0; i < TASK_COUNT + RIVAL_COUNT; i++) {
        invent_task(&world.tasks[i], i >= TASK_COUNT);
        if (i > 0 && i < TASK_COUNT && random_below(2))
            world.tasks[i].after = &world.tasks[random_below(i)];
    }
    /* Without ticks it is as in the timing model, where no job waits for another. */
    bool has_ticks = policy == SCHEDULE_RESERVE && pe_count > 1 && random_below(3);
    if (has_ticks)
        invent_consumer();
    unsigned tick_steps = 1 + random_below(6);
    for (unsigned step = 0; admit_tasks() > 0; step++) {
        CHECK(step < STEP_LIMIT);
        take_decisions();
        if (has_ticks && step % tick_steps == 0 && scheduler_wants_ticks(world.scheduler))
            scheduler_tick(world.scheduler);
        take_decisions();
        for (unsigned id = 0; id < pe_count; id++) {
            step_pe(id);
            if (random_below(pe_count) < 4)
                take_decisions();
        }
    }
    scheduler_destroy(world.scheduler);
    return world.trace;
}

int main(void) {
    const unsigned sizes[] = {1, 2, 3, 7, 23, 64, 65, 200};
    for (uint64_t seed = 1; seed <= 320; seed++) {
        unsigned pe_count = sizes[seed % COUNT_OF(sizes)];
        simulate(seed, pe_count, seed % 11 == 0 ? SCHEDULE_EXCLUSIVE : SCHEDULE_RESERVE);
    }
    uint64_t trace = simulate(7, PE_SET_CAPACITY, SCHEDULE_RESERVE);
    CHECK(trace == simulate(7, PE_SET_CAPACITY, SCHEDULE_RESERVE));
    return 0;
}
