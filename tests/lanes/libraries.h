/* Runs a test on each lane library that this host can run. */
#ifndef MANYCL_TESTS_LANES_LIBRARIES_H
#define MANYCL_TESTS_LANES_LIBRARIES_H

#include "common/hash.h"
#include "compiler/lanes/lanes.h"
#include "tests/check.h"

static inline uint64_t random_bits(void) {
    static uint64_t count;
    return hash_word(hash_word(0, ++count), 1);
}

static inline void for_each_library(void (*test)(const struct lane_library *library)) {
    CHECK(lane_library_find(ISA_PORTABLE) != NULL);
    for (unsigned isa = ISA_PORTABLE; isa <= ISA_NEON; isa++) {
        const struct lane_library *library = lane_library_find(isa);
        if (!library)
            continue;
        printf("testing %s\n", library->name);
        test(library);
    }
}

#endif
