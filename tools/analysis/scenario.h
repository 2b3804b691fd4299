/* What `manycl report` and `manycl plan` share: a recording, and the arrays to replay it on.
 * Whatever fails here complains and ends the program. */
#ifndef MANYCL_TOOLS_ANALYSIS_SCENARIO_H
#define MANYCL_TOOLS_ANALYSIS_SCENARIO_H

#include "common/settings.h"
#include "model/replay.h"
#include "tools/command.h"
#include "tools/recording/reader.h"

#include <jansson.h>

struct scenario {
    /* From the command line. The last entry of a list serves the devices that remain. */
    const char *path;
    struct settings asked; /* only the profiles and the PE counts */
    bool wants_json;

    struct recording recording;
    const struct run *run;
    struct profile profiles[MAX_DEVICES];
    bool has_misfit; /* a kernel cannot run on its profile, so the command must fail */
    /* Sentences that qualify the figures. */
    size_t note_count;
    char **notes;
};

/* clang-format off */
#define SCENARIO_OPTIONS \
    {"profile", required_argument, NULL, 'f'}, {"pes", required_argument, NULL, 'n'}, \
    {"json", no_argument, NULL, 'j'}, HELP_AND_END
/* clang-format on */

/* Takes one of those from next_option, or the recording's path. */
void scenario_take_option(struct scenario *scenario, const struct command_line *line, int option);

void scenario_open(struct scenario *scenario, const struct command_line *line);
void scenario_close(struct scenario *scenario);

/* Takes over `note`, which format_text made. */
void scenario_add_note(struct scenario *scenario, char *note);

/* The index of a kernel name. One that the run does not have is a usage error. */
size_t scenario_find_kernel(const struct scenario *scenario, const struct command_line *line,
                            const char *name, size_t length);

void must_replay(const struct scenario *scenario, enum replay_status status);

/* Cycles are those of the first device's first class of PEs. */
uint64_t scenario_cycles(const struct scenario *scenario, picoseconds time);

struct phrase {
    char text[64];
};

/* Such as "3000 cycles (5 us)". */
struct phrase describe_time(const struct scenario *scenario, picoseconds time);

/* The opening lines of the text, which say that its times are modelled, and the closing ones. */
void print_heading(const struct scenario *scenario);
void print_notes(const struct scenario *scenario);

/* An object with the same as those. */
json_t *scenario_as_json(const struct scenario *scenario);
json_t *cycles_as_json(const struct scenario *scenario, picoseconds time);

/* These take over `value`. */
void must_set(json_t *object, const char *key, json_t *value);
void must_append(json_t *array, json_t *value);
void print_json(json_t *value);

#endif
