/* A recording on its way from the journals to the file. All that can repeat is in dictionaries. */
#ifndef MANYCL_TOOLS_RECORDING_DRAFT_H
#define MANYCL_TOOLS_RECORDING_DRAFT_H

#include "common/settings.h"
#include "tools/recording/format.h"
#include "tools/recording/number_list.h"
#include "tools/recording/timeline.h"

/* A program may give a device another size between its contexts. This is the largest. */
struct draft_device {
    const char *profile; /* NULL if no command ran on it */
    unsigned pe_count;
};

/* These three are keys, so all their members have one size. */

struct draft_pe_set {
    uint64_t root, count;
    uint64_t pes; /* a text */
};

struct draft_buffer {
    uint64_t name; /* a text */
    uint64_t size, placement, is_overridden;
    uint64_t unit; /* bytes for each that the counters speak of */
};

struct draft_command {
    uint64_t kind, name; /* an enum run_command_kind, and a text */
    uint64_t root;
    uint64_t route, bytes;
    uint64_t kernel, pes, reserved_count, is_pinned, pinned, group_size, local_memory_size;
    uint64_t may_wait;
    uint64_t buffers, groups; /* an array of buffers, and a text */
};

struct draft {
    struct arena *arena;
    const char *program;
    enum scheduler_policy policy;
    struct draft_device devices[MAX_DEVICES]; /* by root */
    struct dictionary texts, notes, kernel_names, rows, pe_sets, buffer_arrays, commands;

    /* For each command of the run. */
    size_t command_count, dependency_count;
    size_t open_dependencies; /* of the command that is yet to come */
    struct number_writer sequence, dependency_counts, dependencies;

    struct timeline timeline;
    const char **process_names;
    size_t process_count;
};

struct draft *draft_create(struct arena *arena, const char *program);

/* Returns its number among the texts. */
size_t draft_add_text(struct draft *draft, const char *text);

static inline const char *draft_text(const struct draft *draft, size_t number) {
    return draft->texts.entries[number].key;
}

/* A sentence that is there already is not added again. */
void draft_add_note(struct draft *draft, const char *format, ...) PRINTF_LIKE(2, 3);

/* Appends a command to the run. Its dependencies come first, each by its place in the run. */
void draft_add_dependency(struct draft *draft, size_t command);
void draft_add_command(struct draft *draft, const struct draft_command *command);

#endif
