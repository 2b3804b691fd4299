/* From a recording to the run that the model replays. Nothing in the file is trusted. */
#ifndef MANYCL_TOOLS_RECORDING_READER_H
#define MANYCL_TOOLS_RECORDING_READER_H

#include "common/arena.h"
#include "tools/recording/format.h"

/* When a command really ran, in seconds. */
struct host_time {
    bool is_known;
    double start, end;
};

/* Its names and notes are UTF-8 with no control characters. */
struct recording {
    struct run run;
    const struct host_time *host_times; /* for each command */
    unsigned version;
    const char *program; /* the command line that was recorded */
    /* Sentences on what the recording lacks, for whoever reads a report on it. */
    size_t note_count;
    const char *const *notes;

    struct arena arena;
    char problem[RECORDING_PROBLEM_SIZE]; /* after a failure: one line, which names the file */
};

/* After a failure there is nothing to free. */
bool recording_read(const char *path, struct recording *recording);

/* The same for text in memory, which messages call `origin`. */
bool recording_parse(const char *text, size_t length, const char *origin,
                     struct recording *recording);

void recording_free(struct recording *recording);

#endif
