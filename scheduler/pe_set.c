#include "scheduler/pe_set.h"

#include <string.h>

void pe_set_clear(struct pe_set *set, unsigned array_size) {
    set->word_count = (unsigned)divide_rounding_up(array_size, PE_SET_WORD_BITS);
    memset(set->words, 0, set->word_count * sizeof *set->words);
}

void pe_set_fill(struct pe_set *set, unsigned array_size) {
    pe_set_clear(set, array_size);
    for (unsigned pe = 0; pe < array_size; pe++)
        pe_set_add(set, pe);
}

void pe_set_union(struct pe_set *result, const struct pe_set *a, const struct pe_set *b) {
    result->word_count = a->word_count;
    for (unsigned i = 0; i < a->word_count; i++)
        result->words[i] = a->words[i] | b->words[i];
}

void pe_set_difference(struct pe_set *result, const struct pe_set *a, const struct pe_set *b) {
    result->word_count = a->word_count;
    for (unsigned i = 0; i < a->word_count; i++)
        result->words[i] = a->words[i] & ~b->words[i];
}

bool pe_set_equal(const struct pe_set *a, const struct pe_set *b) {
    return a == b || memcmp(a->words, b->words, a->word_count * sizeof *a->words) == 0;
}

unsigned pe_set_count_common(const struct pe_set *a, const struct pe_set *b, unsigned limit) {
    unsigned count = 0;
    for (unsigned i = 0; i < a->word_count && count < limit; i++)
        if (a->words[i] & b->words[i])
            count += (unsigned)__builtin_popcountll(a->words[i] & b->words[i]);
    return (unsigned)smaller_of(count, limit);
}

unsigned pe_set_list_common(const struct pe_set *a, const struct pe_set *b, unsigned limit,
                            pe_id *pes) {
    unsigned count = 0;
    for (unsigned i = 0; i < a->word_count && count < limit; i++)
        for (uint64_t bits = a->words[i] & b->words[i]; bits && count < limit; bits &= bits - 1)
            pes[count++] = (pe_id)(i * PE_SET_WORD_BITS + (unsigned)__builtin_ctzll(bits));
    return count;
}
