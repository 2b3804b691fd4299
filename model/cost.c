/* Prices, in whole picoseconds. Products are formed in 128 bits, and divided once. */
#include "model/cost.h"

#define PICOSECONDS_PER_SECOND UINT64_C(1000000000000)

__extension__ typedef unsigned __int128 wide;

static uint64_t scaled(wide value, uint64_t multiplier, uint64_t divisor) {
    wide product;
    if (__builtin_mul_overflow(value, multiplier, &product))
        return TIME_NEVER;
    wide quotient = product / divisor + (product % divisor >= divisor - divisor / 2);
    return quotient > TIME_NEVER ? TIME_NEVER : (uint64_t)quotient;
}

static picoseconds time_to_move(wide bytes, uint64_t bandwidth) {
    return bandwidth ? scaled(bytes, PICOSECONDS_PER_SECOND, bandwidth) : 0;
}

static const struct memory_profile *memory_of(const struct profile *profile,
                                              enum memory_kind kind) {
    return kind == MEMORY_SHARED ? &profile->shared_memory : &profile->array_memory;
}

const char *placement_name(enum placement placement) {
    static const char *const names[PLACEMENT_COUNT] = {
        [PLACEMENT_RESIDENT] = "resident",
        [PLACEMENT_IN_PLACE] = "in place",
        [PLACEMENT_COPIED_IN] = "copied in",
        [PLACEMENT_COPIED_IN_AND_BACK] = "copied in and back",
    };
    return names[placement];
}

void work_add_traffic(struct work *work, const struct profile *profile, enum placement placement,
                      const struct memory_traffic *traffic) {
    bool is_on_array = placement != PLACEMENT_IN_PLACE && profile_has_array_memory(profile);
    struct memory_traffic *total = &work->traffic[is_on_array ? MEMORY_ON_ARRAY : MEMORY_SHARED];
    total->reads = time_sum(total->reads, traffic->reads);
    total->writes = time_sum(total->writes, traffic->writes);
    total->bytes_read = time_sum(total->bytes_read, traffic->bytes_read);
    total->bytes_written = time_sum(total->bytes_written, traffic->bytes_written);
}

struct cost cost_of_group(const struct profile *profile, unsigned class_index,
                          const struct work *work) {
    const struct pe_class *class = &profile->classes[class_index];
    wide millicycles = 0;
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        millicycles += (wide)work->operations.of[kind] * class->millicycles[kind];
    struct cost cost = {
        .own = scaled(millicycles, PICOSECONDS_PER_SECOND / MILLICYCLES_PER_CYCLE, class->clock)};
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++) {
        const struct memory_profile *memory = memory_of(profile, kind);
        const struct memory_traffic *traffic = &work->traffic[kind];
        /* Writes are posted: they take bandwidth, but the PE does not wait for them. */
        if (traffic->bytes_read > 0) {
            uint64_t bursts = divide_rounding_up(traffic->bytes_read, memory->burst);
            cost.own = time_sum(cost.own, time_product(memory->latency, bursts));
        }
        cost.memory[kind] =
            time_to_move((wide)traffic->bytes_read + traffic->bytes_written, memory->bandwidth);
    }
    return cost;
}

struct cost cost_of_transfer(const struct profile *profile, enum transfer_route route,
                             uint64_t bytes) {
    uint64_t shared = profile->shared_memory.bandwidth, on_array = profile->array_memory.bandwidth;
    /* A copy within one memory reads it and writes it. */
    if (route == ROUTE_IN_SHARED || !profile_has_array_memory(profile))
        return (struct cost){.memory[MEMORY_SHARED] = time_to_move((wide)2 * bytes, shared)};
    if (route == ROUTE_ON_ARRAY)
        return (struct cost){.own = profile->dma.setup,
                             .memory[MEMORY_ON_ARRAY] = time_to_move((wide)2 * bytes, on_array)};
    return (struct cost){
        .own = time_sum(profile->dma.setup, time_to_move(bytes, profile->dma.bandwidth)),
        .memory = {time_to_move(bytes, shared), time_to_move(bytes, on_array)},
    };
}

picoseconds cost_duration(struct cost cost, uint64_t sharers) {
    picoseconds duration = cost.own;
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        duration = larger_of(duration, time_product(cost.memory[kind], sharers));
    return duration;
}

picoseconds cost_of_placement(const struct profile *profile, enum placement placement,
                              uint64_t size) {
    if (!profile_has_array_memory(profile))
        return 0;
    uint64_t copies =
        placement == PLACEMENT_COPIED_IN_AND_BACK ? 2 : placement == PLACEMENT_COPIED_IN;
    return time_product(cost_duration(cost_of_transfer(profile, ROUTE_TO_ARRAY, size), 1), copies);
}

/* The PEs of one class, which take work-groups in rounds. */
struct team {
    uint64_t pe_count;
    struct cost cost;
    picoseconds round, clock;
};

static unsigned form_teams(const struct profile *profile, const struct pe_set *pes,
                           const struct work *group, struct team *teams) {
    unsigned count = 0, pe = 0;
    for (unsigned i = 0; i < profile->class_count; i++) {
        uint64_t members = 0;
        for (uint64_t end = pe + profile->classes[i].count; pe < end; pe++)
            members += !pes || pe_set_has(pes, pe);
        struct cost cost = cost_of_group(profile, i, group);
        if (members > 0)
            teams[count++] =
                (struct team){members, cost, larger_of(cost_duration(cost, members), 1), 0};
    }
    return count;
}

/* Moves every team past the rounds that surely are full, and returns the work-groups left. */
static uint64_t skip_full_rounds(struct team *teams, unsigned team_count, uint64_t group_count) {
    picoseconds early = 0, late = TIME_NEVER;
    while (late - early > 1) {
        picoseconds middle = early + (late - early) / 2;
        uint64_t started = 0;
        for (unsigned i = 0; i < team_count; i++)
            started = time_sum(started, time_product(divide_rounding_up(middle, teams[i].round),
                                                     teams[i].pe_count));
        *(started < group_count ? &early : &late) = middle;
    }
    for (unsigned i = 0; i < team_count; i++) {
        uint64_t rounds = divide_rounding_up(early, teams[i].round);
        teams[i].clock = time_product(teams[i].round, rounds);
        group_count -= rounds * teams[i].pe_count;
    }
    return group_count;
}

picoseconds cost_of_launch(const struct profile *profile, const struct pe_set *pes,
                           const struct work *group, uint64_t group_count) {
    struct team teams[PROFILE_MOST_CLASSES];
    unsigned team_count = form_teams(profile, pes, group, teams);
    if (group_count == 0 || team_count == 0)
        return group_count ? TIME_NEVER : 0;
    for (uint64_t left = skip_full_rounds(teams, team_count, group_count); left > 0;) {
        struct team *first = teams;
        for (unsigned i = 1; i < team_count; i++)
            first = teams[i].clock < first->clock ? &teams[i] : first;
        uint64_t taken = smaller_of(left, first->pe_count);
        first->clock = time_sum(first->clock, cost_duration(first->cost, taken));
        if (first->clock == TIME_NEVER)
            return TIME_NEVER;
        left -= taken;
    }
    /* The teams share the memories, so together they are no faster than those. */
    struct cost traffic = teams[0].cost;
    traffic.own = 0;
    picoseconds end = cost_duration(traffic, group_count);
    for (unsigned i = 0; i < team_count; i++)
        end = larger_of(end, teams[i].clock);
    return time_sum(profile->launch_time, end);
}

uint64_t time_in_cycles(const struct profile *profile, picoseconds time) {
    return scaled(time, profile->classes[0].clock, PICOSECONDS_PER_SECOND);
}

picoseconds time_of_cycles(const struct profile *profile, uint64_t cycles) {
    return scaled(cycles, PICOSECONDS_PER_SECOND, profile->classes[0].clock);
}
