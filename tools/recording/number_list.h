/* Long lists of whole numbers, as text: "7 -2 0*3" is 7, -2, 0, 0, 0.
 * As a JSON array, a million of them would take ten times the time and memory to read. */
#ifndef MANYCL_TOOLS_RECORDING_NUMBER_LIST_H
#define MANYCL_TOOLS_RECORDING_NUMBER_LIST_H

#include "common/arena.h"

struct repeated_number {
    int64_t value;
    uint64_t times;
};

/* Zeroed, with the text's arena set, it is an empty list. */
struct number_writer {
    struct text text;
    struct repeated_number last; /* not yet in the text */
};

void numbers_add(struct number_writer *writer, int64_t value, uint64_t times);

/* Returns the list, which lasts until the next one is begun with the same writer. */
const char *numbers_finish(struct number_writer *writer);

/* Takes the next item. False at the end of the list, where `**text` is zero, and at a mistake. */
bool numbers_next(const char **text, struct repeated_number *item);

#endif
