/* Writing this process's journal. It is a file mapped into memory, so a record is safe as soon as
 * it is ended, however the process dies. Any thread may call, and threads do not wait for each
 * other. If the file cannot be made or grown, one warning is printed and records are dropped. */
#ifndef MANYCL_RUNTIME_RECORDER_JOURNAL_H
#define MANYCL_RUNTIME_RECORDER_JOURNAL_H

#include "common/basics.h"
#include "runtime/recorder/journal_format.h"

enum { LONGEST_NUMBER = 10 };

struct record {
    struct journal_segment *segment;
    enum journal_kind kind;
    unsigned char *start, *next;
};

/* While the library is being loaded. The file is made with the first record. */
void journal_set_folder(const char *path);

/* A number that nothing has had. Objects keep it as it is; records refer to it with
 * record_reference. */
uint64_t journal_new_number(void);

/* Whether the number was given out in this process, rather than before a fork. */
bool journal_knows(uint64_t number);

/* Starts a record about `subject`, with room for at least this many more numbers and other bytes.
 * A thread has one record open at a time. False if there is no room. */
bool record_begin(struct record *record, enum journal_kind kind, uint64_t subject, size_t numbers,
                  size_t text_length);
void record_end(const struct record *record);

static inline void record_number(struct record *record, uint64_t value) {
    unsigned char *next = record->next;
    for (; value >= 0x80; value >>= 7)
        *next++ = (unsigned char)(value | 0x80);
    *next = (unsigned char)value;
    record->next = next + 1;
}

/* For a number from journal_new_number, or 0. */
void record_reference(struct record *record, uint64_t number);

/* Its length counts as a number. */
void record_text(struct record *record, const char *text);

#endif
