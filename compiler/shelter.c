#include "compiler/shelter.h"

#include "common/thread.h"

#include <fenv.h>
#include <sys/auxv.h>
#include <sys/resource.h>

/* A thread with the usual stack, which is that of our own threads too, has this much to spare. */
enum { NEEDED_STACK = THREAD_STACK_SIZE - (1 << 20) };

struct errand {
    void (*work)(void *state);
    void *state;
};

/* The C library reads a file to find the first thread's stack. The program's name is at its top. */
static bool has_room_on_first_stack(uintptr_t here) {
    uintptr_t top = getauxval(AT_EXECFN);
    struct rlimit limit;
    return here < top && getrlimit(RLIMIT_STACK, &limit) == 0 &&
           top - here + NEEDED_STACK <= smaller_of(limit.rlim_cur, THREAD_STACK_SIZE);
}

/* A coroutine's stack is not its thread's, and so counts as short. */
static bool has_room_on_thread_stack(uintptr_t here) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return false;
    void *bottom = NULL;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    uintptr_t room = here - (uintptr_t)bottom;
    return room < size && room >= NEEDED_STACK;
}

static void *run_errand(void *argument) {
    const struct errand *errand = argument;
    thread_adopt("manycl-compile");
    errand->work(errand->state);
    return NULL;
}

bool run_sheltered(void (*work)(void *state), void *state) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (has_room_on_first_stack(here) || has_room_on_thread_stack(here)) {
        fenv_t host_environment;
        fegetenv(&host_environment);
        fesetenv(FE_DFL_ENV);
        work(state);
        fesetenv(&host_environment);
        return true;
    }
    struct errand errand = {work, state};
    pthread_t thread;
    if (!thread_start(&thread, run_errand, &errand))
        return false;
    thread_join(thread);
    return true;
}
