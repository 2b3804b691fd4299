/* A library that uses OpenCL and forks while the dynamic loader's lock is held for it. */
#include "tests/tiers/mixer.h"

#include <pthread.h>
#include <unistd.h>

/* A program that was built before would come with its code. */
static cl_uint last_addend;

static struct mixer *open_new_mixer(const char *option) {
    char options[32];
    snprintf(options, sizeof options, "%s -DADDEND=%u", option, ++last_addend);
    return open_mixer_with(options, last_addend);
}

static void *mix_for_debugger(void *unused) {
    struct mixer *mixer = open_new_mixer("-g");
    run_mixer(mixer);
    close_mixer(mixer);
    return unused;
}

static void work(const char *farewell) {
    write_file("log", "");
    struct mixer *mixer = open_new_mixer("");
    run_until_log(mixer, OPTIMISED);
    close_mixer(mixer);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, mix_for_debugger, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0 && !log_has(NOT_OPTIMISED));
    pid_t child = fork();
    if (child == 0)
        _exit(EXIT_SUCCESS);
    await_success(child);
    fputs(farewell, stderr);
}

__attribute__((constructor)) static void construct(void) {
    work("constructed");
}

__attribute__((destructor)) static void destruct(void) {
    CHECK(log_has("constructed"));
    work("destructed");
}
