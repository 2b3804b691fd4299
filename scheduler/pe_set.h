/* Sets of PEs. Sets that meet in one call must have been cleared for the same array size, and
 * each call takes time in proportion to that size. */
#ifndef MANYCL_SCHEDULER_PE_SET_H
#define MANYCL_SCHEDULER_PE_SET_H

#include "common/basics.h"

enum { PE_SET_CAPACITY = 4096, PE_SET_WORD_BITS = 64 };

typedef uint16_t pe_id;

struct pe_set {
    unsigned word_count;
    uint64_t words[PE_SET_CAPACITY / PE_SET_WORD_BITS];
};

/* The empty and the full set for an array of `array_size` PEs. */
void pe_set_clear(struct pe_set *set, unsigned array_size);
void pe_set_fill(struct pe_set *set, unsigned array_size);

static inline void pe_set_add(struct pe_set *set, unsigned pe) {
    set->words[pe / PE_SET_WORD_BITS] |= UINT64_C(1) << pe % PE_SET_WORD_BITS;
}

static inline void pe_set_remove(struct pe_set *set, unsigned pe) {
    set->words[pe / PE_SET_WORD_BITS] &= ~(UINT64_C(1) << pe % PE_SET_WORD_BITS);
}

/* Takes any number, also one beyond the array. */
static inline bool pe_set_has(const struct pe_set *set, uint64_t pe) {
    return pe / PE_SET_WORD_BITS < set->word_count &&
           (set->words[pe / PE_SET_WORD_BITS] >> pe % PE_SET_WORD_BITS & 1);
}

/* `result` may be one of the operands. */
void pe_set_union(struct pe_set *result, const struct pe_set *a, const struct pe_set *b);
void pe_set_difference(struct pe_set *result, const struct pe_set *a, const struct pe_set *b);

bool pe_set_equal(const struct pe_set *a, const struct pe_set *b);

/* How many PEs are in both sets. Counting stops at `limit`. */
unsigned pe_set_count_common(const struct pe_set *a, const struct pe_set *b, unsigned limit);

/* Stores the lowest PEs that are in both sets, at most `limit`, and returns how many. */
unsigned pe_set_list_common(const struct pe_set *a, const struct pe_set *b, unsigned limit,
                            pe_id *pes);

#endif
