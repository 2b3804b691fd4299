/* What `manycl report` and `manycl plan` share: a recording, and the arrays to replay it on.
 * Whatever fails here complains and ends the program. */
#ifndef MANYCL_TOOLS_ANALYSIS_SCENARIO_H
#define MANYCL_TOOLS_ANALYSIS_SCENARIO_H

#include "common/settings.h"
#include "tools/analysis/goals.h"
#include "tools/recording/reader.h"

#include <jansson.h>

struct scenario {
    /* From the command line. The last entry of a list serves the devices that remain. */
    const char *path;
    struct settings asked; /* only the profiles and the PE counts */
    bool wants_json;
    struct goals goals;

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
    {"period", required_argument, NULL, GIVES_PERIOD}, \
    {"latency", required_argument, NULL, GIVES_LATENCY}, \
    {"deadline", required_argument, NULL, GIVES_DEADLINE}, \
    {"json", no_argument, NULL, 'j'}, HELP_AND_END

#define SCENARIO_HELP \
    "  --profile PROFILE,...           a file or a shipped name, for each device\n" \
    "  --pes N[,N...]                  PEs, from 1 to 4096, for each device\n" \
    "  --period KERNEL=TIME            releases one of its launches in each period\n" \
    "  --latency KERNEL=TIME           each launch must end so soon after its release\n" \
    "  --latency FIRST..LAST=TIME      and so must each chain of launches\n" \
    "  --deadline [KERNEL=]TIME        the run, or the kernel's last launch, must end by\n" \
    "                                  then: in cycles, or such as 2.5ms\n" \
    "  --json                          prints JSON in place of text\n"
/* clang-format on */

/* Takes one of those from next_option, or the recording's path. */
void scenario_take_option(struct scenario *scenario, const struct command_line *line, int option);

void scenario_open(struct scenario *scenario, const struct command_line *line);
void scenario_close(struct scenario *scenario);

/* Takes over `note`, which format_text made. */
void scenario_add_note(struct scenario *scenario, char *note);

/* Why a command is a launch that cannot run on its profile, for the caller to free; or NULL. */
char *explain_misfit(const struct scenario *scenario, size_t command);
/* Also sets `has_misfit`. */
void note_kernels_that_do_not_fit(struct scenario *scenario);

bool scenario_has_energy(const struct scenario *scenario);

/* The index of a kernel name. One that the run does not have is a usage error. */
size_t scenario_find_kernel(const struct scenario *scenario, const struct command_line *line,
                            const char *name, size_t length);

void must_replay(const struct scenario *scenario, enum replay_status status);

/* Cycles are those of the first device's first class of PEs. */
uint64_t scenario_cycles(const struct scenario *scenario, picoseconds time);

struct phrase {
    char text[64];
};

/* To four figures, such as "1.5 mW" and "33.33 ms". */
struct phrase describe_si(double amount, const char *unit);
struct phrase describe_duration(picoseconds time);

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
