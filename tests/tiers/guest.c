/* Running the compiler leaves the host's signals, children, descriptors and exit alone. */
#include "tests/tiers/mixer.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t signal_count;

static void count_signal(int number) {
    (void)number;
    signal_count++;
}

static void check_no_child(void) {
    CHECK(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static void watch_for_children(void) {
    CHECK(sigaction(SIGCHLD, &(struct sigaction){.sa_handler = count_signal}, NULL) == 0);
    struct mixer *mixer = open_mixer();
    run_until_compiling(mixer);
    check_no_child();
    CHECK(remove("hold") == 0);
    run_until_log(mixer, OPTIMISED);
    check_no_child();
    CHECK_EQUAL(signal_count, 0);
    close_mixer(mixer);
}

static void ignore_children(void) {
    signal(SIGCHLD, SIG_IGN);
    mix_until_optimised();
    check_no_child();
    CHECK(signal(SIGCHLD, SIG_DFL) == SIG_IGN);
}

/* With no log to read, the entry in the cache shows that the compiler's work was loaded. */
static void close_standard_descriptors(void) {
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        close(descriptor);
    mix_once();
    check_no_child();
    /* hwloc may be reading a file in the background. One that stays open runs into the timeout. */
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        while (fcntl(descriptor, F_GETFD) != -1)
            sched_yield();
    glob_t entries;
    CHECK(glob("closed/code-*", 0, NULL, &entries) == 0);
    globfree(&entries);
}

static void children(void) {
    write_file("hold", "");
    install_compiler(HOLD_THEN_COMPILE);
    run_host("auto", watch_for_children);
    setenv("MANYCL_CACHE_DIR", "ignored", true);
    run_host("auto", ignore_children);
    setenv("MANYCL_CACHE_DIR", "closed", true);
    run_host("cc", close_standard_descriptors);
    CHECK_EQUAL(compiler_calls(), 3);
}

static int pipe_ends[2];

static void leave_while_compiling(void) {
    dup2(pipe_ends[1], STDOUT_FILENO);
    struct mixer *mixer = open_mixer();
    run_until_compiling(mixer);
    close_mixer(mixer);
}

/* The compiler is held until the test is over, so waiting for it in any way would never end. */
static void exit_early(void) {
    write_file("hold", "");
    install_compiler("while [ -e hold ]; do sleep 0.02; done");
    CHECK(pipe(pipe_ends) == 0);
    run_host("auto", leave_while_compiling);
    close(pipe_ends[1]);
    CHECK_EQUAL(read(pipe_ends[0], &(char){0}, 1), 0);
}

static void fork_while_compiling(void) {
    struct mixer *mixer = open_mixer();
    run_until_compiling(mixer);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        /* It optimises the kernel that it inherited, and one of its own. */
        install_compiler(COMPILE);
        run_until_log(mixer, OPTIMISED);
        write_file("log", "");
        run_until_log(open_mixer_with("-DADDEND=2", 2), OPTIMISED);
        _exit(EXIT_SUCCESS);
    }
    await_success(child);
    write_file("log", "");
    CHECK(remove("hold") == 0);
    run_until_log(mixer, OPTIMISED);
    close_mixer(mixer);
}

static void fork_early(void) {
    write_file("hold", "");
    install_compiler(HOLD_THEN_COMPILE);
    run_host("auto", fork_while_compiling);
}

static void load_and_unload(void) {
    void *plugin = dlopen(PLUGIN, RTLD_NOW);
    CHECK(plugin && dlclose(plugin) == 0);
    CHECK(log_has("destructed"));
}

/* The second host finds the cache warm. */
static void constructors(void) {
    run_host("auto", load_and_unload);
    run_host("auto", load_and_unload);
    setenv("MANYCL_CACHE_DIR", "other", true);
    run_host("cc", load_and_unload);
}

static void deny_write_execute(void) {
    enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1, SKIPPED = 77 };
    if (prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0L, 0L, 0L) != 0)
        exit(SKIPPED); /* before Linux 6.3 */
    run_host("auto", mix_until_optimised);
    install_compiler(NULL);
    run_host("tcc", mix_once);
}

int main(int argc, char **argv) {
    static const struct named_case cases[] = {{"children", children},
                                              {"exit", exit_early},
                                              {"fork", fork_early},
                                              {"constructors", constructors},
                                              {"deny_write_execute", deny_write_execute}};
    open_workshop();
    return run_named_case(argc, argv, cases, COUNT_OF(cases));
}
