/* Living in someone else's process: exit, fork and idling. Each case is a process. */
#include "tests/support/fixture.h"

#include <dirent.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static struct fixture cl;
static cl_kernel kernel;
static cl_mem buffer;
static atomic_int flags[2]; /* work-groups that have started, and whether they may end */

static void set_up(void) {
    cl = open_fixture(0);
    kernel = build_kernel(cl.context,
                          "kernel void hold(volatile global int *flags) {\n"
                          "    atomic_inc(&flags[0]);\n"
                          "    while (!atomic_or(&flags[1], 0)) {}\n"
                          "}",
                          "");
    buffer = make_buffer(cl.context, sizeof flags, flags);
    set_buffer(kernel, 0, buffer);
}

static void tear_down(void) {
    SUCCEEDS(clReleaseKernel(kernel));
    SUCCEEDS(clReleaseMemObject(buffer));
    close_fixture(&cl);
}

static void start_holding(void) {
    set_up();
    SUCCEEDS(clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    SUCCEEDS(clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
    await_count(&flags[0], 1);
}

static void finish_and_tear_down(void) {
    flags[1] = 1;
    complete(launch_groups(cl.queue, kernel, 100));
    tear_down();
}

/* The handler is older than anything that the library sets up, so it runs last. */
static void release_at_exit(void) {
    CHECK_EQUAL(atexit(finish_and_tear_down), 0);
    start_holding();
}

static void in_child(void (*action)(void)) {
    pid_t child = fork();
    if (child == 0) {
        action();
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0);
}

static void just_exit(void) {
    exit(0);
}

static void go_on_working(void) {
    SUCCEEDS(clFinish(cl.queue));
    SUCCEEDS(clSetKernelPEReservationMANYCL(kernel, 64));
    int started = flags[0];
    finish_and_tear_down();
    CHECK_EQUAL(flags[0], started + 100);
}

static void forks(void) {
    cl = open_fixture(0);
    in_child(just_exit);
    close_fixture(&cl);
    start_holding();
    in_child(go_on_working);
    finish_and_tear_down();
    CHECK_EQUAL(flags[0], 102);
}

static long count_context_switches(void) {
    struct rusage usage;
    CHECK_EQUAL(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

static int count_threads_awake(void) {
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks);
    int count = 0;
    for (struct dirent *entry; (entry = readdir(tasks));) {
        char path[300], line[300] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/stat", entry->d_name);
        FILE *file = fopen(path, "r");
        count += file && fgets(line, sizeof line, file) && strstr(line, "(manycl-") &&
                 strstr(line, ") R ");
        if (file)
            fclose(file);
    }
    closedir(tasks);
    return count;
}

/* Sooner or later, no thread spins and none wakes now and then. */
static void idle(void) {
    set_up();
    flags[1] = 1;
    for (int i = 0; i < 100; i++)
        complete(launch_groups(cl.queue, kernel, 4));
    long before;
    do {
        before = count_context_switches();
        usleep(50000);
    } while (count_context_switches() - before > 3 || count_threads_awake() > 0);
    tear_down();
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"exit_while_running", start_holding},
                                              {"release_at_exit", release_at_exit},
                                              {"fork", forks},
                                              {"idle", idle}};
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
