#include "compiler/program/job.h"

#include "common/thread.h"

#include <fenv.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/resource.h>

/* A thread with the usual stack, which is that of our own threads too, has this much to spare. */
enum { NEEDED_STACK = THREAD_STACK_SIZE - (1 << 20) };

struct job {
    void (*work)(struct arena *arena, void *state);
    void *state;
    struct arena arena, *lasting;
    bool is_done;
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

static void run_here(struct job *job) {
    jmp_buf escape;
    job->arena.escape = job->lasting->escape = &escape;
    switch (setjmp(escape)) {
    case 0:
        job->work(&job->arena, job->state);
        job->is_done = true;
        break;
    case ARENA_EXHAUSTED: break;
    default: job->arena.refusal = "";
    }
    job->arena.escape = job->lasting->escape = NULL;
}

static void *run_on_own_thread(void *job) {
    thread_adopt("manycl-compile");
    run_here(job);
    return NULL;
}

static enum job_status explain(const struct arena *arena, char problem[PROBLEM_SIZE]) {
    const struct limit_info *memory = &limits[LIMIT_COMPILER_MEMORY];
    if (problem && arena->is_full)
        snprintf(problem, PROBLEM_SIZE, OVER_LIMIT_FORMAT, memory->value, memory->what);
    else if (problem)
        snprintf(problem, PROBLEM_SIZE, "%s",
                 arena->refusal ? arena->refusal : "the compiler ran out of memory");
    return arena->is_full || arena->refusal ? JOB_REFUSED : JOB_OUT_OF_MEMORY;
}

enum job_status run_job(void (*work)(struct arena *arena, void *state), void *state,
                        struct arena *lasting, char problem[PROBLEM_SIZE]) {
    struct job job = {work, state, .arena.limit = limits[LIMIT_COMPILER_MEMORY].value};
    job.lasting = lasting ? lasting : &job.arena;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    pthread_t thread;
    if (has_room_on_first_stack(here) || has_room_on_thread_stack(here)) {
        fenv_t host_environment;
        fegetenv(&host_environment);
        fesetenv(FE_DFL_ENV);
        run_here(&job);
        fesetenv(&host_environment);
    } else if (thread_start(&thread, run_on_own_thread, &job)) {
        thread_join(thread);
    }
    enum job_status status = job.is_done ? JOB_DONE : explain(&job.arena, problem);
    arena_release(&job.arena);
    return status;
}
