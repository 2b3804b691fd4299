/* manycl record as a user runs it, and the web page of a report. */
#include "tests/recording/recording.h"

#include <jansson.h>
#include <sys/stat.h>

static struct recording recording;

const struct recording *read_back(void) {
    recording_free(&recording);
    bool is_read = recording_read("run.json", &recording);
    fputs(recording.problem, stderr);
    CHECK(is_read);
    return &recording;
}

static size_t count_commands(const struct run *run, enum run_command_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < run->command_count; i++)
        count += run->commands[i].kind == kind;
    return count;
}

const struct run_command *find_command(const struct run *run, enum run_command_kind kind,
                                       size_t skipped) {
    CHECK(skipped < count_commands(run, kind));
    const struct run_command *command = run->commands;
    while (command->kind != kind || skipped-- > 0)
        command++;
    return command;
}

static bool follows(const struct run *run, const struct run_command *later,
                    const struct run_command *earlier) {
    for (size_t i = 0; i < later->dependency_count; i++) {
        const struct run_command *next = &run->commands[later->dependencies[i]];
        if (next == earlier || follows(run, next, earlier))
            return true;
    }
    return false;
}

static size_t size_of_file(const char *path) {
    struct stat status;
    CHECK(stat(path, &status) == 0);
    return (size_t)status.st_size;
}

/* The graph */

#define BIT(fill) (1U << FILL_##fill)

static void ordering(void) {
    enum {
        FINISHED = BIT(FIRST) | BIT(IN_ORDER),
        BARRIER = BIT(UNORDERED) | BIT(BESIDE),
        POLLED = FINISHED | BIT(GATED) | BIT(POLLED),
    };
    static const unsigned earlier[FILL_END] = {
        [FILL_IN_ORDER] = BIT(FIRST),
        [FILL_AFTER_BARRIER] = BARRIER,
        [FILL_AFTER_EVENT] = BARRIER | BIT(FIRST),
        [FILL_GATED] = FINISHED,
        [FILL_AFTER_FINISH] = BARRIER | FINISHED,
        [FILL_POLLED] = FINISHED | BIT(GATED),
        [FILL_AFTER_POLL] = POLLED,
        [FILL_IN_THREAD] = BARRIER | POLLED,
        [FILL_IN_CALLBACK] = BARRIER | POLLED | BIT(AFTER_POLL),
        [FILL_AFTER_CALLBACK] = POLLED,
    };
    shell(0, RECORD GUEST "ordering");
    const struct run *run = &read_back()->run;
    for (unsigned later = FILL_FIRST; later < FILL_END; later++) {
        const struct run_command *fill = find_command(run, RUN_TRANSFER, later - FILL_FIRST);
        CHECK(fill->transfer.bytes == later && fill->transfer.route == ROUTE_ON_ARRAY);
        unsigned found = 0;
        for (unsigned other = FILL_FIRST; other < FILL_END; other++)
            found |= follows(run, fill, find_command(run, RUN_TRANSFER, other - FILL_FIRST))
                     << other;
        CHECK_EQUAL(found, earlier[later]);
    }
}

static void devices(void) {
    shell(0, RECORD "--profile accelerator --pes 3,12 --reserve copy=3 " GUEST "devices");
    const struct run *run = &read_back()->run;
    CHECK(run->device_count == 2 && run->policy == SCHEDULE_RESERVE);
    CHECK(profile_pe_count(&run->devices[0].profile) == 3 &&
          profile_has_array_memory(&run->devices[0].profile));
    const struct run_command *pinned = find_command(run, RUN_LAUNCH, 0);
    CHECK(pinned->device == 1 && pinned->launch.reserved_count == 2);
    CHECK(pinned->launch.pes->words[0] == 0xf0 && pinned->launch.pinned_pes->words[0] == 0xa0);
    const struct run_buffer *buffers = pinned->launch.buffers;
    CHECK(pinned->launch.buffer_count == 2 && strcmp(buffers[1].name, "from") == 0);
    CHECK(buffers[0].size == 64 && buffers[0].placement == PLACEMENT_IN_PLACE);
    CHECK(buffers[1].size == 32 && buffers[1].placement == PLACEMENT_RESIDENT);
    buffers = find_command(run, RUN_LAUNCH, 1)->launch.buffers;
    CHECK(buffers[0].is_overridden && buffers[0].placement == PLACEMENT_COPIED_IN_AND_BACK);
    const struct run_command *whole = find_command(run, RUN_LAUNCH, 2);
    CHECK(whole->device == 0 && whole->launch.reserved_count == 3);
    CHECK(!whole->launch.pes && !whole->launch.pinned_pes);

    shell(0, RECORD "--policy exclusive " GUEST "one");
    CHECK(read_back()->run.policy == SCHEDULE_EXCLUSIVE);
}

/* The program */

/* Returns the notes' count. The first launch must be whole. */
static size_t check_launches(size_t count) {
    const struct run *run = &read_back()->run;
    CHECK_EQUAL(count_commands(run, RUN_LAUNCH), count);
    CHECK_EQUAL(launch_group_count(&find_command(run, RUN_LAUNCH, 0)->launch), 4);
    return recording.note_count;
}

static void endings(void) {
    CHECK(
        !*shell(0, "rm -rf run.json tmp; mkdir tmp; TMPDIR=tmp " RECORD GUEST "one && rmdir tmp"));
    CHECK_EQUAL(check_launches(1), 0);
    shell(3, "rm run.json; " RECORD GUEST "leave");
    CHECK_EQUAL(check_launches(1), 0);
    CHECK_CONTAINS(shell(128 + 15, "rm run.json; " RECORD GUEST "stop_parent"), "Terminated");
    CHECK_EQUAL(check_launches(1), 0);
    CHECK_CONTAINS(shell(128 + 9, RECORD GUEST "die"), "failed or never ended");
    CHECK_EQUAL(check_launches(2), 1);
    CHECK_EQUAL(find_command(&recording.run, RUN_LAUNCH, 1)->launch.stretch_count, 0);
    CHECK_CONTAINS(shell(0, "manycl report run.json"), "failed or never ended");
    CHECK_CONTAINS(shell(0, "MANYCL_CHECK=1 " RECORD GUEST "one"), "include its checks");
}

static void processes(void) {
    CHECK_CONTAINS(shell(5, RECORD "sh -c 'cd /; " GUEST "one; " GUEST "one; exit 5'"),
                   "2 processes");
    check_launches(2);
    const struct run *run = &recording.run;
    CHECK(follows(run, find_command(run, RUN_LAUNCH, 1), find_command(run, RUN_LAUNCH, 0)));

    /* One pipe says that the guest has begun, and the other keeps it until the recording is made.
     */
    write_file("wrapper", GUEST "linger <hold >ready &\nread -r word <ready\n");
    const char *output =
        shell(0, "rm -f hold ready; mkfifo hold ready; " RECORD "sh wrapper & wait $! 9>hold");
    CHECK_CONTAINS(output, "was still running");
    check_launches(1);
}

static void forks(void) {
    CHECK_CONTAINS(shell(0, RECORD GUEST "fork"), "2 processes");
    check_launches(3);
    CHECK_EQUAL(launch_group_count(&find_command(&recording.run, RUN_LAUNCH, 2)->launch), 4);
}

static void failures(void) {
    write_file("run.json", "precious");
    CHECK_CONTAINS(shell(125, RECORD "true"), "no OpenCL command of true");
    shell(1, RECORD "false");
    CHECK_CONTAINS(shell(127, RECORD "./missing"), "cannot run ./missing");
    CHECK_CONTAINS(shell(125, "TMPDIR=missing " RECORD GUEST "one"), "cannot make a folder");
    CHECK_CONTAINS(shell(2, RECORD "--profile missing " GUEST "one"), "missing");
    CHECK_CONTAINS(shell(2, "manycl record " GUEST "one"), "-o FILE is needed");
    CHECK_CONTAINS(shell(2, RECORD), "a program is needed");
    /* The program lifts the limit for itself, so only the recording meets it. */
    CHECK_CONTAINS(
        shell(125, "ulimit -Sf 1; " RECORD "sh -c 'ulimit -Sf $(ulimit -Hf); " GUEST "one'"),
        "cannot write run.json: File too large");
    CHECK(strcmp(shell(0, "cat run.json*"), "precious") == 0);
    CHECK(!strstr(shell(125, "manycl record -o missing/run.json echo started"), "started"));

    const char *output = shell(0, RECORD "sh -c 'ulimit -f 256; " GUEST "many_launches'");
    CHECK_CONTAINS(output, "is not recorded: cannot write");
    CHECK_CONTAINS(output, "its journal could not grow");
    CHECK(count_commands(&read_back()->run, RUN_LAUNCH) > 0);
}

/* The file */

static void size(void) {
    shell(0, RECORD GUEST "million_groups");
    const struct run_launch *launch = &find_command(&read_back()->run, RUN_LAUNCH, 0)->launch;
    CHECK_EQUAL(launch->stretch_count, MILLION);
    for (size_t i = 0; i < MILLION; i++)
        CHECK_EQUAL(launch->stretches[i].operations->of[OPERATION_FLOAT], trips_of(i));
    CHECK(size_of_file("run.json") < 4 * MILLION);

    shell(0, RECORD GUEST "many_launches");
    CHECK_EQUAL(count_commands(&read_back()->run, RUN_LAUNCH), MANY_LAUNCHES);
    shell(0, "sed 's/.*\"manycl\"://' run.json >graph");
    CHECK(size_of_file("graph") < 5 * MANY_LAUNCHES);
}

/* Slices on a track must not overlap, and merging them must lose no work-group. */
static void check_trace(json_int_t group_count) {
    json_t *document = json_load_file("run.json", 0, NULL), *event;
    CHECK(strcmp(json_object_iter_key(json_object_iter(document)), "traceEvents") == 0);
    json_int_t named_track = 0, process, track;
    double start, length, busy_until = 0;
    const char *phase, *name;
    size_t i;
    json_array_foreach(json_object_get(document, "traceEvents"), i, event) {
        CHECK(json_unpack(event, "{s:s, s:s, s:I, s:I}", "ph", &phase, "name", &name, "pid",
                          &process, "tid", &track) == 0);
        if (strcmp(phase, "M") == 0) {
            named_track = track;
            busy_until = 0;
            continue;
        }
        CHECK(strcmp(phase, "X") == 0 && track == named_track);
        CHECK(json_unpack(event, "{s:F, s:F}", "ts", &start, "dur", &length) == 0);
        CHECK(start > busy_until - 1e-4 && length >= 0);
        busy_until = start + length;
        group_count -=
            json_integer_value(json_object_get(json_object_get(event, "args"), "work_groups"));
    }
    CHECK_EQUAL(group_count, 0);
    json_decref(document);
}

static void trace(void) {
    shell(0, RECORD "--reserve ramp=4 " GUEST "one");
    check_trace(4);
    CHECK_EQUAL(atoi(shell(0, "grep -o '\"PE [0-9]*\"' run.json | sort -u | wc -l")), 4);
    shell(0, RECORD GUEST "many_launches");
    check_trace(MANY_LAUNCHES / 3 * (4 + 4 + 16) + 16);
}

static size_t count_in(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/* Only the page's own script and title end, and it loads nothing. */
static void check_names_stay_text(const char *command) {
    shell(0, command);
    const char *html = shell(0, "cat page.html");
    CHECK_CONTAINS(html, "&#60;/title&#62;&#60;script&#62;alert(&#39;&#38;&#39;)");
    CHECK_CONTAINS(html, "&#60;/script&#62;&#60;img src=x onerror=&#34;a()&#34;&#62;");
    CHECK_CONTAINS(html, "a=&#60;!--\u2028");
    CHECK_CONTAINS(html, "?[2J\\xff");
    CHECK_EQUAL(count_in(html, "<script"), 1);
    CHECK_EQUAL(count_in(html, "</script"), 1);
    CHECK(!strstr(html, "<img") && !strstr(html, "//") && !strstr(html, "\x1b"));
}

static void page(void) {
    write_file("odd.profile", "version = 1\nname = </script><img src=x onerror=\"a()\">\n"
                              "[pe]\ncount = 4\nclock = 1 GHz\n");
    write_file("name", AWKWARD_NAME);
    shell(0, RECORD "-- env 'a=<!--\u2028' test_recording_guest names");
    check_names_stay_text("manycl plan run.json --profile odd.profile --vary pe.clock=1GHz,2GHz "
                          "--latency \"$(cat name)=1s\" --html page.html");
    check_names_stay_text(
        "manycl report run.json --profile odd.profile --period \"$(cat name)=1s\" "
        "--hold \"$(cat name)=1\" --html page.html");
    check_names_stay_text("manycl report run.json --profile odd.profile --html page.html");
    const char *html = shell(0, "cat page.html");
    CHECK_CONTAINS(html, "<li class='c0'>ramp (command 0)\n4 work-groups");
    CHECK_CONTAINS(html, "speed-up 1.00 with 1 PEs");
    CHECK_CONTAINS(html, "which has no counters");
    CHECK_CONTAINS(shell(1, "manycl report run.json --html missing/page.html"), "cannot write");
    CHECK_CONTAINS(shell(1, "manycl plan run.json --html missing/page.html"), "cannot write");
    CHECK_CONTAINS(shell(2, "manycl plan run.json --html run.json"), "would overwrite");

    /* One PE cannot be held, so the curve of speed-up starts at two. */
    html = shell(0, "manycl report run.json --pes 4 --hold ramp=1 --html page.html >/dev/null && "
                    "grep 'with 1 PEs' page.html");
    CHECK_CONTAINS(html, "speed-up 1.00 with 1 PEs, side by side");
    CHECK_EQUAL(count_in(html, "speed-up"), 1);
}

/* Without the list of commands, and with only the start of each chart's rows. */
static const char *read_large_page(void) {
    return shell(0, "sed '/<template/,/<.template/d' page.html | cut -c 1-200");
}

/* Each launch takes 20 us, and they come in turn: choice, ramp, ramp. */
#define TICKS "run.json --profile tick.profile --period choice=1ms --html page.html "

static void page_in_real_time(void) {
    write_file("tick.profile", "version = 1\nname = tick\nlaunch = 20 us\n[pe]\ncount = 4\n"
                               "clock = 1 GHz\nidle_power = 1 W\nbusy_power = 1 W\ninteger = 0\n"
                               "integer_multiply = 0\ninteger_divide = 0\nfloat = 0\nbranch = 0\n"
                               "work_item = 0\nglobal_access = 0\nprivate_access = 0\ncall = 0\n");
    shell(0, RECORD GUEST "many_launches");
    shell(1, "manycl report " TICKS "--hold choice=1 --latency choice=20us "
             "--latency choice..ramp=50us --deadline 1s");
    const char *html = read_large_page();
    CHECK_CONTAINS(html, "data-kind='releases' data-rows='0 1000000000 2000000000 ");
    CHECK_CONTAINS(html, "0 of 3334 missed");
    CHECK_CONTAINS(html, "<td>3333<td>60 us<td>60 us<td>60 us<td class='missed'>3333\n");
    CHECK_CONTAINS(html, "data-limit='50000000' data-rows='0,60000000 1000000000,1060000000 ");
    CHECK_CONTAINS(html, "data-limit='1000000000000' data-rows='0,3333020000000 '");
    CHECK_CONTAINS(html, "id='next-miss'");
    CHECK_CONTAINS(html, "data-held='3,0 '");
    CHECK_CONTAINS(html, "<td>in all<td>13.34 J<td>4 W<td>4 W");

    /* Only a launch of 30 us is too slow, and one of 10 us costs more than is needed. */
    shell(0, "manycl plan " TICKS "--pes 2 --latency choice=25us --vary launch=10us,20us,30us");
    html = read_large_page();
    CHECK_CONTAINS(html, "<g class='listed'><title>launch=20us<");
    CHECK_CONTAINS(html, "<g class='beaten'><title>launch=10us<");
    CHECK_CONTAINS(html, "<g class='failed'><title>launch=30us<");
    CHECK_CONTAINS(html, "listed<td>20us<td>1<td>1 W");
    CHECK_CONTAINS(html, "The best plan: 1 PE, with launch=20us");
    CHECK(!strstr(html, "id='next-miss'"));

    shell(0, "manycl report run.json --pes 1024 --html page.html");
    CHECK(size_of_file("page.html") < 8 * MILLION);

    /* 2000 launches on 64 PEs would be 128,000 bars, and 64,000 in bands of two. */
    shell(0, RECORD GUEST "uneven_launches");
    write_file("plain.profile", "version = 1\nname = plain\n[pe]\ncount = 64\nclock = 1 GHz\n");
    shell(0, "manycl report run.json --profile plain.profile --period ramp=1ms --html page.html");
    CHECK_CONTAINS(read_large_page(), "each band of 4 PEs");
    CHECK_EQUAL(atoi(shell(0, "grep \"kind='pes'\" page.html | grep -oE ',4,[0-9]+ ' | wc -l")),
                2000 * 16);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {
        {"counts", counts_match_hand_calculation},
        {"same_counts", counts_are_always_the_same},
        {"ordering", ordering},
        {"devices", devices},
        {"endings", endings},
        {"processes", processes},
        {"forks", forks},
        {"failures", failures},
        {"size", size},
        {"trace", trace},
        {"page", page},
        {"page_in_real_time", page_in_real_time},
        {"sources", sources_and_addresses_are_recorded},
        {"version_1", version_1_is_read},
        {"version_2", version_2_is_read},
        {"bad_files", bad_files_are_refused},
    };
    int status = run_named_case(argc, argv, cases, COUNT_OF(cases));
    recording_free(&recording);
    return status;
}
