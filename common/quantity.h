/* Numbers with units, such as "12.8 GB/s", held as whole numbers of the smallest unit. */
#ifndef MANYCL_COMMON_QUANTITY_H
#define MANYCL_COMMON_QUANTITY_H

#include "common/basics.h"

struct decimal {
    uint64_t numerator, denominator;
};

/* Reads up to 19 digits with at most one point. Returns what follows them, or NULL. */
const char *decimal_read(const char *text, struct decimal *number);

/* Rounds to the nearest. False if it overflows. */
bool decimal_scale(struct decimal number, uint64_t factor, uint64_t *value);

enum quantity {
    QUANTITY_COUNT,
    QUANTITY_CYCLES,    /* thousandths of a cycle */
    QUANTITY_TIME,      /* picoseconds */
    QUANTITY_FREQUENCY, /* Hz */
    QUANTITY_SIZE,      /* bytes */
    QUANTITY_BANDWIDTH, /* bytes a second */
    QUANTITY_ENERGY,    /* femtojoules */
    QUANTITY_POWER,     /* nanowatts */
    QUANTITY_FLAG,      /* no or yes */
    QUANTITY_PERCENT,   /* thousandths */
};

enum { QUANTITY_TEXT_SIZE = 48 };

struct quantity_text {
    char text[QUANTITY_TEXT_SIZE];
};

/* Takes any letter case and spacing. False if the form or the unit is wrong, or it overflows. */
bool quantity_parse(enum quantity quantity, const char *text, uint64_t *value);

/* Exact, and in the largest unit that needs at most three decimals. */
struct quantity_text quantity_format(enum quantity quantity, uint64_t value);

/* Such as "a time in ps, ns, us, ms or s". */
const char *quantity_description(enum quantity quantity);

/* Whether two texts are the same but for letter case, spaces, hyphens and underscores. */
bool is_same_word(const char *a, const char *b);

#endif
