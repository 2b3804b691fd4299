/* The replay against hand calculation. At 1 GHz an operation takes 1 ns, and at 1 GB/s a byte. */
#include "tests/model/sketch.h"

#define PES(count) "[pe]\ncount = " #count "\nclock = 1 GHz\n"
#define BANDWIDTH "[shared_memory]\nbandwidth = 1 GB/s\n"
#define CARD                                                                                       \
    PES(4)                                                                                         \
    BANDWIDTH "[array_memory]\nsize = 10000\nbandwidth = 10 GB/s\n"                                \
              "[dma]\nsetup = 50 ns\nbandwidth = 0.5 GB/s\n"

static const struct replay_options as_recorded = {.policy = SCHEDULE_RESERVE, .wants_spans = true};
static const struct replay_options exclusive = {.policy = SCHEDULE_EXCLUSIVE};

static uint64_t play(struct sketch *sketch) {
    return sketch_play(sketch, NULL, as_recorded);
}

static struct groups computing(uint64_t count, uint64_t operations) {
    return (struct groups){count, operations, 0};
}

/* Also holds the replay against the closed form. */
static uint64_t time_alone(const char *profile, struct groups groups) {
    struct sketch *sketch = sketch_create(profile);
    sketch_launch(sketch, 'a', 0, groups);
    uint64_t time = play(sketch);
    struct work work = {.operations.of[OPERATION_INTEGER] = groups.operations};
    const struct profile *array = &sketch->devices[0].profile;
    work_add_traffic(&work, array, &(struct buffer_use){.memory = &array->shared_memory},
                     sketch->commands[0].launch.stretches->traffic);
    CHECK_EQUAL(cost_of_launch(array, NULL, &work, groups.count), time * NANOSECOND);
    sketch_destroy(sketch);
    return time;
}

static struct summary summarise(const struct sketch *sketch) {
    struct summary summary;
    CHECK(summary_make(&summary, &sketch->run, &sketch->devices[0].profile, &sketch->result));
    return summary;
}

#define CHECK_TIMING(sketch, command, ready_at, start_at, end_at)                                  \
    (CHECK_EQUAL((sketch)->result.timings[command].ready, (ready_at)*NANOSECOND),                  \
     CHECK_EQUAL((sketch)->result.timings[command].start, (start_at)*NANOSECOND),                  \
     CHECK_EQUAL((sketch)->result.timings[command].end, (end_at)*NANOSECOND))

static void equal_groups_take_rounds(void) {
    CHECK_EQUAL(time_alone(PES(4), computing(8, 100)), 200);
    CHECK_EQUAL(time_alone(PES(4), computing(9, 100)), 300);
    CHECK_EQUAL(time_alone(PES(4), computing(1, 100)), 100);
    CHECK_EQUAL(time_alone("launch = 30 ns\n" PES(4), computing(9, 100)), 330);
    CHECK_EQUAL(time_alone(PES(4) "integer = 2.5\n", computing(4, 100)), 250);
    CHECK_EQUAL(time_alone(PES(4096), computing(1000000, 100)), 24500);
}

static void reservations_save_two_rounds_of_seven(void) {
    struct sketch *sketch = sketch_create(PES(64));
    sketch_launch(sketch, 'a', 32, computing(136, 100));
    sketch_launch(sketch, 'b', 16, computing(72, 100));
    sketch_launch(sketch, 'c', 16, computing(72, 100));
    CHECK_EQUAL(sketch_play(sketch, NULL, exclusive), 700);
    CHECK_TIMING(sketch, 2, 0, 500, 700);
    CHECK_EQUAL(play(sketch), 500);
    struct summary summary = summarise(sketch);
    CHECK(summary.utilisation == 280.0 / 320);
    summary_free(&summary);
    CHECK_EQUAL(
        sketch_play(sketch, NULL, (struct replay_options){.reservations = (unsigned[]){8, 8, 99}}),
        1900);
    sketch_destroy(sketch);
}

static void bandwidth_limits_all_pes_together(void) {
    CHECK_EQUAL(time_alone(PES(1) BANDWIDTH, (struct groups){8, 100, 50}), 800);
    CHECK_EQUAL(time_alone(PES(2) BANDWIDTH, (struct groups){8, 100, 50}), 400);
    CHECK_EQUAL(time_alone(PES(8) BANDWIDTH, (struct groups){8, 100, 50}), 400);
    /* Four groups need 200 ns of the memory, and the fifth is then bound by its 100 operations. */
    CHECK_EQUAL(time_alone(PES(4) BANDWIDTH, (struct groups){5, 100, 50}), 300);
    /* 130 bytes are three bursts. */
    CHECK_EQUAL(time_alone(PES(1) "[shared_memory]\nlatency = 20 ns\nburst = 64\n",
                           (struct groups){2, 100, 130}),
                320);

    /* Each has half the bandwidth until the smaller is done. */
    struct sketch *sketch = sketch_create(PES(2) BANDWIDTH);
    sketch_launch(sketch, 'a', 1, (struct groups){1, 0, 100});
    sketch_launch(sketch, 'b', 1, (struct groups){1, 0, 300});
    CHECK_EQUAL(play(sketch), 400);
    CHECK_TIMING(sketch, 0, 0, 0, 200);
    CHECK_EQUAL(sketch->result.memory_busy[0][MEMORY_SHARED], 400 * NANOSECOND);
    sketch_destroy(sketch);
}

static void faster_pes_take_more_groups(void) {
    static const char slow_clock[] = PES(1) "[pe slow]\ncount = 2\nclock = 250 MHz\n";
    /* The fast PE runs four groups while each slow one runs one. */
    CHECK_EQUAL(time_alone(slow_clock, computing(6, 100)), 400);
    CHECK_EQUAL(time_alone(slow_clock, computing(7, 100)), 500);
    CHECK_EQUAL(time_alone(slow_clock, computing(8, 100)), 800);
    CHECK_EQUAL(time_alone(slow_clock, computing(1, 100)), 100);

    struct profile no_fpu = parsed_profile(PES(1) "float = 2\n" PES(1) "float = 40\n");
    struct work work = {.operations.of = {[OPERATION_FLOAT] = 10, [OPERATION_INTEGER] = 5}};
    CHECK_EQUAL(cost_of_group(&no_fpu, 0, &work).own, 25 * NANOSECOND);
    CHECK_EQUAL(cost_of_group(&no_fpu, 1, &work).own, 405 * NANOSECOND);
}

static void a_free_pe_takes_the_next_group(void) {
    struct sketch *sketch = sketch_create(PES(2));
    sketch_launch(sketch, 'a', 0, computing(1, 250));
    sketch_more_groups(sketch, 0, computing(4, 100));
    CHECK_EQUAL(play(sketch), 350);
    CHECK_EQUAL(sketch->result.timings[0].busy, 650 * NANOSECOND);
    CHECK_EQUAL(sketch->result.span_count, 2);
    CHECK_EQUAL(sketch->result.spans[0].first_pe, 1);
    CHECK_EQUAL(sketch->result.spans[0].end, 300 * NANOSECOND);
    sketch_destroy(sketch);
}

static void dependencies_make_the_critical_path(void) {
    struct sketch *sketch = sketch_create(PES(4));
    size_t top = sketch_launch(sketch, 'a', 0, computing(4, 100));
    size_t quick = sketch_launch(sketch, 'b', 2, computing(2, 50));
    size_t slow = sketch_launch(sketch, 'c', 2, computing(6, 100));
    size_t wait = sketch_command(sketch, RUN_HOST_WAIT);
    size_t last = sketch_launch(sketch, 'a', 0, computing(1, 10));
    sketch_dependency(sketch, top, quick);
    sketch_dependency(sketch, top, slow);
    sketch_dependency(sketch, slow, wait);
    sketch_dependency(sketch, quick, wait);
    sketch_dependency(sketch, wait, last);
    CHECK_EQUAL(play(sketch), 410);
    CHECK_TIMING(sketch, quick, 100, 100, 150);
    struct summary summary = summarise(sketch);
    CHECK_EQUAL(summary.path_length, 3);
    CHECK(summary.path[0] == top && summary.path[1] == slow && summary.path[2] == last);
    CHECK_EQUAL(summary.kernels[0].run, 110 * NANOSECOND);
    CHECK(summary.kernels[0].starved_count == 1 && summary.kernels[0].starved_groups == 1);
    CHECK_EQUAL(summary.kernels[1].starved_count, 0);
    summary_free(&summary);

    sketch_dependency(sketch, last, top);
    struct replay *circle = replay_create(&sketch->run, NULL);
    CHECK_EQUAL(replay_play(circle, &as_recorded, &sketch->result), REPLAY_CIRCULAR);
    replay_destroy(circle);
    sketch_destroy(sketch);
}

static void a_reservation_recalls_pes_between_groups(void) {
    struct sketch *sketch = sketch_create(PES(4) BANDWIDTH);
    size_t elastic = sketch_launch(sketch, 'a', 0, computing(12, 100));
    size_t delay = sketch_transfer(sketch, ROUTE_IN_SHARED, 15);
    size_t reserved = sketch_launch(sketch, 'b', 2, computing(4, 100));
    sketch_dependency(sketch, delay, reserved);
    /* Four groups, then two in each of two rounds, and the last four. */
    CHECK_EQUAL(play(sketch), 400);
    CHECK_TIMING(sketch, reserved, 30, 100, 300);
    CHECK_EQUAL(sketch->result.timings[reserved].cause, elastic);
    CHECK_EQUAL(sketch->result.timings[reserved].reason, WAITED_FOR_PES);
    sketch_destroy(sketch);
}

static void devices_and_sub_devices_keep_to_their_pes(void) {
    struct sketch *sketch = sketch_create(PES(4));
    sketch->devices[1].profile = parsed_profile(PES(2) "integer = 3\n");
    sketch->run.device_count = 2;
    struct pe_set last_pe;
    pe_set_clear(&last_pe, 4);
    pe_set_add(&last_pe, 3);
    sketch_launch(sketch, 'a', 0, computing(4, 100));
    sketch_launch(sketch, 'a', 0, computing(2, 100));
    sketch->commands[0].launch.pes = &last_pe;
    sketch->commands[1].device = 1;
    CHECK_EQUAL(play(sketch), 400);
    CHECK_TIMING(sketch, 1, 0, 0, 300);

    struct profile resized[] = {sketch->devices[0].profile, sketch->devices[1].profile};
    profile_resize(&resized[0], 16);
    CHECK_EQUAL(sketch_play(sketch, resized, as_recorded), 300);
    CHECK(sketch->result.spans[0].first_pe == 12 && sketch->result.spans[0].pe_count == 4);
    profile_resize(&resized[0], 1);
    CHECK_EQUAL(sketch_play(sketch, resized, as_recorded), 400);

    sketch->commands[0].launch.pes = NULL;
    sketch->commands[0].launch.pinned_pes = &last_pe;
    CHECK_EQUAL(play(sketch), 400);
    CHECK_EQUAL(sketch_play(sketch, NULL, exclusive), 300);
    sketch_destroy(sketch);
}

/* A transfer of 100 bytes takes 50 + 200 ns. */
static void transfers_take_turns_beside_kernels(void) {
    struct sketch *sketch = sketch_create(CARD);
    size_t first = sketch_transfer(sketch, ROUTE_TO_ARRAY, 100);
    size_t kernel = sketch_launch(sketch, 'a', 0, computing(4, 100));
    size_t second = sketch_transfer(sketch, ROUTE_TO_ARRAY, 100);
    size_t back = sketch_transfer(sketch, ROUTE_FROM_ARRAY, 100);
    sketch_dependency(sketch, first, kernel);
    sketch_dependency(sketch, kernel, back);
    CHECK_EQUAL(play(sketch), 750);
    CHECK_TIMING(sketch, kernel, 250, 250, 350);
    CHECK_TIMING(sketch, second, 0, 250, 500);
    CHECK_TIMING(sketch, back, 350, 500, 750);
    CHECK_EQUAL(sketch->result.timings[back].reason, WAITED_FOR_DMA);
    sketch->devices[0].profile.dma.channels = 2;
    CHECK_EQUAL(play(sketch), 600);
    sketch_destroy(sketch);
}

/* The kernel reads 4000 bytes: 4000 ns in shared memory, and 400 on the array. */
static void placement_decides_where_traffic_goes(void) {
    static const struct {
        enum placement placement;
        uint64_t size, time;
    } cases[] = {
        {PLACEMENT_IN_PLACE, 100, 4000},       {PLACEMENT_RESIDENT, 100, 400},
        {PLACEMENT_COPIED_IN, 100, 250 + 400}, {PLACEMENT_COPIED_IN_AND_BACK, 100, 500 + 400},
        {PLACEMENT_COPIED_IN, 10001, 4000},    {PLACEMENT_RESIDENT, 10001, 4000},
    };
    struct sketch *sketch = sketch_create(CARD);
    sketch_launch(sketch, 'a', 0, (struct groups){4, 10, 1000});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch_place(sketch, 0, cases[i].placement, cases[i].size);
        CHECK_EQUAL(play(sketch), cases[i].time);
    }
    CHECK_EQUAL(cost_of_placement(&sketch->devices[0].profile, PLACEMENT_COPIED_IN_AND_BACK, 100),
                500 * NANOSECOND);
    sketch_destroy(sketch);
}

static void time_does_not_wrap(void) {
    struct sketch *sketch = sketch_create(PES(1) BANDWIDTH);
    CHECK_EQUAL(play(sketch), 0);
    sketch_launch(sketch, 'a', 0, (struct groups){3, UINT64_MAX / 2000, UINT64_MAX / 2000});
    struct replay *replay = replay_create(&sketch->run, NULL);
    CHECK_EQUAL(replay_play(replay, &as_recorded, &sketch->result), REPLAY_TOO_LONG);
    replay_destroy(replay);
    sketch_destroy(sketch);
}

int main(void) {
    equal_groups_take_rounds();
    reservations_save_two_rounds_of_seven();
    bandwidth_limits_all_pes_together();
    faster_pes_take_more_groups();
    a_free_pe_takes_the_next_group();
    dependencies_make_the_critical_path();
    a_reservation_recalls_pes_between_groups();
    devices_and_sub_devices_keep_to_their_pes();
    transfers_take_turns_beside_kernels();
    placement_decides_where_traffic_goes();
    time_does_not_wrap();
    return 0;
}
