/* What the tests of recordings share. */
#ifndef MANYCL_TESTS_RECORDING_RECORDING_H
#define MANYCL_TESTS_RECORDING_RECORDING_H

#include "tests/recording/guest.h"
#include "tests/tools/shell.h"
#include "tools/recording/reader.h"

#define GUEST "test_recording_guest "
#define RECORD "manycl record -o run.json "

/* Reads run.json. The result lasts until the next call. */
const struct recording *read_back(void);

/* The launch or transfer that comes after `skipped` others of that kind. */
const struct run_command *find_command(const struct run *run, enum run_command_kind kind,
                                       size_t skipped);

/* In counts.c. */
void counts_match_hand_calculation(void);
void counts_are_always_the_same(void);

/* In sources.c. */
void sources_and_addresses_are_recorded(void);

/* In files.c. */
void version_1_is_read(void);
void version_2_is_read(void);
void bad_files_are_refused(void);

#endif
