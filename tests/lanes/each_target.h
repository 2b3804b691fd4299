/* Runs a test on each lane target that this host can run. */
#ifndef MANYCL_TESTS_LANES_EACH_TARGET_H
#define MANYCL_TESTS_LANES_EACH_TARGET_H

#include "common/hash.h"
#include "compiler/target/target.h"
#include "tests/check.h"

static inline uint64_t random_bits(void) {
    static uint64_t count;
    return hash_word(hash_word(0, ++count), 1);
}

static inline void for_each_target(void (*test)(const struct target *target)) {
    CHECK(target_find(ISA_PORTABLE) != NULL);
    for (unsigned isa = ISA_PORTABLE; isa <= ISA_NEON; isa++) {
        const struct target *target = target_find(isa);
        if (!target)
            continue;
        printf("testing %s\n", target->name);
        test(target);
    }
}

#endif
