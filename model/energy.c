#include "model/energy.h"

#include <string.h>

static double joules_of(uint64_t femtojoules, uint64_t times) {
    return (double)femtojoules * (double)times / 1e15;
}

double energy_of_work(const struct pe_class *class, const struct work *work) {
    double joules = joules_of(class->energy.of_access, work->accesses);
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        joules += joules_of(class->energy.of_operation[kind], work->operations.of[kind]);
    return joules;
}

double energy_of_bytes(const struct profile *profile, enum memory_kind kind, uint64_t bytes) {
    const uint64_t of_byte[MEMORY_KIND_COUNT] = {
        [MEMORY_SHARED] = profile->shared_memory.byte_energy,
        [MEMORY_ON_ARRAY] = profile->array_memory.byte_energy,
        [MEMORY_CACHE] = profile->shared_cache.byte_energy,
    };
    return joules_of(of_byte[kind], bytes);
}

double idle_watts(const struct profile *profile) {
    double watts = 0;
    for (unsigned i = 0; i < profile->class_count; i++)
        watts +=
            watts_of(profile->classes[i].energy.idle_power) * (double)profile->classes[i].count;
    return watts;
}

bool has_energy_figures(const struct profile *profile) {
    static const struct pe_energy none;
    bool has_any = false;
    for (unsigned i = 0; i < profile->class_count; i++)
        has_any |= memcmp(&profile->classes[i].energy, &none, sizeof none) != 0;
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        has_any |= energy_of_bytes(profile, kind, 1) > 0;
    return has_any;
}
