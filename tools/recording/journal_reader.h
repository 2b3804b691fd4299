/* Goes through the records of one process's journal: see runtime/recorder/journal_format.h. */
#ifndef MANYCL_TOOLS_RECORDING_JOURNAL_READER_H
#define MANYCL_TOOLS_RECORDING_JOURNAL_READER_H

#include "common/arena.h"
#include "runtime/recorder/journal_format.h"

/* What the arena's escape is given if the program has written over its journal. */
enum { JOURNAL_DAMAGED = ARENA_EXHAUSTED + 1 };

struct journal {
    const struct journal_header *header; /* the start of the whole file */
    size_t size;
    bool is_in_use; /* its process has not ended */
    struct arena *arena;
};

/* What is left of one record. */
struct fields {
    const unsigned char *next, *end;
};

struct journal_record {
    enum journal_kind kind;
    uint64_t subject, thread;
    struct fields fields;
};

/* False, with errno set, if it cannot be read or is no journal of this build. */
bool journal_open(struct journal *journal, const char *path, struct arena *arena);
void journal_close(const struct journal *journal);

/* Each thread's records come in the order that it wrote them. */
void journal_visit(const struct journal *journal,
                   void (*visit)(struct journal_record *record, void *state), void *state);

_Noreturn void journal_refuse(const struct journal *journal);

static inline bool has_fields(const struct fields *fields) {
    return fields->next < fields->end;
}

uint64_t take_long_number(const struct journal *journal, struct fields *fields);

static inline uint64_t take_number(const struct journal *journal, struct fields *fields) {
    return has_fields(fields) && *fields->next < 0x80 ? *fields->next++
                                                      : take_long_number(journal, fields);
}

struct fields take_bytes(const struct journal *journal, struct fields *fields, uint64_t length);
uint64_t take_below(const struct journal *journal, struct fields *fields, uint64_t limit);

/* The number of things that follow, each of which takes at least a byte. */
size_t take_count(const struct journal *journal, struct fields *fields);

/* Returns the start, and stores the length. There is no zero at the end. */
const char *take_text(const struct journal *journal, struct fields *fields, size_t *length);

#endif
