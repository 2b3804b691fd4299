#include "tests/failures/in_turn.h"

#include "tests/failures/injection.h"

#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_UNHARMED = 3, SECONDS_FOR_A_RUN = 30 };

static struct {
    long spared;
    bool lasts, has_been_reported;
} turn;

void begin_failing(void) {
    inject_start(turn.spared, turn.lasts);
}

bool must_try_again(cl_int status, const char *call, const char *file, int line) {
    if (status == CL_SUCCESS)
        return false;
    inject_stop();
    bool is_shortage = status == CL_OUT_OF_HOST_MEMORY || status == CL_OUT_OF_RESOURCES ||
                       status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (!is_shortage || !inject_has_struck() || turn.has_been_reported)
        check_equal(status, CL_SUCCESS, call, file, line);
    turn.has_been_reported = true;
    return true;
}

cl_int failed_status(void) {
    CHECK(last_status != CL_SUCCESS);
    return last_status;
}

cl_int outcome_of(cl_int status, const cl_event *event) {
    if (status != CL_SUCCESS)
        return status;
    bool has_completed = clWaitForEvents(1, event) == CL_SUCCESS;
    status = status_of(*event);
    CHECK(has_completed ? status == CL_COMPLETE : status < 0);
    SUCCEEDS(clReleaseEvent(*event));
    return status;
}

static bool is_warning(const char *line, size_t length) {
    static const char *const warnings[] = {"there is no memory to check it", "is not recorded",
                                           "ignoring MANYCL_"};
    for (size_t i = 0; i < COUNT_OF(warnings); i++)
        if (memmem(line, length, warnings[i], strlen(warnings[i])))
            return true;
    return false;
}

static bool only_warns(const char *output) {
    for (const char *end; (end = strchr(output, '\n')); output = end + 1)
        if (!is_warning(output, (size_t)(end - output)))
            return false;
    return !*output;
}

/* False if the scenario ended before the turn came. */
static bool run_turn(void (*scenario)(void)) {
    begin_capture();
    pid_t child = fork();
    if (child == 0) {
        alarm(SECONDS_FOR_A_RUN);
        scenario();
        inject_stop();
        exit(inject_has_struck() ? EXIT_SUCCESS : EXIT_UNHARMED);
    }
    int status = 0;
    bool has_exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
    const char *output = end_capture();
    bool is_unharmed = WEXITSTATUS(status) == EXIT_UNHARMED;
    if (!has_exited || !only_warns(output) || !(status == 0 || is_unharmed)) {
        fprintf(stderr, "with request %ld failing %s, the wait status is 0x%x:\n%s", turn.spared,
                turn.lasts ? "and all after it" : "alone", (unsigned)status, output);
        exit(EXIT_FAILURE);
    }
    return !is_unharmed;
}

static void fail_each_in_turn(void (*scenario)(void)) {
    /* A first run without failures fills the disk cache, which makes the others alike. */
    turn.spared = INT32_MAX;
    CHECK(!run_turn(scenario));
    for (int lasts = false; lasts <= true; lasts++) {
        turn.lasts = lasts;
        for (turn.spared = 0; run_turn(scenario);)
            turn.spared++;
        CHECK(turn.spared > 0);
    }
    fprintf(stderr, "about %ld requests\n", turn.spared);
}

int fail_named_scenario(int argc, char **argv, const struct named_case *scenarios, size_t count) {
    long stride = argc == 3 ? strtol(argv[2], NULL, 10) : 1;
    for (size_t i = 0; argc > 1 && stride > 0 && i < count; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            inject_thin_out(stride);
            fail_each_in_turn(scenarios[i].run);
            return EXIT_SUCCESS;
        }
    }
    fprintf(stderr, "usage: %s SCENARIO [STRIDE]\n", argv[0]);
    return EXIT_FAILURE;
}
