/* What the parts of the reader share. Any fault is explained, and takes the arena's escape. */
#ifndef MANYCL_TOOLS_RECORDING_READING_H
#define MANYCL_TOOLS_RECORDING_READING_H

#include "tools/recording/number_list.h"
#include "tools/recording/reader.h"

#include <jansson.h>

enum { REFUSED = ARENA_EXHAUSTED + 1, MOST_BUFFERS = 512 };

/* Far more than can run, and little enough that sums over all commands do not wrap. */
#define MOST_GROUPS (UINT64_C(1) << 40)

/* What one work-group did. */
struct work_row {
    struct operation_counts operations;
    size_t buffer_count;
    struct memory_traffic *traffic;
};

struct device_pes {
    size_t device;
    struct pe_set set;
};

struct reader {
    struct recording *recording;
    struct arena *arena;
    const char *origin;
    const char *table; /* the member being read, for messages */
    json_error_t error;

    enum operation_kind columns[OPERATION_KIND_COUNT];
    size_t column_count, pe_set_count, row_count, footprint_count, model_count;
    const struct device_pes *pe_sets;
    const struct work_row *rows;
    const struct footprint *const *footprints;
    const struct run_command *models; /* the distinct commands, without dependencies */
};

/* A list of numbers, taken one at a time. */
struct cursor {
    const char *rest;
    struct repeated_number item;
};

/* In read_values.c. */
bool set_problem(struct recording *recording, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void refuse(const struct reader *reader, const char *fault);
void unpack(struct reader *reader, json_t *value, const char *format, ...);
const char *text_of(const struct reader *reader, const json_t *value);
const char *keep_text(const struct reader *reader, const char *text);
uint64_t below(const struct reader *reader, int64_t value, uint64_t limit, const char *what);
unsigned word_among(const struct reader *reader, const char *word, const char *const *words);
bool next_item(const struct reader *reader, const char **list, struct repeated_number *item);
int64_t next_number(const struct reader *reader, struct cursor *cursor);
size_t list_length(const struct reader *reader, const char *list, size_t most);

static inline void require(const struct reader *reader, bool holds, const char *fault) {
    if (!holds)
        refuse(reader, fault);
}

/* In host_times.c, once the commands are read. */
void read_host_times(struct reader *reader, const json_t *events);

/* In read_work.c. */
void read_columns(struct reader *reader, const json_t *table);
void read_rows(struct reader *reader, const json_t *table);
void read_footprints(struct reader *reader, const json_t *table);

#endif
