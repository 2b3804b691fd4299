/* Builds a recording from journals, for writer.c to save. All that can repeat is in dictionaries.
 */
#ifndef MANYCL_TOOLS_RECORDING_BUILDER_H
#define MANYCL_TOOLS_RECORDING_BUILDER_H

#include "common/settings.h"
#include "tools/recording/format.h"
#include "tools/recording/number_list.h"
#include "tools/recording/timeline.h"

#include <stdio.h>

/* A program may give a device another size between its contexts. This is the largest. */
struct recorded_device {
    const char *profile; /* NULL if no command ran on it */
    unsigned pe_count;
};

/* These three are dictionary keys, so their members all have one size, which leaves no padding. */

struct recorded_pe_set {
    uint64_t root, count;
    uint64_t pes; /* a text */
};

struct recorded_buffer {
    uint64_t name; /* a text */
    uint64_t size, placement, is_overridden;
    uint64_t unit; /* bytes for each that the counters speak of */
};

struct recorded_command {
    uint64_t kind, name; /* an enum run_command_kind, and a text */
    uint64_t root;
    uint64_t route, bytes;
    uint64_t kernel, pes, reserved_count, is_pinned, pinned, group_size, local_memory_size;
    uint64_t may_wait, held_count;
    uint64_t buffers, groups; /* an array of buffers, and a text */
    uint64_t footprint;       /* its number plus 1, or 0 */
    uint64_t is_assumed;      /* the footprint is another launch's, whose addresses may differ */
};

struct builder {
    struct arena *arena;
    const char *program;
    enum scheduler_policy policy;
    struct recorded_device devices[MAX_DEVICES]; /* by root */
    struct dictionary texts, notes, kernel_names, rows, pe_sets, buffer_arrays, footprints,
        commands;

    /* For each command of the run. */
    size_t command_count, dependency_count;
    size_t open_dependencies; /* of the command that is yet to come */
    struct number_writer sequence, dependency_counts, dependencies;

    struct timeline timeline;
    const char **process_names;
    size_t process_count;
};

struct builder *builder_create(struct arena *arena, const char *program);

/* Returns its number among the texts. */
size_t builder_add_text(struct builder *builder, const char *text);

static inline const char *builder_text(const struct builder *builder, size_t number) {
    return builder->texts.entries[number].key;
}

/* A sentence that is there already is not added again. */
void builder_add_note(struct builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends a command to the run. Its dependencies come first, each by its place in the run. */
void builder_add_dependency(struct builder *builder, size_t command);
void builder_add_command(struct builder *builder, const struct recorded_command *command);

/* journals.c: what cannot be read gets a note. A damaged journal jumps to the arena's escape. */
void add_journals(struct builder *builder, const char *const *paths, size_t path_count);

/* writer.c: a Chrome trace that also holds the command graph. The builder must have a device.
 * False, with errno set, on failure. */
bool write_recording(struct builder *builder, FILE *file);

#endif
