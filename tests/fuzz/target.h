/* A fuzz target gives any bytes to one of our parsers. It ends the process if the product breaks a
 * promise. Two drivers run the targets: libfuzzer.c and seeded.c. */
#ifndef MANYCL_TESTS_FUZZ_TARGET_H
#define MANYCL_TESTS_FUZZ_TARGET_H

#include "common/basics.h"
#include "tests/check.h"

enum { LONGEST_INPUT = 16 << 10 };

typedef void seed_taker(const char *seed, size_t size);

struct fuzz_target {
    const char *name;
    /* The input has a NUL after it. Returns whether the product accepted it. */
    bool (*run)(const char *input, size_t size);
    /* Gives good inputs to start from, in a fixed order. */
    void (*list_seeds)(seed_taker *take);
};

extern const struct fuzz_target source_target, options_target, binary_target, settings_target,
    profile_target, recording_target;

/* Ends the process, listing the names, if there is no such target. */
const struct fuzz_target *find_target(const char *name);

/* Runs the target on a copy that ends where the input does, so that a sanitizer sees overruns. */
bool run_target(const struct fuzz_target *target, const void *input, size_t size);

/* Gives the contents of each file that matches a pattern under the repository's root. */
void list_files(const char *pattern, seed_taker *take);

#endif
