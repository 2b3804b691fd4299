/* The rules of held PEs, one small scenario each. */
#include "scheduler/holds.h"
#include "scheduler/scheduler.h"
#include "tests/check.h"

enum kernel { CONTROL, CAMERA, OTHER };
enum kind { ELASTIC, WAITING, GANG, RESERVED };

struct launch {
    struct job job;
    struct hold_view view;
    uint64_t pes; /* that it has now */
};

static struct scheduler *scheduler;
static struct holds holds;
static struct pe_set all;

static void begin(unsigned pe_count) {
    scheduler_destroy(scheduler);
    scheduler = scheduler_create(pe_count, SCHEDULE_RESERVE, 2);
    CHECK(scheduler);
    holds_clear(&holds, pe_count);
    pe_set_fill(&all, pe_count);
}

static struct pe_set set_of(uint64_t bits) {
    return (struct pe_set){1, {bits}};
}

/* No recall is answered, as if every work-group were long. */
static void settle(void) {
    struct decision decision;
    while (scheduler_decide(scheduler, &decision))
        for (unsigned i = 0; decision.kind == DECISION_GRANT && i < decision.count; i++)
            CONTAINER_OF(decision.job, struct launch, job)->pes |= UINT64_C(1) << decision.pes[i];
}

static bool try_on(const struct pe_set *device, const struct pe_set *allowed, struct launch *launch,
                   enum kernel kernel, enum kind kind, unsigned count) {
    *launch = (struct launch){.job = {allowed, count, kind == RESERVED, kind == GANG}};
    holds_view(&holds, kernel, device, &launch->view);
    if (!holds_confine(&launch->view, &launch->job, kind == WAITING || kind == GANG))
        return false;
    scheduler_submit(scheduler, &launch->job);
    settle();
    return true;
}

/* Returns the PEs that it gets at once. */
static uint64_t start(struct launch *launch, enum kernel kernel, enum kind kind, unsigned count) {
    CHECK(try_on(&all, &all, launch, kernel, kind, count));
    return launch->pes;
}

static void finish(struct launch *launch) {
    scheduler_finish(scheduler, &launch->job);
    settle();
}

static void held_pes_go_to_their_kernel_alone(void) {
    begin(8);
    CHECK(holds_set(&holds, CONTROL, 2, &all) && holds_set(&holds, CAMERA, 1, &all));
    struct launch other, control[3], camera;
    CHECK_EQUAL(start(&other, OTHER, ELASTIC, 8), 0x1f);
    for (unsigned i = 0; i < 3; i++) {
        CHECK_EQUAL(start(control, CONTROL, ELASTIC, 100), 0xc0);
        finish(control);
    }
    CHECK_EQUAL(other.pes, 0x1f);
    CHECK_EQUAL(start(&camera, CAMERA, ELASTIC, 8), 0x20);
    finish(&other);
    CHECK_EQUAL(start(&control[0], CONTROL, ELASTIC, 1), 0x40);
    CHECK_EQUAL(start(&control[1], CONTROL, RESERVED, 1), 0x80);
    CHECK_EQUAL(start(&control[2], CONTROL, ELASTIC, 1), 0);
    finish(&control[1]);
    CHECK_EQUAL(control[2].pes, 0x80);
}

static void no_waiting_launch_is_in_the_way(enum kind kind) {
    enum { COUNT = 64 };
    begin(8);
    CHECK(holds_set(&holds, CONTROL, 1, &all));
    static struct launch first, large, pinned[COUNT], control;
    static struct pe_set sets[COUNT];
    start(&first, OTHER, RESERVED, 1);
    start(&large, OTHER, RESERVED, 7);
    for (unsigned i = 0; i < COUNT; i++) {
        sets[i] = set_of(2 * i + 1);
        CHECK(try_on(&all, &sets[i], &pinned[i], OTHER, RESERVED,
                     (unsigned)__builtin_popcount(2 * i + 1)));
    }
    for (unsigned i = 0; i < 2 * SCHEDULER_PASS_LIMIT; i++) {
        CHECK_EQUAL(start(&control, CONTROL, kind, 1), 0x80);
        finish(&control);
    }
    CHECK_EQUAL(large.job.passes, 0);
}

static void a_launch_that_needs_more_takes_its_own_first(enum kind kind) {
    begin(8);
    CHECK(holds_set(&holds, CONTROL, 4, &all));
    struct launch control, other;
    CHECK_EQUAL(start(&control, CONTROL, kind, 6), 0xf3);
    CHECK_EQUAL(start(&other, OTHER, RESERVED, 2), 0x0c);
}

static void launches_that_may_wait_for_each_other_overflow(void) {
    begin(4);
    CHECK(holds_set(&holds, CONTROL, 1, &all));
    struct launch first, second;
    CHECK_EQUAL(start(&first, CONTROL, WAITING, 1), 0x8);
    CHECK_EQUAL(start(&second, CONTROL, WAITING, 1), 0x1);
}

static void holds_leave_a_pe_for_other_kernels(void) {
    begin(8);
    CHECK(!holds_set(&holds, CONTROL, 8, &all));
    CHECK(holds_set(&holds, CONTROL, 4, &all));
    CHECK_EQUAL(holds_most(&holds, CAMERA, &all), 3);
    CHECK(!holds_set(&holds, CAMERA, 4, &all));
    CHECK_EQUAL(holds.shared.words[0], 0x0f);
    CHECK(holds_set(&holds, CONTROL, 7, &all));
    CHECK_EQUAL(holds.shared.words[0], 0x01);
    begin(1);
    CHECK(!holds_set(&holds, CONTROL, 1, &all) && holds_set(&holds, CONTROL, 0, &all));
}

static void launches_that_could_never_run_are_refused(void) {
    begin(8);
    CHECK(holds_set(&holds, CONTROL, 2, &all) && holds_set(&holds, CAMERA, 1, &all));
    struct launch launch;
    struct pe_set pair = set_of(0x41), top = set_of(0xe0);
    CHECK(!try_on(&all, &all, &launch, OTHER, RESERVED, 6));
    CHECK(!try_on(&all, &all, &launch, OTHER, GANG, 6));
    CHECK(!try_on(&all, &all, &launch, CONTROL, RESERVED, 8));
    CHECK(!try_on(&all, &pair, &launch, OTHER, RESERVED, 2));
    CHECK(!try_on(&top, &top, &launch, OTHER, ELASTIC, 1));
    CHECK(try_on(&all, &pair, &launch, CONTROL, RESERVED, 2));
    CHECK_EQUAL(launch.pes, 0x41);
}

static void a_sub_device_has_the_held_pes_within_it(void) {
    begin(8);
    struct pe_set low = set_of(0x0f), high = set_of(0xf0), odd = set_of(0xaa);
    CHECK(!holds_set(&holds, CONTROL, 5, &low) && holds_set(&holds, CONTROL, 2, &low));
    struct launch part, none;
    CHECK(try_on(&odd, &odd, &part, CONTROL, ELASTIC, 4) && part.pes == 0x08);
    CHECK(try_on(&high, &high, &none, CONTROL, ELASTIC, 4) && none.pes == 0xf0);
}

static void a_change_leaves_earlier_launches_as_they_were(void) {
    begin(4);
    struct launch first, whole, control, later;
    start(&first, OTHER, RESERVED, 1);
    start(&whole, OTHER, RESERVED, 4);
    CHECK(holds_set(&holds, CONTROL, 1, &all));
    finish(&first);
    CHECK_EQUAL(whole.pes, 0xf);
    start(&control, CONTROL, ELASTIC, 4);
    CHECK(holds_set(&holds, CONTROL, 0, &all));
    finish(&whole);
    CHECK_EQUAL(control.pes, 0x8);
    finish(&control);
    CHECK_EQUAL(start(&later, OTHER, ELASTIC, 4), 0xf);
}

int main(void) {
    held_pes_go_to_their_kernel_alone();
    no_waiting_launch_is_in_the_way(ELASTIC);
    no_waiting_launch_is_in_the_way(WAITING);
    a_launch_that_needs_more_takes_its_own_first(RESERVED);
    a_launch_that_needs_more_takes_its_own_first(GANG);
    launches_that_may_wait_for_each_other_overflow();
    holds_leave_a_pe_for_other_kernels();
    launches_that_could_never_run_are_refused();
    a_sub_device_has_the_held_pes_within_it();
    a_change_leaves_earlier_launches_as_they_were();
    scheduler_destroy(scheduler);
    return 0;
}
