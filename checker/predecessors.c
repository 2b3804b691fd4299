/* Sets of finished commands, as rings of bits. */
#include "checker/predecessors.h"

static size_t word_of(uint64_t serial) {
    return serial % PREDECESSOR_WINDOW / 64;
}

static uint64_t bit_of(uint64_t serial) {
    return UINT64_C(1) << serial % 64;
}

/* Moves the window on. The commands that enter it are not members. */
static void advance(struct predecessors *set, uint64_t latest) {
    uint64_t last_cleared = smaller_of(latest, set->latest + PREDECESSOR_WINDOW);
    for (uint64_t serial = set->latest + 1; serial <= last_cleared; serial++)
        set->words[word_of(serial)] &= ~bit_of(serial);
    set->latest = larger_of(set->latest, latest);
}

bool predecessors_have(const struct predecessors *set, uint64_t serial) {
    return serial <= set->latest && (set->latest - serial >= PREDECESSOR_WINDOW ||
                                     (set->words[word_of(serial)] & bit_of(serial)) != 0);
}

void predecessors_add(struct predecessors *set, uint64_t serial) {
    advance(set, serial);
    set->words[word_of(serial)] |= bit_of(serial);
}

void predecessors_merge(struct predecessors *set, const struct predecessors *more) {
    struct predecessors other = *more;
    advance(&other, set->latest);
    advance(set, other.latest);
    for (size_t i = 0; i < COUNT_OF(set->words); i++)
        set->words[i] |= other.words[i];
}
