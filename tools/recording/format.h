/* What the writer and the reader of recordings agree on. docs/recording.md describes the file. */
#ifndef MANYCL_TOOLS_RECORDING_FORMAT_H
#define MANYCL_TOOLS_RECORDING_FORMAT_H

#include "model/run.h"

/* The member of the trace that holds all but the timeline. */
#define RECORDING_KEY "manycl"

enum {
    RECORDING_VERSION = 2,
    /* A few bytes of a file can stand for any number of these, so reading needs a limit. */
    RECORDING_MOST_COMMANDS = 1 << 23,
    RECORDING_MOST_DEPENDENCIES = 1 << 25,
    RECORDING_PROBLEM_SIZE = 1024,
};

/* The words for an enum's values. Each list ends with a null pointer. */
extern const char *const command_kind_words[], *const placement_words[], *const route_words[],
                                                                             *const stream_words[];

#endif
