#include "compiler/ir/limits.h"

const struct limit_info limits[LIMIT_COUNT] = {
#define LIMIT(name, value, what) {value, what},
#include "compiler/ir/limits.def"
#undef LIMIT
};

void enforce_limit(struct arena *arena, enum limit limit, uint64_t amount) {
    if (amount > limits[limit].value)
        arena_refuse(arena, OVER_LIMIT_FORMAT, limits[limit].value, limits[limit].what);
}
