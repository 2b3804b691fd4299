/* The hand calculations of docs/model.md for memory. At 1 GHz an operation takes 1 ns, and at 1
 * GB/s so does a byte. */
#include "tests/model/sketch.h"

#define PES(count) "[pe]\ncount = " #count "\nclock = 1 GHz\n"
#define MEMORY "[shared_memory]\nbandwidth = 1 GB/s\n"
#define LATENCY "[shared_memory]\nlatency = 100 ns\n"

/* Each work-group accesses `words` ints that are `stride` bytes apart, `passes` times over. */
struct walk {
    enum stream_kind kind;
    uint64_t groups, operations, words, stride, passes;
    uint64_t period; /* work-groups this far apart have the same words; 0 if none do */
    uint64_t buffer_size;
};

static struct line_use use_of(struct walk walk, uint64_t line) {
    uint64_t lines = divide_rounding_up(walk.words * smaller_of(walk.stride, line), line);
    struct line_use use = {walk.words * walk.passes, larger_of(lines, 1),
                           .hottest = FOOTPRINT_WHOLE};
    for (unsigned bin = 0; bin < REUSE_BIN_COUNT && bin_start(bin) < lines; bin++)
        use.reuses[bin] = (walk.passes - 1) * lines;
    for (unsigned i = 0; i < NEIGHBOUR_COUNT; i++)
        use.fresh[i] = walk.period ? FOOTPRINT_WHOLE * walk.period / walk.groups : FOOTPRINT_WHOLE;
    use.common = walk.period == 1 ? FOOTPRINT_WHOLE : 0;
    return use;
}

static struct footprint *add_walk(struct sketch *sketch, char kernel, unsigned pes,
                                  struct walk walk) {
    size_t command =
        sketch_launch(sketch, kernel, pes, (struct groups){walk.groups, walk.operations, 0});
    sketch_place(sketch, command, PLACEMENT_IN_PLACE,
                 walk.buffer_size ? walk.buffer_size : UINT32_MAX);
    struct run_launch *launch = &sketch->commands[command].launch;
    uint64_t count = walk.words * walk.passes, bytes = count * sizeof(int32_t);
    const struct memory_traffic traffic[STREAM_KIND_COUNT] = {
        [STREAM_READS] = {.reads = count, .bytes_read = bytes},
        [STREAM_WRITES] = {.writes = count, .bytes_written = bytes},
        [STREAM_ATOMICS] = {.atomics = count},
        [STREAM_COPIES_IN] = {.copies = 1, .bytes_copied_in = bytes},
        [STREAM_COPIES_OUT] = {.copies = 1, .bytes_copied_out = bytes},
    };
    *(struct memory_traffic *)launch->stretches->traffic = traffic[walk.kind];
    struct footprint *footprint = arena_allocate(&sketch->arena, footprint_size(1));
    footprint->distances[0] = walk.period;
    footprint->stream_count = 1;
    footprint->streams[0] = (struct stream){.kind = walk.kind, .bytes = bytes};
    for (unsigned size = 0; size < LINE_SIZE_COUNT; size++)
        footprint->streams[0].by_line_size[size] = use_of(walk, UINT64_C(4) << size);
    launch->footprint = footprint;
    return footprint;
}

struct outcome {
    uint64_t time;
    struct usage usage; /* of the first launch */
    double peak, mean;  /* use of shared memory */
};

/* The planner's replay keeps no usage, and must give the same time. */
static struct outcome finish(struct sketch *sketch) {
    uint64_t time = sketch_play(sketch, NULL, (struct replay_options){0});
    CHECK_EQUAL(sketch_play(sketch, NULL, (struct replay_options){.wants_usage = true}), time);
    struct summary summary;
    CHECK(summary_make(&summary, &sketch->run, &sketch->devices[0].profile, &sketch->result));
    struct outcome outcome = {time, summary.kernels[0].usage,
                              summary.traces[0].peak.utilisation[MEMORY_SHARED],
                              summary.memory_utilisation[0][MEMORY_SHARED]};
    summary_free(&summary);
    sketch_destroy(sketch);
    return outcome;
}

static struct outcome play(const char *profile, struct walk walk) {
    struct sketch *sketch = sketch_create(profile);
    add_walk(sketch, 'a', 0, walk);
    return finish(sketch);
}

static struct walk walking(enum stream_kind kind, uint64_t words, uint64_t stride) {
    return (struct walk){kind, .groups = 1, .words = words, .stride = stride, .passes = 1};
}

static struct walk reading(uint64_t groups, uint64_t words, uint64_t passes, uint64_t period) {
    return (struct walk){STREAM_READS, groups, 0, words, 4, passes, .period = period};
}

static void memory_moves_whole_bursts(void) {
    CHECK_EQUAL(play(PES(1) MEMORY, walking(STREAM_READS, 256, 4)).time, 1024);
    CHECK_EQUAL(play(PES(1) MEMORY, walking(STREAM_READS, 256, 64)).time, 256 * 64);
    CHECK_EQUAL(play(PES(1) MEMORY, walking(STREAM_WRITES, 256, 64)).time, 256 * 64);
    CHECK_EQUAL(play(PES(1) MEMORY "burst = 16", walking(STREAM_READS, 256, 64)).time, 256 * 16);
    /* An open burst is no cache. */
    CHECK_EQUAL(play(PES(1) MEMORY, reading(1, 16, 16, 0)).time, 1024);
    CHECK_EQUAL(
        play(PES(1) MEMORY "[pe_port]\nopen_bursts = 0", walking(STREAM_READS, 256, 64)).time,
        1024);
}

static void reads_stall(void) {
    struct outcome outcome = play(PES(1) LATENCY, walking(STREAM_READS, 256, 4));
    CHECK(outcome.time == 1600 && main_bound(&outcome.usage) == BOUND_LATENCY);
    CHECK_EQUAL(
        play(PES(1) LATENCY "[pe_port]\noutstanding_reads = 4", walking(STREAM_READS, 256, 4)).time,
        400);
    CHECK_EQUAL(
        play(PES(1) LATENCY "[pe_port]\nopen_bursts = 0", walking(STREAM_READS, 256, 4)).time,
        25600);
    CHECK_EQUAL(play(PES(1) "global_access = 2\n" LATENCY, walking(STREAM_WRITES, 256, 4)).time,
                512);
}

static void writes_and_pages_cost_more(void) {
    CHECK_EQUAL(play(PES(1) MEMORY "write_cost = 150 %", walking(STREAM_WRITES, 256, 4)).time,
                1536);
    CHECK_EQUAL(
        play(PES(1) "[pe_port]\nwrite_bandwidth = 0.5 GB/s", walking(STREAM_WRITES, 256, 4)).time,
        2048);
    static const char paged[] = PES(1) MEMORY "scattered_bandwidth = 0.5 GB/s";
    CHECK_EQUAL(play(paged, walking(STREAM_READS, 256, 64)).time, 16384);
    CHECK_EQUAL(play(paged, walking(STREAM_READS, 256, 1024)).time, 32768);
    static const char cached[] = PES(1) MEMORY "[shared_cache]\nsize = 64 KB";
    CHECK_EQUAL(play(cached, walking(STREAM_WRITES, 256, 4)).time, 1024);
    CHECK_EQUAL(play(cached, walking(STREAM_WRITES, 256, 64)).time, 2 * 16384);
}

static void a_cache_holds_what_fits(void) {
    struct outcome fits = play(PES(1) MEMORY "[pe_cache]\nsize = 1 KB", reading(1, 256, 4, 0));
    CHECK(fits.time == 1024 && hit_rate(&fits.usage.pe_cache) == 1 - 16.0 / 1024);
    CHECK(fits.usage.accessed.read == 4096 && fits.usage.touched_bytes == 1024);
    CHECK_EQUAL(play(PES(1) MEMORY "[pe_cache]\nsize = 512", reading(1, 256, 4, 0)).time, 4096);
    /* Each PE fetches a common table once. */
    CHECK_EQUAL(play(PES(4) MEMORY "[pe_cache]\nsize = 1 KB", reading(64, 256, 1, 1)).time, 4096);

    struct outcome shared =
        play(PES(1) MEMORY "[shared_cache]\nsize = 10 KB", reading(80, 256, 1, 10));
    CHECK(shared.time == 10240 && hit_rate(&shared.usage.shared_cache) == 0.875);
    CHECK_EQUAL(play(PES(1) MEMORY "[shared_cache]\nsize = 9 KB", reading(80, 256, 1, 10)).time,
                81920);
    CHECK_EQUAL(play(PES(1) LATENCY "[shared_cache]\nsize = 10 KB\nlatency = 10 ns",
                     reading(80, 256, 1, 10))
                    .time,
                1280 * 10 + 160 * 100);
    CHECK_EQUAL(
        play(PES(1) "[shared_cache]\nsize = 10 KB\nbandwidth = 2 GB/s", reading(80, 256, 1, 10))
            .time,
        40960);
}

/* 1,024 touches of 256 lines, of which the cache holds a quarter. */
static void random_touches_hit_by_share(void) {
    struct walk walk = reading(64, 256, 1, 0);
    walk.buffer_size = 16384;
    CHECK_EQUAL(play(PES(1) MEMORY "[shared_cache]\nsize = 4 KB", walk).time,
                (256 + 768 * 3 / 4) * 64);
}

static void the_shared_cache_is_divided(void) {
    /* Each work-group goes over its own kilobyte four times. */
    CHECK_EQUAL(play(PES(2) MEMORY "[shared_cache]\nsize = 2 KB", reading(4, 256, 4, 0)).time,
                4096);
    CHECK_EQUAL(play(PES(4) MEMORY "[shared_cache]\nsize = 2 KB", reading(4, 256, 4, 0)).time,
                16384);

    for (uint64_t rival_words = 0; rival_words <= 256; rival_words += 256) {
        struct sketch *sketch = sketch_create(PES(2) "[shared_cache]\nsize = 16 KB");
        struct walk reusing = reading(80, 256, 1, 10), rival = reading(80, rival_words, 1, 0);
        reusing.operations = rival.operations = 1000;
        add_walk(sketch, 'a', 1, reusing);
        add_walk(sketch, 'b', 1, rival);
        CHECK_EQUAL(finish(sketch).usage.moved[MEMORY_SHARED].read, rival_words ? 81920 : 10240);
    }
}

/* A work-group computes for 1600 ns, and needs 400 of the memory. */
static void bandwidth_saturates_gradually(void) {
    static const struct {
        const char *profile;
        uint64_t groups, time;
        enum bound bound;
    } cases[] = {
        {"queueing = 25 %\n" PES(2) MEMORY "burst = 4", 2, 1600 + 100, BOUND_COMPUTING},
        {"queueing = 25 %\n" PES(4) MEMORY "burst = 4", 4, 1600 + 400, BOUND_COMPUTING},
        {"queueing = 25 %\n" PES(8) MEMORY "burst = 4", 8, 3200 + 200, BOUND_BANDWIDTH},
        {PES(4) MEMORY "burst = 4", 4, 1600, BOUND_COMPUTING},
        {PES(8) MEMORY "burst = 4", 2, 1600, BOUND_WORK_GROUPS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct walk walk = reading(cases[i].groups, 100, 1, 0);
        walk.operations = 1600;
        struct outcome outcome = play(cases[i].profile, walk);
        CHECK_EQUAL(outcome.time, cases[i].time);
        CHECK_EQUAL(main_bound(&outcome.usage), cases[i].bound);
        CHECK_EQUAL(outcome.usage.operations.of[OPERATION_INTEGER], 1600 * cases[i].groups);
    }
}

static void atomics_take_turns(void) {
    struct walk walk = {STREAM_ATOMICS, 8, .operations = 100, .words = 100, .passes = 1};
    struct outcome outcome = play(PES(8) "[atomics]\nturn = 2 ns", walk);
    CHECK(outcome.time == 1600 && main_bound(&outcome.usage) == BOUND_ATOMICS);
    CHECK_EQUAL(play(PES(8), walk).time, 100);

    struct sketch *sketch = sketch_create(PES(8) "[atomics]\nturn = 2 ns");
    struct footprint *footprint = add_walk(sketch, 'a', 0, walk);
    footprint->streams[0].by_line_size[4].hottest = FOOTPRINT_WHOLE / 4;
    CHECK_EQUAL(finish(sketch).time, 400);
}

/* A copy of 1024 bytes takes the engine 76 + 100 + 1024 ns. */
static void copies_overlap_computing(void) {
    static const uint64_t cases[][3] = {
        {0, 100, 3200}, {100, 0, 2000}, {50, 0, 2200}, {100, 50, 2600}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sketch *sketch =
            sketch_create(PES(1) LATENCY "[pe_dma]\nsetup = 76 ns\nbandwidth = 1 GB/s");
        struct walk walk = walking(STREAM_COPIES_IN, 256, 4);
        walk.operations = 2000;
        struct footprint *footprint = add_walk(sketch, 'a', 0, walk);
        footprint->overlapped = cases[i][0] * FOOTPRINT_WHOLE / 100;
        footprint->blocking = cases[i][1] * FOOTPRINT_WHOLE / 100;
        CHECK_EQUAL(finish(sketch).time, cases[i][2]);
    }
    CHECK_EQUAL(play(PES(1) LATENCY "[pe_dma]\nsetup = 76 ns\nwrite_bandwidth = 2 GB/s",
                     walking(STREAM_COPIES_OUT, 256, 4))
                    .time,
                76 + 512);
    struct walk walk = walking(STREAM_COPIES_IN, 256, 4);
    walk.groups = 4;
    CHECK_EQUAL(play(PES(4) MEMORY "[pe_dma]\nbandwidth = 1 GB/s", walk).time, 4096);
}

/* Once the launch has begun, with each PE moving `bytes`. */
static uint64_t epiphany_cycles(enum stream_kind kind, uint64_t pes, uint64_t bytes) {
    struct sketch *sketch = sketch_create(PES(1));
    struct profile *profile = &sketch->devices[0].profile;
    CHECK(profile_load("epiphany3", profile, &(struct profile_error){""}));
    struct walk walk = walking(kind, bytes / sizeof(int32_t), sizeof(int32_t));
    walk.groups = pes;
    add_walk(sketch, 'a', 0, walk);
    sketch->replay = replay_create(&sketch->run, NULL);
    CHECK_EQUAL(replay_play(sketch->replay, &(struct replay_options){0}, &sketch->result),
                REPLAY_DONE);
    uint64_t cycles = scaled(sketch->result.makespan - profile->launch_time, 600, 1000000);
    sketch_destroy(sketch);
    return cycles;
}

/* The means over 16 cores of a Parallella board, from the benchmarks of coduin/epiphany-bsp, with
 * one core at work and with all. */
static void epiphany3_is_near_the_board(void) {
    static const uint64_t sizes[] = {64, 256, 1024, 2048};
    static const struct {
        enum stream_kind kind;
        uint64_t pes, cycles[COUNT_OF(sizes)];
    } series[] = {
        /* It loaded 8 bytes at a time, and a walk loads 4. */
        {STREAM_READS, 1, {2 * 4322, 2 * 17112, 2 * 68394, 2 * 136938}},
        {STREAM_READS, 16, {2 * 4600, 2 * 18520, 2 * 74274, 2 * 148944}},
        {STREAM_WRITES, 1, {187, 945, 4017, 8113}},
        {STREAM_WRITES, 16, {2696, 12669, 52601, 105844}},
        {STREAM_COPIES_IN, 1, {1258, 2510, 7398, 13922}},
        {STREAM_COPIES_IN, 16, {3993, 14748, 56678, 112627}},
        {STREAM_COPIES_OUT, 1, {484, 933, 2776, 5179}},
        {STREAM_COPIES_OUT, 16, {2992, 13707, 55995, 111956}},
    };
    for (size_t i = 0; i < COUNT_OF(series); i++)
        for (size_t j = 0; j < COUNT_OF(sizes); j++) {
            uint64_t modelled = epiphany_cycles(series[i].kind, series[i].pes, sizes[j]);
            uint64_t measured = series[i].cycles[j];
            CHECK(modelled > 0 && measured > 0);
            uint64_t error =
                100 * larger_of(modelled, measured) / smaller_of(modelled, measured) - 100;
            printf("%3u%%%c", (unsigned)error, j + 1 < COUNT_OF(sizes) ? ' ' : '\n');
            CHECK(error <= 40);
        }
}

static void the_peak_shows_what_the_mean_hides(void) {
    struct sketch *sketch = sketch_create(PES(1) MEMORY);
    struct walk walk = walking(STREAM_READS, 256, 4);
    walk.operations = 2048;
    add_walk(sketch, 'a', 0, walk);
    sketch_dependency(sketch, 0, sketch_launch(sketch, 'b', 0, (struct groups){1, 6144, 0}));
    struct outcome outcome = finish(sketch);
    CHECK(outcome.time == 8192 && outcome.peak == 0.5 && outcome.mean == 0.125);
}

int main(void) {
    memory_moves_whole_bursts();
    reads_stall();
    writes_and_pages_cost_more();
    a_cache_holds_what_fits();
    random_touches_hit_by_share();
    the_shared_cache_is_divided();
    bandwidth_saturates_gradually();
    atomics_take_turns();
    copies_overlap_computing();
    epiphany3_is_near_the_board();
    the_peak_shows_what_the_mean_hides();
    return 0;
}
