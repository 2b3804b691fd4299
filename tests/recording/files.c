/* Reading recordings: one that each version wrote, and damaged copies of them. */
#include "tests/recording/recording.h"

void version_1_is_read(void) {
    shell(0, "cp \"$SOURCE/version-1.json\" run.json");
    const struct recording *recording = read_back();
    const struct run *run = &recording->run;
    CHECK(strcmp(recording->program, GUEST "devices") == 0 && recording->note_count == 0);
    CHECK(run->device_count == 2 && profile_pe_count(&run->devices[1].profile) == 12);
    CHECK(run->kernel_count == 1 && strcmp(run->kernel_names[0], "copy") == 0);
    CHECK_EQUAL(run->command_count, 14);

    const struct run_command *copy = find_command(run, RUN_TRANSFER, 0);
    CHECK(copy->transfer.route == ROUTE_TO_ARRAY && copy->transfer.bytes == 24);
    const struct run_command *pinned = find_command(run, RUN_LAUNCH, 0);
    CHECK(pinned->dependency_count == 1 && &run->commands[pinned->dependencies[0]] == copy);
    CHECK(pinned->device == 1 && pinned->launch.reserved_count == 2);
    CHECK(pinned->launch.pes->words[0] == 0xf0 && pinned->launch.pinned_pes->words[0] == 0xa0);
    CHECK(pinned->launch.stretch_count == 1 && pinned->launch.stretches->group_count == 1);
    CHECK_EQUAL(pinned->launch.stretches->traffic[1].bytes_read, 4);
    CHECK(find_command(run, RUN_LAUNCH, 1)->launch.buffers[0].is_overridden);

    CHECK(recording->version == 1 && !pinned->launch.footprint);
    CHECK_CONTAINS(shell(0, "manycl report run.json"), "of version 1, which lacks addresses");

    /* As an editor may save it. */
    shell(0, "{ printf '\\357\\273\\277'; sed 's/$/\\r/' \"$SOURCE/version-1.json\"; } >run.json");
    CHECK_EQUAL(read_back()->run.command_count, 14);
}

/* Eight work-groups of 16 each copy 64 bytes, go four times round a table of 64, and add to two
 * counters. */
void version_2_is_read(void) {
    shell(0, "cp \"$SOURCE/version-2.json\" run.json");
    const struct run_launch *launch = &find_command(&read_back()->run, RUN_LAUNCH, 0)->launch;
    const struct memory_traffic traffic[] = {
        {.copies = 1, .bytes_copied_in = 64}, {.reads = 16, .bytes_read = 64}, {.atomics = 16}};
    CHECK(launch->buffer_count == 3 &&
          memcmp(launch->stretches->traffic, traffic, sizeof traffic) == 0);
    const struct footprint *footprint = launch->footprint;
    CHECK(footprint->stream_count == 3 && footprint->distances[0] == 1 &&
          footprint->blocking == FOOTPRINT_WHOLE);
    const struct stream *reads = &footprint->streams[1];
    CHECK(reads->buffer == 1 && reads->kind == STREAM_READS && reads->bytes == 64);
    const struct line_use *use = &reads->by_line_size[2];
    CHECK(use->touches == 16 && use->lines == 4 && use->reuses[2] == 12 && use->reuses[3] == 0);
    CHECK(use->common == FOOTPRINT_WHOLE && use->fresh[0] == FOOTPRINT_WHOLE / 8);
    CHECK_EQUAL(footprint->streams[2].by_line_size[0].hottest, FOOTPRINT_WHOLE / 2);
    CHECK(!strstr(shell(0, "manycl report run.json"), "lacks"));
}

static void check_refused(const char *text, size_t length, const char *message) {
    struct recording recording;
    CHECK(!recording_parse(text, length, "x.json", &recording));
    CHECK_CONTAINS(recording.problem, "x.json");
    CHECK_CONTAINS(recording.problem, message);
}

static const struct damage {
    const char *from, *to, *message;
} damages[] = {
    {"\"manycl\":", "\"other\":", "not a ManyCL recording"},
    {"\"version\":1", "\"version\":3", "of version 3, and this ManyCL reads up to version 2"},
    {"\"version\":1", "\"version\":\"1\"", "not a ManyCL recording"},
    {"\"policy\":\"", "\"policy\":\"no ", "in \"policy\": \"no reserve\" is unknown"},
    {"\"devices\":", "\"devices\":[],\"x\":", "in \"devices\""},
    {"\"profile\":\"", "\"profile\":\"what\\n", "profile: line 1"},
    {"\"pes\":\"4 ", "\"pes\":\"12 ", "PE 12 is out of range"},
    {"\"pes\":\"5 7", "\"pes\":\"1 7", "reservation 2 is out of range"},
    {"\"kernels\":[", "\"kernels\":[\"copy\",", "listed twice"},
    {"\"operations\":[", "\"operations\":[\"magic\",", "\"magic\" is unknown"},
    {"\"work\":[\"", "\"work\":[\"1 ", "wrong length"},
    {"\"work\":[\"", "\"work\":[\"1*4 ", "does not match"},
    {"\"work\":[\"", "\"work\":[\"-1*4 ", "count -1 is out of range"},
    {"\"work\":[\"", "\"work\":[\"99999999999999999999 ", "malformed"},
    {"\"kernel\":0", "\"kernel\":1", "kernel 1 is out of range"},
    {"\"kernel\":0", "\"colonel\":0", "kernel"},
    {"\"launch\",\"device\":1", "\"launch\",\"device\":0", "belongs to another device"},
    {"\"launch\",\"device\":1", "\"launch\",\"device\":2", "device 2 is out of range"},
    {"\"reserved\":2", "\"reserved\":0", "pinned but has no reservation"},
    {"\"bytes\":24", "\"bytes\":-24", "size -24 is out of range"},
    {"\"groups\":\"", "\"groups\":\"7 ", "row of work 7 is out of range"},
    {"\"groups\":\"", "\"groups\":\"0*0 ", "malformed"},
    {"\"sequence\":\"", "\"sequence\":\"0*99999999999 ", "a list has over"},
    {"\"sequence\":\"", "\"sequence\":\"0 ", "one for each command"},
    {"\"dependencies\":\"", "\"dependencies\":\"9 ", "leads to no other command"},
    {"\"dependencies\":\"", "\"dependencies\":\"0 ", "leads to no other command"},
    {"\"dependencies\":\"", "\"dependencies\":\"\",\"x\":\"", "count 1 is out of range"},
};

static const struct damage damaged_footprints[] = {
    {"\"footprints\":", "\"prints\":", "in \"footprints\": an array is expected"},
    {"\"footprint\":0", "\"footprint\":1", "footprint 1 is out of range"},
    {"\"buffer\":2", "\"buffer\":3", "does not match its launch's buffers"},
    {"\"kind\":\"reads", "\"kind\":\"leads", "\"leads\" is unknown"},
    {"\"bytes\":64", "\"bytes\":0", "a stream is empty"},
    {"\"blocking\":", "\"blocking\":1", "share 11000000 is out of range"},
    {"\"distances\":\"", "\"distances\":\"1 ", "a list has over 7"},
    {"\"lines\":[", "\"lines\":[\"\",", "a list for each line size"},
    {"\"work\":[\"", "\"work\":[\"1*4 ", "wrong length"},
};

static void check_damages(const char *text, const struct damage *list, size_t count) {
    for (const struct damage *damage = list; damage < list + count; damage++) {
        CHECK_CONTAINS(text, damage->from);
        const char *at = strstr(text, damage->from);
        char *damaged;
        CHECK(asprintf(&damaged, "%.*s%s%s", (int)(at - text), text, damage->to,
                       at + strlen(damage->from)) > 0);
        check_refused(damaged, strlen(damaged), damage->message);
        free(damaged);
    }
}

void bad_files_are_refused(void) {
    const char *text = shell(0, "cat \"$SOURCE/version-1.json\"");
    size_t length = strlen(text);
    for (size_t cut = 0; cut < length - 1; cut += 7)
        check_refused(text, cut, "is truncated");
    check_refused("[1, 2]", 6, "not a ManyCL recording");
    check_refused("kernel void", 11, "not JSON");

    check_damages(text, damages, COUNT_OF(damages));
    check_damages(shell(0, "cat \"$SOURCE/version-2.json\""), damaged_footprints,
                  COUNT_OF(damaged_footprints));

    CHECK_CONTAINS(shell(1, "manycl report missing.json"), "cannot read missing.json: No such");
    CHECK_CONTAINS(shell(1, "manycl report ."), "cannot read .: Is a directory");
    CHECK_CONTAINS(shell(1, "manycl report \"$BUILD/bin/manycl\""), "not a ManyCL recording");
    CHECK_CONTAINS(shell(1, ": >empty.json; manycl plan empty.json --pes 4"), "it is empty");
}
