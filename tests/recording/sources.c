/* What a recording says of the source of the kernels in guest.cl, and of their addresses. */
#include "tests/recording/recording.h"

enum { BUFFER_A = 1, BUFFER_B, LINES_OF_64 = 4 };

static const struct run *run;

static const struct run_launch *launch_named(const char *name, size_t skipped) {
    for (size_t i = 0;; i++) {
        const struct run_command *command = find_command(run, RUN_LAUNCH, i);
        if (strcmp(command->name, name) == 0 && skipped-- == 0)
            return &command->launch;
    }
}

static uint64_t count_of(const char *kernel, enum operation_kind kind) {
    return launch_named(kernel, 0)->stretches->operations->of[kind];
}

static const struct stream *stream_in(const struct run_launch *launch, size_t buffer,
                                      enum stream_kind kind) {
    CHECK(launch->footprint);
    const struct stream *stream = launch->footprint->streams;
    for (; stream->buffer != buffer || stream->kind != kind; stream++)
        CHECK(stream + 1 < launch->footprint->streams + launch->footprint->stream_count);
    return stream;
}

static const struct line_use *use_in(const struct run_launch *launch, size_t buffer,
                                     enum stream_kind kind) {
    return &stream_in(launch, buffer, kind)->by_line_size[LINES_OF_64];
}

static void counts_follow_the_source(void) {
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        CHECK_EQUAL(count_of("taps_30", kind) - count_of("taps_16", kind),
                    count_of("taps_16", kind) - count_of("taps_2", kind));
    CHECK_EQUAL(count_of("taps_2", OPERATION_BRANCH), 3 * SOURCE_GROUP);
    CHECK_EQUAL(count_of("short_branch", OPERATION_FLOAT_DIVIDE), SOURCE_GROUP / 4);
    CHECK_EQUAL(count_of("nests", OPERATION_FLOAT_DIVIDE), 40 * 25 * SOURCE_GROUP);
    CHECK_EQUAL(count_of("nests", OPERATION_FLOAT), 103 * 20 * SOURCE_GROUP);
    CHECK_EQUAL(count_of("nests", OPERATION_FLOAT_FUNCTION), (7 + 16 + 25 + 8 * 30) * SOURCE_GROUP);

    CHECK_EQUAL(count_of("built_ins", OPERATION_FLOAT_FUNCTION), 3 * SOURCE_GROUP);
    CHECK_EQUAL(count_of("built_ins", OPERATION_FLOAT_DIVIDE), 3 * SOURCE_GROUP);
    /* normalize, pown, fmod, dot, copysign, and the sum. */
    CHECK_EQUAL(count_of("built_ins", OPERATION_FLOAT), (8 + 1 + 2 + 4 + 1 + 4) * SOURCE_GROUP);
    static const enum operation_kind absent[] = {OPERATION_DOUBLE, OPERATION_DOUBLE_FUNCTION,
                                                 OPERATION_BRANCH, OPERATION_CALL,
                                                 OPERATION_PRIVATE_ACCESS};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        CHECK_EQUAL(count_of("built_ins", absent[i]), 0);
}

static void copies_are_bytes(void) {
    const struct run_launch *early = launch_named("waits_at_once", 0),
                            *late = launch_named("waits_later", 0);
    const struct memory_traffic expected[] = {
        {0}, {.copies = 8, .bytes_copied_in = 8 * 128}, {.copies = 1, .bytes_copied_out = 128}};
    CHECK(memcmp(early->stretches->traffic, expected, sizeof expected) == 0);
    CHECK_EQUAL(count_of("waits_at_once", OPERATION_BARRIER), 9 * SOURCE_GROUP);
    CHECK_EQUAL(use_in(early, BUFFER_A, STREAM_COPIES_IN)->lines, 32);
    CHECK(early->footprint->overlapped < FOOTPRINT_WHOLE / 100);
    CHECK_EQUAL(early->footprint->blocking, FOOTPRINT_WHOLE);
    CHECK(late->footprint->overlapped > FOOTPRINT_WHOLE * 0.95);
    CHECK(late->footprint->blocking <= FOOTPRINT_WHOLE / 9);
}

static void addresses_follow_the_data(void) {
    const struct stream *skewed = stream_in(launch_named("skewed", 0), BUFFER_B, STREAM_ATOMICS);
    CHECK_EQUAL(skewed->by_line_size[LINES_OF_64].hottest, FOOTPRINT_WHOLE / 2);
    const struct run_launch *compact = launch_named("compact", 0);
    CHECK_EQUAL(use_in(compact, BUFFER_A, STREAM_ATOMICS)->hottest, FOOTPRINT_WHOLE);
    const struct line_use *written = use_in(compact, BUFFER_B, STREAM_WRITES);
    CHECK(written->lines >= 4 && written->lines <= 5 &&
          written->fresh[NEIGHBOUR_COUNT - 1] > FOOTPRINT_WHOLE / 2);

    CHECK_EQUAL(use_in(launch_named("either_space", 0), BUFFER_B, STREAM_WRITES)->lines,
                SOURCE_GROUP / 2);

    /* 2048 lines, each read once in each pass, of which the sample has seen the first half. */
    const struct line_use *passes = use_in(launch_named("passes", 0), BUFFER_A, STREAM_READS);
    CHECK_EQUAL(passes->reuses[bin_of(1792)], 3 * passes->lines);
    CHECK_EQUAL(passes->reuses[bin_of(2048)], 0);

    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        uint64_t lines = (uint64_t)strides[i] * SOURCE_GROUP / 16;
        CHECK_EQUAL(use_in(launch_named("strided", i), BUFFER_A, STREAM_READS)->lines, lines);
        CHECK_EQUAL(use_in(launch_named("gather", i), BUFFER_A, STREAM_READS)->lines, lines);
        CHECK(!launch_named("strided", i)->is_assumed && !launch_named("gather", i)->is_assumed);
    }
    CHECK(launch_named("gather", GATHERS)->is_assumed);
}

void sources_and_addresses_are_recorded(void) {
    shell(0, "MANYCL_PES=1 " RECORD GUEST "sources && sed 's/.*\"kernels\"://' run.json >graph");
    shell(0, RECORD GUEST "sources && sed 's/.*\"kernels\"://' run.json | cmp - graph");
    run = &read_back()->run;
    counts_follow_the_source();
    copies_are_bytes();
    addresses_follow_the_data();

    const char *report = shell(0, "manycl report run.json --pes 32");
    CHECK_CONTAINS(report, "The addresses of gather were not sampled in");
    CHECK_CONTAINS(report, " at its peak");
    CHECK_CONTAINS(shell(0, "manycl report run.json --pes 32 | grep '^skewed.*%'"), "atomics");
    CHECK_CONTAINS(shell(0, "manycl report run.json --pes 32 | grep '^taps_30.*%'"), "latency");
    CHECK_CONTAINS(shell(0, "manycl report run.json --pes 4096 --json"),
                   "\"bound\": \"too few work-groups\"");
}
