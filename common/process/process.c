/* A child that calls exec always sends SIGCHLD and shows up in wait(), which belong to the host.
 * So the program is the child of a go-between that does neither: it is cloned with no exit signal,
 * and shares our memory, so that nothing is copied. If the host exits first, both end by
 * themselves or are killed, and hold none of its pipes open meanwhile. */
#include "common/process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* glibc's clone under its other name. Sanitizers hook the usual one and treat it as a fork, which
 * with shared memory corrupts their state in the parent. */
int __clone(int (*run)(void *), void *stack, int flags, void *argument, ...);

enum { STACK_SIZE = 256 << 10, DESCRIPTORS_TO_TRY = 1024, MOST_ARGUMENTS = 64 };

struct command {
    const struct program_run *run;
    char *arguments[MOST_ARGUMENTS];
    char *stack; /* the go-between has its upper half */
    pid_t parent;
};

bool find_program(const char *search_path, const char *name, char *path, size_t size) {
    for (const char *folder = search_path; folder && *folder;) {
        size_t length = strcspn(folder, ":");
        struct stat status;
        int written = snprintf(path, size, "%.*s/%s", (int)length, folder, name);
        if (*folder == '/' && written > 0 && (size_t)written < size && stat(path, &status) == 0 &&
            S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

/* These go straight to the kernel: the C library's wrappers may be hooked by tools that would
 * take the go-between's descriptors and signals for the host's. */
static bool arrange_descriptors(const int *descriptors) {
    long copies[PROCESS_DESCRIPTORS];
    for (int i = 0; i < PROCESS_DESCRIPTORS; i++)
        copies[i] = syscall(SYS_fcntl, descriptors[i], F_DUPFD, PROCESS_DESCRIPTORS);
    for (int i = 0; i < PROCESS_DESCRIPTORS; i++)
        if (syscall(SYS_dup3, copies[i], i, 0) < 0)
            return false;
    if (syscall(SYS_close_range, PROCESS_DESCRIPTORS, ~0U, 0) != 0)
        for (int i = PROCESS_DESCRIPTORS; i < DESCRIPTORS_TO_TRY; i++)
            syscall(SYS_close, i);
    return true;
}

/* Its signal handlers are its own copy. None may run in our memory, and with SIGCHLD ignored there
 * would be no status. */
static void reset_signals(void) {
    /* In the kernel's layout too, all zeros is the default action. */
    static const struct sigaction as_default;
    for (int signal = 1; signal < _NSIG; signal++)
        syscall(SYS_rt_sigaction, signal, &as_default, NULL, _NSIG / CHAR_BIT);
}

/* False if the parent has ended already. */
static bool tie_to_parent(struct command *command) {
    bool is_tied = syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) == 0 &&
                   syscall(SYS_getppid) == command->parent && syscall(SYS_setpgid, 0, 0) == 0;
    command->parent = (pid_t)syscall(SYS_getpid);
    return is_tied;
}

/* Its limits are its own copy too, and the program inherits them. It fails if the host's hard limit
 * is lower already. */
static void limit_time(uint64_t seconds) {
    struct rlimit64 limit = {seconds, seconds};
    syscall(SYS_prlimit64, 0, RLIMIT_CPU, &limit, NULL);
}

static void show_result(struct receiver receiver) {
    size_t size = (size_t)lseek(PROCESS_RESULT, 0, SEEK_END);
    char *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, PROCESS_RESULT, 0);
    if (data == MAP_FAILED)
        return;
    receiver.take(receiver.state, (struct bytes){data, size});
    munmap(data, size);
}

static int become_program(void *argument) {
    static const sigset_t none;
    struct command *command = argument;
    if (command->run->is_tied && !tie_to_parent(command))
        return 1;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, NULL, _NSIG / CHAR_BIT);
    return (int)syscall(SYS_execve, command->run->path, command->arguments, environ);
}

static int go_between(void *argument) {
    struct command *command = argument;
    const struct program_run *run = command->run;
    int status;
    if (run->seconds)
        limit_time(run->seconds);
    reset_signals();
    if ((run->is_tied && !tie_to_parent(command)) || !arrange_descriptors(run->descriptors))
        return 1;
    pid_t child = __clone(become_program, command->stack + STACK_SIZE / 2,
                          CLONE_VM | CLONE_VFORK | SIGCHLD, command);
    if (child < 0 || syscall(SYS_wait4, child, &status, 0, NULL) != child || status != 0)
        return 1;
    if (run->receiver.take)
        show_result(run->receiver);
    return 0;
}

static bool spawn_and_wait(struct command *command, _Atomic(pid_t) *id) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    char *top = command->stack + STACK_SIZE;
    /* A process cannot be stopped, as by Ctrl-Z, while one of its threads is in a vfork. */
    int flags = CLONE_VM | CLONE_PARENT_SETTID | (command->run->is_tied ? 0 : CLONE_VFORK);
    pid_t child = __clone(go_between, top, flags, command, id);
    /* Emulators allow only a plain vfork, with the usual exit signal. */
    if (child < 0 && errno == EINVAL && !command->run->is_tied)
        child = __clone(go_between, top, CLONE_VM | CLONE_VFORK | SIGCHLD, command);
    if (child > 0 && command->run->is_tied)
        waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT | __WALL);
    *id = 0; /* before the number can be used again */
    int status = 1;
    bool has_ended = child > 0 && waitpid(child, &status, __WALL) == child;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_ended && status == 0;
}

bool run_program(struct program_run *run) {
    struct command command = {run, {(char *)run->path}, .parent = getpid()};
    char *words = strdup(run->arguments), *rest = NULL;
    for (size_t i = 1; words && i < MOST_ARGUMENTS - 1; i++)
        command.arguments[i] = strtok_r(i == 1 ? words : NULL, " ", &rest);
    command.stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    bool has_succeeded =
        words && command.stack != MAP_FAILED && spawn_and_wait(&command, &run->go_between);
    if (command.stack != MAP_FAILED)
        munmap(command.stack, STACK_SIZE);
    free(words);
    return has_succeeded;
}
