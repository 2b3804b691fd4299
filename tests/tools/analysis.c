/* manycl report and manycl plan, on real recordings. */
#include "tests/tools/shell.h"

#include <jansson.h>

/* Only operations cost anything, so task_mix takes a whole number of rounds. */
static const char plain_profile[] = "version = 1\r\nname = plain\r\n"
                                    "[PE]\r\ncount = 64\r\nclock = 1 GHz\r\n";

static const char tiny_profile[] = "version = 1\nname = tiny\nwork_group_size = 2\n"
                                   "[pe]\ncount = 4\nclock = 1 GHz\n"
                                   "[array_memory]\nsize = 1\n[dma]\n";

/* The number after `label` in what the command prints. */
static long long figure(const char *label, const char *command) {
    const char *output = shell(0, command);
    CHECK_CONTAINS(output, label);
    return strtoll(strstr(output, label) + strlen(label), NULL, 10);
}

static long long makespan(const char *options) {
    char command[256];
    snprintf(command, sizeof command, "manycl report mix.json --json %s", options);
    return figure("\"makespan_cycles\": ", command);
}

static void task_mix_takes_seven_rounds_or_five(void) {
    long long round = makespan("--profile plain.profile --pes 280 --reserve none");
    CHECK(round > 1000);
    CHECK_EQUAL(makespan("--profile plain.profile --policy exclusive"), 7 * round);
    CHECK_EQUAL(makespan("--profile plain.profile"), 5 * round);
    CHECK_EQUAL(makespan("--profile plain.profile --pes 1"), 280 * round);

    /* Launches, latencies and transfers add little on the default profile. */
    double gain = (double)makespan("--policy exclusive") / (double)makespan("");
    CHECK(gain > 0.98 * 7 / 5 && gain < 1.02 * 7 / 5);

    char command[256];
    snprintf(command, sizeof command,
             "manycl plan mix.json --profile plain.profile --deadline %lld", 35 * round);
    CHECK_EQUAL(figure("): ", command), 8);
    snprintf(command, sizeof command,
             "manycl plan mix.json --profile plain.profile --deadline %lld --deadline filter=100s",
             35 * round);
    CHECK_EQUAL(figure("all the deadlines: ", command), 8);
}

/* The program hangs unless 8 work-groups of `meet` and one of `signal` run at once. */
static void plans_leave_room_for_kernels_that_wait(void) {
    shell(0, "manycl record -o new.json --reserve meet=8,signal=4 -- test_tools_waiting_program");
    /* As written before recordings said which kernels may wait. */
    shell(0, "sed -E 's/\"may_wait\": ?(true|false),//g' new.json >old.json && ! grep may_wait "
             "old.json");
    CHECK_EQUAL(figure("): ", "manycl plan new.json --deadline 100s | tee plan"), 9);
    CHECK_CONTAINS(shell(0, "cat plan"), "meet=8");
    shell(0, "manycl run --pes 9 --reserve \"$(sed -n 's/^MANYCL_RESERVE=//p' plan)\" -- "
             "test_tools_waiting_program");
    shell(0, "manycl plan new.json --pes 10 | grep -E '=meet=8(,signal=[12])?$'");
    CHECK_CONTAINS(shell(1, "manycl plan new.json --pes 8"), "need 9 PEs");
    CHECK_CONTAINS(shell(0, "manycl plan old.json --deadline 100s"),
                   "12\n\nMANYCL_RESERVE=meet=8,signal=4\n");
}

/* The host's times are replaced, so that nothing depends on its speed. Launches of `control` are
 * due every `period` microseconds, but none starts before `stall`. */
static const char *report_with_pace(double period, double stall) {
    json_t *recording = json_load_file("robot.json", 0, NULL), *slices = json_array();
    json_t *events = json_object_get(recording, "traceEvents");
    enum { MOST_COMMANDS = 64 };
    bool is_control[MOST_COMMANDS] = {false};
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *name;
        int command;
        if (json_unpack(json_array_get(events, i), "{ss s{si}}", "name", &name, "args", "command",
                        &command) == 0 &&
            command < MOST_COMMANDS)
            is_control[command] = strcmp(name, "control") == 0;
    }
    for (int command = 0; command < MOST_COMMANDS; command++) {
        double due = period * (double)json_array_size(slices);
        if (is_control[command])
            json_array_append_new(slices,
                                  json_pack("{sf si s{si}}", "ts", due < stall ? stall : due, "dur",
                                            10, "args", "command", command));
    }
    json_object_set_new(recording, "traceEvents", slices);
    CHECK_EQUAL(json_dump_file(recording, "paced.json", 0), 0);
    json_decref(recording);
    return shell(0, "manycl report paced.json");
}

static void recordings_keep_holds_and_show_their_pace(void) {
    shell(0, "manycl record -o robot.json --hold control=3 -- robot --size 2");
    CHECK_CONTAINS(report_with_pace(2500, 0), "holding control=3");
    CHECK_CONTAINS(report_with_pace(2500, 0), "--period control=2.5ms");
    CHECK_CONTAINS(report_with_pace(2500, 60000), "--period control=2.5ms");
    CHECK(!strstr(report_with_pace(20, 0), "periodic"));
}

static void a_plan_gives_what_it_promises(void) {
    long long promised = figure("Modelled makespan: ", "manycl plan mix.json --pes 12 | tee plan");
    CHECK_EQUAL(makespan("--pes 12 --reserve \"$(sed -n 's/^MANYCL_RESERVE=//p' plan)\""),
                promised);
    CHECK_EQUAL(figure("from ", "grep 'one kernel at a time' plan"),
                makespan("--pes 12 --policy exclusive"));
    CHECK_EQUAL(figure("from ", "grep 'over no reservations' plan"),
                makespan("--pes 12 --reserve none"));
}

static const struct {
    const char *command;
    int status;
    const char *output; /* a part of it */
} cases[] = {
    {"manycl report --help", 0, "--policy"},
    {"manycl plan --help", 0, "--deadline"},
    {"manycl report mix.json", 0, "All times are modelled, not measured. Cycles are at 600 MHz."},
    {"manycl report --json mix.json", 0, "\"time\": \"modelled\""},
    {"manycl report mix.json >one && manycl report mix.json | cmp - one", 0, ""},
    {"manycl report mix.json --profile plain.profile", 0, "PE utilisation: 87.5%"},
    {"manycl report mix.json --policy=exclusive", 0, "  PEs\n"},
    {"manycl report mix.json --pes 128 --reserve=", 0,
     "too few work-groups for its PEs: 72 for 128"},
    {"manycl report mix.json --reserve none | grep -c 'too few'", 1, "0"},
    {"manycl report mix.json --pes 281", 0, "too few work-groups for its 281 PEs"},
    {"manycl report mix.json --pes 280 | grep -c 'too few'", 1, "0"},
    {"manycl report mix.json --pes 20", 0, "cut down to 20"},
    {"manycl report mix.json --profile mixed --pes 8", 0, "mixed, 8 PEs (2 big, 6 little)"},
    {"manycl report mix.json --profile accelerator", 0, ": resident"},
    {"manycl report mix.json --profile tiny.profile", 1, ": in place (no room on the array)"},
    {"manycl report mix.json --profile tiny.profile", 1, "would not fit tiny"},

    {"manycl plan mix.json --pes 1", 0, "no reservations:      none"},
    {"manycl plan mix.json --pes 2 --json", 0, "\"exhaustive\": true"},
    {"manycl plan mix.json --pes 3 --deadline 1ns", 1, "No plan on up to 3 PEs meets"},
    {"manycl plan mix.json --deadline filter=100s --json", 0, "\"pes\": 1,"},
    {"manycl plan mix.json --pes 3 --deadline 1ns --deadline 100s", 1, "Deadline 1ns: missed"},
    {"manycl plan mix.json --pes 3 --deadline 100s --deadline filter=1ns", 1, "100s: met"},
    {"manycl plan mix.json --profile tiny.profile --deadline 100s", 1, "No plan can run"},
    {"manycl plan mix.json --profile tiny.profile --deadline 100s --json", 1,
     "\"meets_deadline\": false"},

    {"manycl report", 2, "a recording is needed"},
    {"manycl plan mix.json mix.json", 2, "unexpected argument"},
    {"manycl report mix.json --pes 0", 2, "from 1 to 4096"},
    {"manycl report mix.json --pes 4,4", 2, "--pes lists 2 devices, but mix.json has 1"},
    {"manycl report mix.json --html ./mix.json", 2, "would overwrite mix.json"},
    {"manycl report mix.json --profile tiny.profile --html tiny.profile", 2, "would overwrite"},
    {"manycl record --profile tiny.profile -o tiny.profile task_mix", 2, "would overwrite"},
    {"manycl report mix.json --policy fair", 2, "accepts reserve, exclusive"},
    {"manycl report mix.json --reserve filter", 2, "such as multiply=48"},
    {"manycl report mix.json --reserve absent=4", 2, "has no kernel 'absent'; it has filter, "},
    {"manycl plan mix.json --deadline soon", 2, "a number of cycles, or a time in"},
    {"manycl plan mix.json --deadline absent=4ms", 2, "has no kernel 'absent'"},
    {"manycl report mix.json --profile absent", 1, "the shipped ones are"},
    {"manycl plan mix.json --profile mix.json", 1, "mix.json: line 1: "},
    {"head -c 300 mix.json >cut.json && manycl plan cut.json", 1, "cut.json"},
    {"manycl report mix.json >/dev/full", 1, "cannot write"},
};

int main(void) {
    write_file("plain.profile", plain_profile);
    write_file("tiny.profile", tiny_profile);
    shell(0, "manycl record -o mix.json -- task_mix");
    task_mix_takes_seven_rounds_or_five();
    a_plan_gives_what_it_promises();
    plans_leave_room_for_kernels_that_wait();
    recordings_keep_holds_and_show_their_pace();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(shell(cases[i].status, cases[i].command), cases[i].output);
    return 0;
}
