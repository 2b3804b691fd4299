/* Prices, in whole picoseconds. Products are formed in 128 bits, and divided once. */
#include "model/cost.h"

/* A load beyond this makes no difference, and sums of them cannot wrap. */
#define HEAVIEST_LOAD (1024 * RATIO_ONE)

static picoseconds time_to_move(wide bytes, uint64_t bandwidth) {
    return scaled(bytes, PICOSECONDS_PER_SECOND, bandwidth);
}

static const struct memory_profile *memory_of(const struct profile *profile,
                                              enum memory_kind kind) {
    return kind == MEMORY_SHARED ? &profile->shared_memory : &profile->array_memory;
}

const struct memory_profile *home_of(const struct profile *profile, enum placement placement) {
    bool is_on_array = placement != PLACEMENT_IN_PLACE && profile_has_array_memory(profile);
    return memory_of(profile, is_on_array ? MEMORY_ON_ARRAY : MEMORY_SHARED);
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

/* Traffic */

static uint64_t part_of(uint64_t amount, uint64_t ratio) {
    wide part = ((wide)amount * ratio + RATIO_ONE / 2) / RATIO_ONE;
    return part > TIME_NEVER ? TIME_NEVER : (uint64_t)part;
}

/* A cache reads a line that is only partly written. Each such line is taken to be half empty or
 * more. */
static uint64_t bytes_filled(uint64_t written_back, uint64_t written) {
    return smaller_of(written_back, time_product(excess_of(written_back, written), 2));
}

void work_add_traffic(struct work *work, const struct profile *profile,
                      const struct buffer_use *buffer, const struct memory_traffic *traffic) {
    struct memory_work *total = &work->traffic[buffer->memory != &profile->shared_memory];
    bool has_cache = profile->shared_cache.size > 0;
    uint64_t requested[STREAM_KIND_COUNT], missed[STREAM_KIND_COUNT], distinct = 0;
    for (unsigned kind = 0; kind < STREAM_KIND_COUNT; kind++) {
        struct stream_rates rates = stream_rates_of(buffer, kind);
        uint64_t bytes = stream_bytes(traffic, kind);
        requested[kind] = part_of(bytes, rates.requested);
        missed[kind] = part_of(bytes, rates.missed);
        if (kind == STREAM_READS) {
            add_to(&total->touched, part_of(bytes, rates.touched));
            add_to(&total->requested, requested[kind]);
            add_to(&total->missed, missed[kind]);
        }
        /* With no burst open, an access moves only its own bytes. */
        if (!has_cache && !profile->port.open_bursts &&
            (kind != STREAM_READS || !profile->pe_cache.size))
            requested[kind] = missed[kind] = bytes;
        add_to(&total->scattered, part_of(missed[kind], rates.scattered));
        distinct = larger_of(distinct, part_of(bytes, rates.distinct));
    }
    uint64_t written = time_sum(missed[STREAM_WRITES], missed[STREAM_COPIES_OUT]);
    uint64_t read = time_sum(missed[STREAM_READS], missed[STREAM_COPIES_IN]);
    uint64_t filled =
        !has_cache
            ? 0
            : bytes_filled(written, time_sum(traffic->bytes_written, traffic->bytes_copied_out));
    add_to(&total->moved.read, time_sum(larger_of(read, filled), missed[STREAM_ATOMICS]));
    add_to(&total->moved.written, time_sum(written, missed[STREAM_ATOMICS]));
    add_to(&total->scattered,
           part_of(excess_of(filled, read), buffer->rates[STREAM_WRITES].scattered));
    add_to(&total->scattered,
           part_of(missed[STREAM_ATOMICS], buffer->rates[STREAM_ATOMICS].scattered));
    add_to(&total->stored, time_sum(requested[STREAM_WRITES], requested[STREAM_ATOMICS]));
    add_to(&total->copies, traffic->copies);
    add_to(&total->copied_in, requested[STREAM_COPIES_IN]);
    add_to(&total->copied_out, requested[STREAM_COPIES_OUT]);
    add_to(&work->accesses, time_sum(traffic->reads, traffic->writes));
    add_to(&work->distinct_bytes, distinct);
    work->turns = larger_of(work->turns, time_product(traffic->atomics, buffer->hottest));
}

struct bytes_moved bytes_of_group(const struct profile *profile, const struct work *work,
                                  enum memory_kind kind) {
    if (kind != MEMORY_CACHE)
        return work->traffic[kind].moved;
    struct bytes_moved bytes = {0};
    for (unsigned home = 0; profile->shared_cache.size && home < MEMORY_CACHE; home++) {
        const struct memory_work *traffic = &work->traffic[home];
        add_to(&bytes.read, time_sum(traffic->requested, traffic->copied_in));
        add_to(&bytes.written, time_sum(traffic->stored, traffic->copied_out));
    }
    return bytes;
}

/* A copy within one memory reads it and writes it. */
struct bytes_moved bytes_of_transfer(const struct profile *profile, enum transfer_route route,
                                     uint64_t bytes, enum memory_kind kind) {
    static const enum memory_kind ends[ROUTE_COUNT][2] = {
        [ROUTE_TO_ARRAY] = {MEMORY_SHARED, MEMORY_ON_ARRAY},
        [ROUTE_FROM_ARRAY] = {MEMORY_ON_ARRAY, MEMORY_SHARED},
        [ROUTE_ON_ARRAY] = {MEMORY_ON_ARRAY, MEMORY_ON_ARRAY},
        [ROUTE_IN_SHARED] = {MEMORY_SHARED, MEMORY_SHARED},
    };
    route = profile_has_array_memory(profile) ? route : ROUTE_IN_SHARED;
    return (struct bytes_moved){ends[route][0] == kind ? bytes : 0,
                                ends[route][1] == kind ? bytes : 0};
}

/* Time */

static picoseconds demand_on(const struct profile *profile, enum memory_kind kind,
                             struct bytes_moved bytes, uint64_t scattered) {
    const struct memory_profile *memory = memory_of(profile, kind);
    const struct cache_profile *cache = &profile->shared_cache;
    bool is_cache = kind == MEMORY_CACHE;
    uint64_t bandwidth = is_cache ? cache->bandwidth : memory->bandwidth;
    uint64_t written =
        scaled(bytes.written, is_cache ? cache->write_cost : memory->write_cost, HUNDRED_PERCENT);
    return time_sum(time_to_move((wide)bytes.read + written, bandwidth),
                    excess_of(time_to_move(scattered, memory->scattered_bandwidth),
                              time_to_move(scattered, bandwidth)));
}

static picoseconds time_to_compute(const struct pe_class *class, const struct work *work) {
    wide millicycles = (wide)work->accesses * class->access_millicycles +
                       (wide)work->items * class->item_millicycles;
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        millicycles += (wide)work->operations.of[kind] * class->millicycles[kind];
    return scaled(millicycles, PICOSECONDS_PER_SECOND / MILLICYCLES_PER_CYCLE, class->clock);
}

static picoseconds time_stalled(const struct profile *profile, const struct memory_profile *memory,
                                const struct memory_work *traffic) {
    if (traffic->requested == 0)
        return 0;
    /* Only a cache can keep part of a line for the next work-group. */
    uint64_t unit = read_unit(profile, memory);
    wide requested = profile->pe_cache.size
                         ? traffic->requested
                         : (wide)divide_rounding_up(traffic->requested, unit) * unit;
    picoseconds stalls = scaled(requested, memory->latency, unit);
    if (profile->shared_cache.size)
        stalls = time_sum(scaled(requested, profile->shared_cache.latency, unit),
                          smaller_of(stalls, scaled(traffic->missed, memory->latency,
                                                    memory_unit(profile, memory))));
    return scaled(stalls, 1, profile->port.outstanding_reads);
}

/* The PE waits for as much of its engine's time as its own work does not hide. Copies out are
 * posted, so only the share that comes in meets the memory's latency. */
static void add_copies(struct cost *cost, const struct profile *profile, const struct work *work) {
    const struct engine_profile *dma = &profile->pe_dma;
    picoseconds starting = 0, moving = 0;
    for (unsigned kind = 0; kind < MEMORY_CACHE; kind++) {
        const struct memory_work *traffic = &work->traffic[kind];
        uint64_t bytes = larger_of(time_sum(traffic->copied_in, traffic->copied_out), 1);
        picoseconds latency = scaled(memory_of(profile, kind)->latency, traffic->copied_in, bytes);
        add_to(&starting, time_product(dma->setup + latency, traffic->copies));
        add_to(&moving, time_to_move(traffic->copied_in, dma->bandwidth));
        add_to(&moving, time_to_move(traffic->copied_out,
                                     dma->write_bandwidth ? dma->write_bandwidth : dma->bandwidth));
    }
    picoseconds engine = time_sum(starting, moving);
    picoseconds hidden =
        smaller_of(scaled(engine, excess_of(FOOTPRINT_WHOLE, work->blocking), FOOTPRINT_WHOLE),
                   scaled(cost->own, work->overlapped, FOOTPRINT_WHOLE));
    add_to(&cost->own, engine - hidden);
    add_to(&cost->stalled, scaled(engine - hidden, starting, engine));
}

struct cost cost_of_group(const struct profile *profile, unsigned class_index,
                          const struct work *work) {
    struct cost cost = {.computing = time_to_compute(&profile->classes[class_index], work),
                        .turns = part_of(profile->atomics.turn, work->turns)};
    wide stored = 0;
    for (unsigned kind = 0; kind < MEMORY_CACHE; kind++) {
        const struct memory_work *traffic = &work->traffic[kind];
        add_to(&cost.stalled, time_stalled(profile, memory_of(profile, kind), traffic));
        cost.memory[kind] = demand_on(profile, kind, traffic->moved, traffic->scattered);
        stored += traffic->stored;
    }
    /* Writes are posted: the PE goes on while they drain. */
    cost.own = larger_of(time_sum(cost.computing, cost.stalled),
                         time_to_move(stored, profile->port.write_bandwidth));
    add_copies(&cost, profile, work);
    if (profile->shared_cache.size) {
        cost.memory[MEMORY_CACHE] =
            demand_on(profile, MEMORY_CACHE, bytes_of_group(profile, work, MEMORY_CACHE), 0);
        cost.pressure = smaller_of(
            scaled(work->distinct_bytes, PICOSECONDS_PER_SECOND / 1000, larger_of(cost.own, 1)),
            HEAVIEST_LOAD);
    }
    return cost;
}

struct cost cost_of_transfer(const struct profile *profile, enum transfer_route route,
                             uint64_t bytes) {
    struct cost cost = {0};
    for (unsigned kind = 0; kind < MEMORY_CACHE; kind++)
        cost.memory[kind] =
            demand_on(profile, kind, bytes_of_transfer(profile, route, bytes, kind), 0);
    if (route != ROUTE_IN_SHARED && profile_has_array_memory(profile))
        cost.own =
            time_sum(profile->dma.setup,
                     route == ROUTE_ON_ARRAY ? 0 : time_to_move(bytes, profile->dma.bandwidth));
    return cost;
}

/* Sharing */

uint64_t load_of(picoseconds demand, picoseconds own) {
    return smaller_of(scaled(demand, RATIO_ONE, larger_of(own, 1)), HEAVIEST_LOAD);
}

/* Stretches the demand, and returns the delay to the own time. Either way, work-groups that are
 * alike take longer + queueing x shorter^2 / longer, of their own time and their joint demand. */
static picoseconds queue_for(const struct profile *profile, picoseconds *demand, picoseconds own,
                             struct crowd crowd) {
    uint64_t nearness =
        crowd.load > RATIO_ONE ? scaled(RATIO_ONE, RATIO_ONE, crowd.load) : crowd.load;
    uint64_t stretch = scaled(nearness, profile->queueing, HUNDRED_PERCENT);
    picoseconds delay = part_of(smaller_of(own, time_product(*demand, crowd.count)), stretch);
    add_to(demand, part_of(*demand, part_of(stretch, nearness)));
    return delay;
}

static struct crowd crowd_of_equals(picoseconds demand, picoseconds own, uint64_t count) {
    return (struct crowd){count, load_of(demand, own) * count};
}

struct cost cost_in_crowds(const struct profile *profile, struct cost cost,
                           const struct crowd crowds[MEMORY_KIND_COUNT], uint64_t peers) {
    picoseconds delay =
        queue_for(profile, &cost.turns, cost.own, crowd_of_equals(cost.turns, cost.own, peers));
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        delay = larger_of(delay, queue_for(profile, &cost.memory[kind], cost.own, crowds[kind]));
    add_to(&cost.own, delay);
    return cost;
}

static picoseconds longest_demand(struct cost cost, uint64_t sharers) {
    picoseconds demand = cost.turns;
    for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
        demand = larger_of(demand, cost.memory[kind]);
    return time_product(demand, sharers);
}

picoseconds cost_duration(const struct profile *profile, struct cost cost, uint64_t sharers) {
    if (profile->queueing > 0) {
        struct crowd crowds[MEMORY_KIND_COUNT];
        for (unsigned kind = 0; kind < MEMORY_KIND_COUNT; kind++)
            crowds[kind] = crowd_of_equals(cost.memory[kind], cost.own, sharers);
        cost = cost_in_crowds(profile, cost, crowds, sharers);
    }
    return larger_of(cost.own, longest_demand(cost, sharers));
}

picoseconds cost_of_placement(const struct profile *profile, enum placement placement,
                              uint64_t size) {
    if (!profile_has_array_memory(profile))
        return 0;
    uint64_t copies =
        placement == PLACEMENT_COPIED_IN_AND_BACK ? 2 : placement == PLACEMENT_COPIED_IN;
    struct cost cost = cost_of_transfer(profile, ROUTE_TO_ARRAY, size);
    return time_product(larger_of(cost.own, longest_demand(cost, 1)), copies);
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
            teams[count++] = (struct team){members, cost,
                                           larger_of(cost_duration(profile, cost, members), 1), 0};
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
        first->clock = time_sum(first->clock, cost_duration(profile, first->cost, taken));
        if (first->clock == TIME_NEVER)
            return TIME_NEVER;
        left -= taken;
    }
    /* The teams share the memories, so together they are no faster than those. */
    picoseconds end = longest_demand(teams[0].cost, group_count);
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
