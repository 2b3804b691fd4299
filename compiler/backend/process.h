/* Runs another program without the host process noticing. */
#ifndef MANYCL_COMPILER_BACKEND_PROCESS_H
#define MANYCL_COMPILER_BACKEND_PROCESS_H

#include "common/files.h"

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

/* Waits for the program, and returns whether it exited with 0. arguments[0] is its path. It is
 * killed after `seconds` of processor time, and so is each process that it starts. */
bool run_program(char *const *arguments, const int descriptors[PROCESS_DESCRIPTORS],
                 uint64_t seconds, struct receiver receiver);

#endif
