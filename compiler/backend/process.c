/* A child that calls exec always sends SIGCHLD and shows up in wait(), which belong to the host.
 * So the program is the child of a go-between that does neither: it is cloned with no exit signal,
 * and shares our memory, so that nothing is copied. If the host exits first, both end by
 * themselves, and hold none of its pipes open meanwhile. */
#include "compiler/backend/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* glibc's clone under its other name. Sanitizers hook the usual one and treat it as a fork, which
 * with shared memory corrupts their state in the parent. */
int __clone(int (*run)(void *), void *stack, int flags, void *argument, ...);

enum { STACK_SIZE = 256 << 10, DESCRIPTORS_TO_TRY = 1024 };

struct command {
    char *const *arguments;
    const int *descriptors;
    uint64_t seconds;
    struct receiver receiver;
    posix_spawnattr_t attributes;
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

/* Its signal handlers are its own copy. With SIGCHLD ignored there would be no status. */
static bool expect_children(void) {
    /* In the kernel's layout too, all zeros is the default action. */
    static const struct sigaction as_default;
    return syscall(SYS_rt_sigaction, SIGCHLD, &as_default, NULL, _NSIG / CHAR_BIT) == 0;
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

static int go_between(void *argument) {
    const struct command *command = argument;
    pid_t child;
    int status;
    limit_time(command->seconds);
    if (!arrange_descriptors(command->descriptors) || !expect_children() ||
        posix_spawn(&child, command->arguments[0], NULL, &command->attributes, command->arguments,
                    environ) != 0)
        return 1;
    if (syscall(SYS_wait4, child, &status, 0, NULL) != child || status != 0)
        return 1;
    if (command->receiver.take)
        show_result(command->receiver);
    return 0;
}

static bool spawn_and_wait(struct command *command, char *stack) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = __clone(go_between, stack + STACK_SIZE, CLONE_VM | CLONE_VFORK, command);
    /* Emulators allow only the usual exit signal. */
    if (child < 0 && errno == EINVAL)
        child = __clone(go_between, stack + STACK_SIZE, CLONE_VM | CLONE_VFORK | SIGCHLD, command);
    int status = 1;
    bool has_ended = child > 0 && waitpid(child, &status, __WALL) == child;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_ended && status == 0;
}

bool run_program(char *const *arguments, const int descriptors[PROCESS_DESCRIPTORS],
                 uint64_t seconds, struct receiver receiver) {
    struct command command = {.arguments = arguments,
                              .descriptors = descriptors,
                              .seconds = seconds,
                              .receiver = receiver};
    if (posix_spawnattr_init(&command.attributes) != 0)
        return false;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_setsigmask(&command.attributes, &none);
    posix_spawnattr_setsigdefault(&command.attributes, &all);
    posix_spawnattr_setflags(&command.attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    char *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    bool has_succeeded = stack != MAP_FAILED && spawn_and_wait(&command, stack);
    if (stack != MAP_FAILED)
        munmap(stack, STACK_SIZE);
    posix_spawnattr_destroy(&command.attributes);
    return has_succeeded;
}
