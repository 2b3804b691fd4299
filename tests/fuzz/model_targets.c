/* Profiles and recordings. Whatever is accepted is then replayed, which is where its numbers meet
 * arithmetic. */
#include "model/summary.h"
#include "tests/fuzz/target.h"
#include "tools/recording/reader.h"

/* A few bytes can stand for millions of commands, which would only be slow. */
enum { MOST_REPLAYED_COMMANDS = 5000 };

static void check_timings(const struct run *run, const struct replay_result *result) {
    for (size_t i = 0; i < run->command_count; i++) {
        const struct command_timing *timing = &result->timings[i];
        CHECK(timing->ready <= timing->start && timing->start <= timing->end);
        CHECK(timing->end <= result->makespan);
        CHECK(release_of(result, i) <= timing->ready);
    }
}

/* Every other kernel has a period. */
static struct releases some_releases(struct arena *arena, const struct run *run) {
    picoseconds *periods = arena_array(arena, run->kernel_count, sizeof *periods);
    for (size_t kernel = 0; kernel < run->kernel_count; kernel += 2)
        periods[kernel] = (kernel + 1) * 1000000;
    return find_releases(arena, run, periods);
}

/* `profile` serves all the devices; without one they keep their own. */
static void replay_on(const struct run *run, const struct profile *profile) {
    static struct profile profiles[MAX_DEVICES];
    for (unsigned i = 0; i < run->device_count; i++)
        profiles[i] = profile ? *profile : run->devices[i].profile;
    struct replay *replay = replay_create(run, profiles);
    CHECK(replay != NULL);
    struct arena arena = {0};
    struct releases releases = some_releases(&arena, run);
    struct chain chain = find_chain(&arena, run, 0, run->kernel_count / 2);
    const struct replay_options ways[] = {
        {.policy = SCHEDULE_RESERVE, .wants_spans = true, .wants_usage = true},
        {.policy = SCHEDULE_EXCLUSIVE},
        {.wants_usage = true, .releases = &releases, &(struct hold){0, 2}, .hold_count = 1}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct replay_result result;
        enum replay_status status = replay_play(replay, &ways[i], &result);
        CHECK(status != REPLAY_OUT_OF_MEMORY);
        if (status != REPLAY_DONE)
            break;
        check_timings(run, &result);
        struct passage slowest = slowest_passage(&chain, &result);
        CHECK(slowest.release <= slowest.end);
        struct summary summary;
        CHECK(summary_make(&summary, run, profiles, &result));
        CHECK(summary.utilisation >= 0 && summary.utilisation <= 1);
        summary_free(&summary);
    }
    arena_release(&arena);
    replay_destroy(replay);
}

static bool run_recording(const char *input, size_t size) {
    struct recording recording;
    if (!recording_parse(input, size, "input", &recording)) {
        CHECK_CONTAINS(recording.problem, "input");
        return false;
    }
    if (recording.run.command_count <= MOST_REPLAYED_COMMANDS) {
        struct profile other;
        profile_default(&other, 5);
        replay_on(&recording.run, NULL);
        replay_on(&recording.run, &other);
        other.pe_cache.size = other.shared_cache.size = 1 << 10;
        other.queueing = HUNDRED_PERCENT / 4;
        replay_on(&recording.run, &other);
    }
    recording_free(&recording);
    return true;
}

static void list_recordings(seed_taker *take) {
    list_files("tests/*/version-*.json", take);
}

const struct fuzz_target recording_target = {"recording", run_recording, list_recordings};

/* Of the latest version, which has the most for a profile to price. */
static struct recording sample;

static void keep_sample(const char *text, size_t size) {
    CHECK(recording_parse(text, size, "sample", &sample));
}

static void check_survives_formatting(const struct profile *profile) {
    static char first[PROFILE_TEXT_SIZE], second[PROFILE_TEXT_SIZE];
    struct profile again;
    struct profile_error error;
    profile_format(profile, first);
    CHECK(profile_parse(first, strlen(first), "formatted", &again, &error));
    profile_format(&again, second);
    CHECK_CONTAINS(first, second);
}

static bool run_profile(const char *input, size_t size) {
    struct profile profile;
    struct profile_error error;
    if (!profile_parse(input, size, "input", &profile, &error)) {
        CHECK_CONTAINS(error.message, "input");
        return false;
    }
    check_survives_formatting(&profile);
    if (!sample.run.commands)
        list_files("tests/recording/version-2.json", keep_sample);
    replay_on(&sample.run, &profile);
    unsigned pe_count = 1 + size % 100;
    profile_resize(&profile, pe_count);
    CHECK_EQUAL(profile_pe_count(&profile), pe_count);
    return true;
}

static void list_profiles(seed_taker *take) {
    list_files("profiles/*.profile", take);
    list_files("tests/*/*.profile", take);
    list_files("bench/*/*.profile", take);
}

const struct fuzz_target profile_target = {"profile", run_profile, list_profiles};
