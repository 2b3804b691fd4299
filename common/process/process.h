/* Runs another program without the host process noticing. */
#ifndef MANYCL_COMMON_PROCESS_PROCESS_H
#define MANYCL_COMMON_PROCESS_PROCESS_H

#include "common/files.h"

#include <sys/types.h>

/* The program gets these as its descriptors 0 and up, and no others. */
enum { PROCESS_INPUT, PROCESS_OUTPUT, PROCESS_ERRORS, PROCESS_RESULT, PROCESS_DESCRIPTORS };

/* Looks for an executable file in the absolute folders of a PATH. */
bool find_program(const char *search_path, const char *name, char *path, size_t size);

/* Is shown what a program that succeeded left in PROCESS_RESULT, even if the host has exited by
 * then. So it must allocate nothing and take no lock. It may be zeroed. */
struct receiver {
    void (*take)(void *state, struct bytes result);
    void *state;
};

struct program_run {
    const char *path;
    const char *arguments; /* separated by spaces */
    int descriptors[PROCESS_DESCRIPTORS];
    /* Of processor time, for it and for each process that it starts; 0 for no limit. */
    uint64_t seconds;
    struct receiver receiver;
    /* It ends when the calling thread does, and gets no signal from the terminal. */
    bool is_tied;
    /* Set as it starts. Killing this process ends a program that is tied. */
    _Atomic(pid_t) go_between;
};

/* Waits for the program, and returns whether it exited with 0. */
bool run_program(struct program_run *run);

#endif
