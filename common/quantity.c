/* Nothing here asks the C library about letters or decimal points: the locale is our host's. */
#include "common/quantity.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define THOUSAND UINT64_C(1000)
#define MILLION (THOUSAND * THOUSAND)
#define BILLION (THOUSAND * MILLION)

enum { MOST_DIGITS = 19 };

__extension__ typedef unsigned __int128 wide;

/* Of two rows that are worth the same, the first is printed. */
static const struct unit {
    enum quantity quantity;
    const char *name;
    uint64_t worth;
} units[] = {
    {QUANTITY_COUNT, "", 1},
    {QUANTITY_CYCLES, "", THOUSAND},
    {QUANTITY_CYCLES, "cycle", THOUSAND},
    {QUANTITY_CYCLES, "cycles", THOUSAND},
    {QUANTITY_TIME, "ps", 1},
    {QUANTITY_TIME, "ns", THOUSAND},
    {QUANTITY_TIME, "us", MILLION},
    {QUANTITY_TIME, "\xC2\xB5s", MILLION},
    {QUANTITY_TIME, "\xCE\xBCs", MILLION},
    {QUANTITY_TIME, "ms", BILLION},
    {QUANTITY_TIME, "s", (THOUSAND * BILLION)},
    {QUANTITY_FREQUENCY, "Hz", 1},
    {QUANTITY_FREQUENCY, "kHz", THOUSAND},
    {QUANTITY_FREQUENCY, "MHz", MILLION},
    {QUANTITY_FREQUENCY, "GHz", BILLION},
    {QUANTITY_SIZE, "B", 1},
    {QUANTITY_SIZE, "", 1},
    {QUANTITY_SIZE, "bytes", 1},
    {QUANTITY_SIZE, "KB", 1 << 10},
    {QUANTITY_SIZE, "KiB", 1 << 10},
    {QUANTITY_SIZE, "MB", 1 << 20},
    {QUANTITY_SIZE, "MiB", 1 << 20},
    {QUANTITY_SIZE, "GB", 1 << 30},
    {QUANTITY_SIZE, "GiB", 1 << 30},
    {QUANTITY_BANDWIDTH, "B/s", 1},
    {QUANTITY_BANDWIDTH, "kB/s", THOUSAND},
    {QUANTITY_BANDWIDTH, "MB/s", MILLION},
    {QUANTITY_BANDWIDTH, "GB/s", BILLION},
    {QUANTITY_ENERGY, "fJ", 1},
    {QUANTITY_ENERGY, "pJ", THOUSAND},
    {QUANTITY_ENERGY, "nJ", MILLION},
    {QUANTITY_ENERGY, "uJ", BILLION},
    {QUANTITY_ENERGY, "\xC2\xB5J", BILLION},
    {QUANTITY_ENERGY, "\xCE\xBCJ", BILLION},
    {QUANTITY_POWER, "nW", 1},
    {QUANTITY_POWER, "uW", THOUSAND},
    {QUANTITY_POWER, "\xC2\xB5W", THOUSAND},
    {QUANTITY_POWER, "\xCE\xBCW", THOUSAND},
    {QUANTITY_POWER, "mW", MILLION},
    {QUANTITY_POWER, "W", BILLION},
    {QUANTITY_PERCENT, "%", 10},
};

static const char *const flag_words[] = {"no", "yes"};

const char *quantity_description(enum quantity quantity) {
    static const char *const descriptions[] = {
        [QUANTITY_COUNT] = "a whole number",
        [QUANTITY_CYCLES] = "a number of cycles",
        [QUANTITY_TIME] = "a time in ps, ns, us, ms or s",
        [QUANTITY_FREQUENCY] = "a frequency in Hz, kHz, MHz or GHz",
        [QUANTITY_SIZE] = "a size in B, KB, MB or GB",
        [QUANTITY_BANDWIDTH] = "a rate in B/s, kB/s, MB/s or GB/s",
        [QUANTITY_ENERGY] = "an energy in fJ, pJ, nJ or uJ",
        [QUANTITY_POWER] = "a power in nW, uW, mW or W",
        [QUANTITY_FLAG] = "yes or no",
        [QUANTITY_PERCENT] = "a percentage",
    };
    return descriptions[quantity];
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool is_same_word(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " _-");
        b += strspn(b, " _-");
        if (lower_case(*a) != lower_case(*b))
            return false;
        if (!*a)
            return true;
    }
}

const char *decimal_read(const char *text, struct decimal *number) {
    unsigned digit_count = 0;
    bool has_point = false;
    *number = (struct decimal){0, 1};
    for (; (*text >= '0' && *text <= '9') || (*text == '.' && !has_point); text++) {
        if (*text == '.') {
            has_point = true;
            continue;
        }
        if (++digit_count > MOST_DIGITS)
            return NULL;
        number->numerator = number->numerator * 10 + (uint64_t)(*text - '0');
        number->denominator *= has_point ? 10 : 1;
    }
    return digit_count > 0 ? text : NULL;
}

bool decimal_scale(struct decimal number, uint64_t factor, uint64_t *value) {
    wide rounded = ((wide)number.numerator * factor + number.denominator / 2) / number.denominator;
    *value = (uint64_t)rounded;
    return rounded <= UINT64_MAX;
}

bool quantity_parse(enum quantity quantity, const char *text, uint64_t *value) {
    if (quantity == QUANTITY_FLAG) {
        *value = is_same_word(text, flag_words[1]);
        return is_same_word(text, flag_words[*value]);
    }
    struct decimal number;
    const char *name = decimal_read(text + strspn(text, " "), &number);
    if (!name || (quantity == QUANTITY_COUNT && number.numerator % number.denominator != 0))
        return false;
    for (const struct unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        /* Zero is the same in any unit, and so needs none. */
        bool is_meant = is_same_word(name, unit->name) || (number.numerator == 0 && !*name);
        if (unit->quantity == quantity && is_meant)
            return decimal_scale(number, unit->worth, value);
    }
    return false;
}

static const struct unit *unit_for(enum quantity quantity, uint64_t value) {
    const struct unit *best = units;
    while (best->quantity != quantity)
        best++;
    for (const struct unit *unit = best; unit < units + COUNT_OF(units); unit++)
        if (unit->quantity == quantity && unit->worth > best->worth && value >= unit->worth &&
            value % unit->worth * THOUSAND % unit->worth == 0)
            best = unit;
    return best;
}

struct quantity_text quantity_format(enum quantity quantity, uint64_t value) {
    struct quantity_text result;
    if (quantity == QUANTITY_FLAG) {
        snprintf(result.text, sizeof result.text, "%s", flag_words[value != 0]);
        return result;
    }
    const struct unit *unit = unit_for(quantity, value);
    char decimals[8];
    unsigned thousandths = (unsigned)(value % unit->worth * THOUSAND / unit->worth % THOUSAND);
    int length = snprintf(decimals, sizeof decimals, ".%03u", thousandths);
    while (length > 0 && (decimals[length - 1] == '0' || decimals[length - 1] == '.'))
        length--;
    snprintf(result.text, sizeof result.text, "%" PRIu64 "%.*s%s%s", value / unit->worth, length,
             decimals, *unit->name ? " " : "", unit->name);
    return result;
}
