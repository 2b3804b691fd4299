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
    if (!has_exited || *output || !(status == 0 || is_unharmed)) {
        fprintf(stderr, "with request %ld failing %s, the wait status is 0x%x:\n%s", turn.spared,
                turn.lasts ? "and all after it" : "alone", (unsigned)status, output);
        exit(EXIT_FAILURE);
    }
    return !is_unharmed;
}

void fail_each_in_turn(void (*scenario)(void), long stride) {
    /* A first run without failures fills the disk cache, which makes the others alike. */
    turn.spared = INT32_MAX;
    CHECK(!run_turn(scenario));
    for (int lasts = false; lasts <= true; lasts++) {
        turn.lasts = lasts;
        for (turn.spared = 0; run_turn(scenario);)
            turn.spared += stride;
        CHECK(turn.spared > 0);
    }
    fprintf(stderr, "about %ld requests\n", turn.spared);
}
