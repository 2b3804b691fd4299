/* The limits on programs, for the front end and the code generator alike. */
#ifndef MANYCL_COMPILER_IR_LIMITS_H
#define MANYCL_COMPILER_IR_LIMITS_H

#include "common/arena.h"

#include <inttypes.h>

enum limit {
#define LIMIT(name, value, what) LIMIT_##name,
#include "compiler/ir/limits.def"
#undef LIMIT
    LIMIT_COUNT
};

extern const struct limit_info {
    uint64_t value;
    const char *what;
} limits[LIMIT_COUNT];

/* Takes a limit's value and what it counts. */
#define OVER_LIMIT_FORMAT "over the limit of %" PRIu64 " %s"

/* For code with no build log: if `amount` is over the limit, takes the arena's escape
 * with its refusal set. */
void enforce_limit(struct arena *arena, enum limit limit, uint64_t amount);

#endif
