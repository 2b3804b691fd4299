/* Decides which of two pieces of code is faster, from the work that they do in turn. Work-groups
 * differ in cost and PEs get interrupted, so it takes several rounds. */
#ifndef MANYCL_COMPILER_JIT_RACE_H
#define MANYCL_COMPILER_JIT_RACE_H

#include "common/basics.h"

enum side { HOLDER, CHALLENGER };
enum verdict { UNDECIDED, HOLDER_STAYS, CHALLENGER_WINS };

/* Zeroed, it is at its start. */
struct race {
    enum side running;
    struct leg {
        uint64_t nanoseconds, items;
    } legs[2]; /* of this round, by side */
    unsigned rounds;
    double sum, sum_of_squares; /* of the challenger's gains, as logarithms */
};

/* Takes in some work by the side that is running, which may then change. */
enum verdict race_record(struct race *race, struct leg work);

#endif
