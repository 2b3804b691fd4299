#include "model/periods.h"

#include <stdlib.h>

static bool is_launch_of(const struct run *run, size_t command, size_t kernel) {
    return run->commands[command].kind == RUN_LAUNCH &&
           run->commands[command].launch.kernel == kernel;
}

/* Each command after its dependencies, by a depth-first search. One may come later in the run. */
static size_t *sort_topologically(struct arena *arena, const struct run *run) {
    size_t count = run->command_count, sorted = 0;
    size_t *order = arena_array(arena, count, sizeof *order);
    size_t *stack = arena_array(arena, count, sizeof *stack);
    size_t *visits = arena_array(arena, count, sizeof *visits); /* 1 + dependencies looked at */
    for (size_t root = 0; root < count; root++) {
        size_t depth = visits[root] ? 0 : 1;
        stack[0] = root;
        visits[root] += depth;
        while (depth > 0) {
            size_t top = stack[depth - 1];
            if (visits[top] > run->commands[top].dependency_count) {
                order[sorted++] = stack[--depth];
                continue;
            }
            size_t next = run->commands[top].dependencies[visits[top]++ - 1];
            if (visits[next] == 0)
                visits[stack[depth++] = next] = 1;
        }
    }
    return order;
}

/* A source is its own origin. Any other command gets the one of highest rank among those of its
 * dependencies. */
static void pass_origins_on(const struct run *run, const size_t *order, const uint64_t *ranks,
                            bool crosses_host_waits, size_t *origins) {
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_command *command = &run->commands[order[i]];
        size_t *origin = &origins[order[i]];
        if (*origin != NO_COMMAND || (command->kind == RUN_HOST_WAIT && !crosses_host_waits))
            continue;
        for (size_t j = 0; j < command->dependency_count; j++) {
            size_t offered = origins[command->dependencies[j]];
            if (offered != NO_COMMAND && (*origin == NO_COMMAND || ranks[offered] > ranks[*origin]))
                *origin = offered;
        }
    }
}

/* `origins` starts with the sources alone. A thread that serves several tasks ties them all
 * together by its waits, so those count only where queues and events give no origin. */
static void find_origins(struct arena *arena, const struct run *run, const uint64_t *ranks,
                         size_t *origins) {
    const size_t *order = sort_topologically(arena, run);
    pass_origins_on(run, order, ranks, false, origins);
    pass_origins_on(run, order, ranks, true, origins);
}

struct releases find_releases(struct arena *arena, const struct run *run,
                              const picoseconds *periods) {
    picoseconds *times = arena_array(arena, run->command_count, sizeof *times);
    picoseconds *next = arena_array(arena, run->kernel_count, sizeof *next), span = 0;
    size_t *origins = arena_array(arena, run->command_count, sizeof *origins);
    for (size_t i = 0; i < run->command_count; i++) {
        const struct run_command *command = &run->commands[i];
        origins[i] =
            command->kind == RUN_LAUNCH && periods[command->launch.kernel] ? i : NO_COMMAND;
        if (origins[i] == NO_COMMAND)
            continue;
        times[i] = next[command->launch.kernel];
        add_to(&next[command->launch.kernel], periods[command->launch.kernel]);
        span = larger_of(span, next[command->launch.kernel]);
    }
    find_origins(arena, run, times, origins);
    return (struct releases){times, origins, span};
}

picoseconds release_of(const struct replay_result *result, size_t command) {
    size_t origin = result->releases ? result->releases->origins[command] : NO_COMMAND;
    return origin == NO_COMMAND ? result->timings[command].ready : result->releases->times[origin];
}

static int compare_links(const void *left, const void *right) {
    const struct chain_link *a = left, *b = right;
    return a->first != b->first ? (a->first > b->first) - (a->first < b->first)
                                : (a->last > b->last) - (a->last < b->last);
}

struct chain find_chain(struct arena *arena, const struct run *run, size_t first_kernel,
                        size_t last_kernel) {
    size_t *origins = arena_array(arena, run->command_count, sizeof *origins), count = 0;
    uint64_t *ranks = arena_array(arena, run->command_count, sizeof *ranks);
    for (size_t i = 0; i < run->command_count; i++) {
        origins[i] = is_launch_of(run, i, first_kernel) ? i : NO_COMMAND;
        ranks[i] = i;
    }
    find_origins(arena, run, ranks, origins);
    struct chain_link *links = NULL;
    for (size_t i = 0; i < run->command_count; i++)
        if (is_launch_of(run, i, last_kernel) && origins[i] != NO_COMMAND)
            ARENA_PUSH(arena, links, count, ((struct chain_link){origins[i], i}));
    if (count > 0)
        qsort(links, count, sizeof *links, compare_links);
    return (struct chain){first_kernel, last_kernel, count, links};
}

bool next_passage(const struct chain *chain, const struct replay_result *result, size_t *link,
                  struct passage *passage) {
    if (*link == chain->link_count)
        return false;
    size_t first = chain->links[*link].first;
    *passage = (struct passage){.release = release_of(result, first)};
    for (; *link < chain->link_count && chain->links[*link].first == first; ++*link) {
        size_t last = chain->links[*link].last;
        if (result->timings[last].end >= passage->end)
            *passage = (struct passage){passage->release, result->timings[last].end, last};
    }
    return true;
}

struct passage slowest_passage(const struct chain *chain, const struct replay_result *result) {
    struct passage passage, slowest = {.last = NO_COMMAND};
    for (size_t link = 0; next_passage(chain, result, &link, &passage);)
        if (slowest.last == NO_COMMAND ||
            passage.end - passage.release > slowest.end - slowest.release)
            slowest = passage;
    return slowest;
}

static int compare_times(const void *left, const void *right) {
    picoseconds a = *(const picoseconds *)left, b = *(const picoseconds *)right;
    return (a > b) - (a < b);
}

/* The percentile is by nearest rank: the least time that 99 in 100 do not exceed. */
struct latencies latencies_of(picoseconds *times, size_t count) {
    if (count == 0)
        return (struct latencies){0};
    qsort(times, count, sizeof *times, compare_times);
    wide sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += times[i];
    return (struct latencies){count, times[count - 1], scaled(sum, 1, count),
                              times[divide_rounding_up(99 * count, 100) - 1]};
}
