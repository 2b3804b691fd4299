/* What can be compiled into a kernel besides its own code. */
#ifndef MANYCL_COMPILER_PASSES_INSTRUMENTATION_H
#define MANYCL_COMPILER_PASSES_INSTRUMENTATION_H

enum instrumentation {
    INSTRUMENT_CHECKS = 1 << 0, /* see abi/check.h */
    INSTRUMENT_COUNTS = 1 << 1, /* see abi/counters.h */
    INSTRUMENTATION_COMBINATIONS = 1 << 2,
};

#endif
