/* Runs that are built by hand, for replaying in the test's own process. */
#ifndef MANYCL_TESTS_MODEL_SKETCH_H
#define MANYCL_TESTS_MODEL_SKETCH_H

#include "common/arena.h"
#include "model/summary.h"
#include "tests/check.h"

enum { NANOSECOND = 1000, MOST_SKETCHED_KERNELS = 26 };

struct sketch {
    struct arena arena;
    struct run run;
    struct run_device devices[2];
    struct run_command *commands;
    struct replay *replay; /* of the last play */
    struct replay_result result;
};

/* Equal work-groups, which each do integer operations and read from one buffer. */
struct groups {
    uint64_t count, operations, bytes_read;
};

struct profile parsed_profile(const char *text);

/* A run with one device. The profile's text comes without its line for the version. */
struct sketch *sketch_create(const char *profile);
void sketch_destroy(struct sketch *sketch);

/* These return the new command's index. Kernels are named by the letters from 'a'. */
size_t sketch_launch(struct sketch *sketch, char kernel, unsigned reserved_count,
                     struct groups groups);
size_t sketch_transfer(struct sketch *sketch, enum transfer_route route, uint64_t bytes);
size_t sketch_command(struct sketch *sketch, enum run_command_kind kind);

void sketch_more_groups(struct sketch *sketch, size_t launch, struct groups groups);
void sketch_place(struct sketch *sketch, size_t launch, enum placement placement, uint64_t size);
void sketch_dependency(struct sketch *sketch, size_t earlier, size_t later);

/* The makespan in whole nanoseconds. `profiles` may be NULL. */
uint64_t sketch_play(struct sketch *sketch, const struct profile *profiles,
                     struct replay_options options);

#endif
