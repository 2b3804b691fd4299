/* Random changes to an input. Most keep C or JSON well formed, so that they reach what lies behind
 * the parser. The same state gives the same change. */
#ifndef MANYCL_TESTS_FUZZ_MUTATE_H
#define MANYCL_TESTS_FUZZ_MUTATE_H

#include "common/basics.h"

struct mutation {
    char *data;
    size_t size, capacity;
    const char *donor; /* another input to borrow from; it may be `data` */
    size_t donor_size;
    uint64_t random;
};

void mutate(struct mutation *mutation);

#endif
