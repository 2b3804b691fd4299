/* The model's traffic, from one sampled recording, against an exact simulation of every access in
 * caches with LRU replacement. With the argument "launch" this is the recorded program. */
#include "model/summary.h"
#include "tests/support/fixture.h"
#include "tests/tools/shell.h"
#include "tools/recording/reader.h"

enum { SIDE = 512, ELEMENTS = SIDE * (SIDE + 3), BUFFER_COUNT = 3, PE_COUNT = 7 };
enum { MOST_ACCESSES = 1 << 16, LONGEST_LINE = 128 };

static cl_int random_at(size_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9U;
    return (cl_int)((bits >> 33) % (SIDE * SIDE));
}

/* A work-group's accesses */

struct access {
    uint32_t element; /* in all the buffers */
    bool writes;
    uint64_t rank; /* its place in the order */
};

struct group {
    struct access accesses[MOST_ACCESSES];
    size_t count;
    bool is_lockstep;
    uint64_t item, phase, step;
};

static void add_access(struct group *group, int buffer, int element, bool writes) {
    CHECK(element >= 0 && element < ELEMENTS && group->count < MOST_ACCESSES);
    uint64_t step = group->step++;
    group->accesses[group->count++] =
        (struct access){(uint32_t)(buffer * ELEMENTS + element), writes,
                        group->phase << 40 | (group->is_lockstep ? step << 20 | group->item
                                                                 : group->item << 20 | step)};
}

enum { a, b, randoms };
#define READ(buffer, element) add_access(group, buffer, element, false)
#define WRITE(buffer, element) add_access(group, buffer, element, true)
#define RANDOM(element) (READ(randoms, element), random_at((size_t)(element)))
#define BARRIER group->phase++
#define PATTERN(name, width, height, columns, rows, ...)                                           \
    static void run_##name(struct group *group, int x, int y, int u, int v) {                      \
        (void)y, (void)u, (void)v;                                                                 \
        __VA_ARGS__                                                                                \
    }
#include "tests/recording/patterns.def"
#undef PATTERN

static const struct pattern {
    const char *name;
    size_t global_size[2], local_size[2];
    void (*run)(struct group *group, int x, int y, int u, int v);
} patterns[] = {
#define PATTERN(name, width, height, columns, rows, ...)                                           \
    {#name, {width, height}, {columns, rows}, run_##name},
#include "tests/recording/patterns.def"
#undef PATTERN
};

static int compare_ranks(const void *first, const void *second) {
    uint64_t x = ((const struct access *)first)->rank, y = ((const struct access *)second)->rank;
    return (x > y) - (x < y);
}

static void list_accesses(struct group *group, const struct pattern *pattern, size_t number) {
    const size_t *size = pattern->local_size;
    size_t across = pattern->global_size[0] / size[0];
    for (group->item = 0; group->item < size[0] * size[1]; group->item++) {
        size_t u = group->item % size[0], v = group->item / size[0];
        group->phase = group->step = 0;
        pattern->run(group, (int)(number % across * size[0] + u),
                     (int)(number / across * size[1] + v), (int)u, (int)v);
    }
    if (group->is_lockstep || group->phase > 0)
        qsort(group->accesses, group->count, sizeof *group->accesses, compare_ranks);
}

/* Caches */

/* Line 0 heads the list, from the newest to the oldest. */
struct cache {
    uint32_t line_elements, room;
    struct line {
        uint32_t newer, older;
        bool is_held, is_whole;
        uint32_t written; /* a bit for each element */
    } * lines;
    struct bytes_moved moved;
};

static struct cache open_cache(const struct cache_profile *profile) {
    uint32_t line_elements = (uint32_t)profile->line / sizeof(float);
    struct cache cache = {
        line_elements, (uint32_t)(profile->size / profile->line),
        .lines = calloc(BUFFER_COUNT * ELEMENTS / line_elements + 2, sizeof(struct line))};
    CHECK(cache.lines && profile->line <= LONGEST_LINE);
    return cache;
}

static void unlink_line(struct cache *cache, const struct line *line) {
    cache->lines[line->newer].older = line->older;
    cache->lines[line->older].newer = line->newer;
}

/* A line that was only partly written has to be read first. */
static void evict_oldest(struct cache *cache) {
    struct line *line = &cache->lines[cache->lines[0].newer];
    uint64_t bytes = cache->line_elements * sizeof(float);
    if (line->written) {
        cache->moved.written += bytes;
        bool is_covered = line->written == UINT32_MAX >> (32 - cache->line_elements);
        cache->moved.read += line->is_whole || is_covered ? 0 : bytes;
    }
    unlink_line(cache, line);
    *line = (struct line){0};
    cache->room++;
}

/* Returns whether it is a read that misses. */
static bool touch(struct cache *cache, struct access access) {
    uint32_t number = 1 + access.element / cache->line_elements;
    struct line *line = &cache->lines[number], *head = cache->lines;
    if (line->is_held) {
        unlink_line(cache, line);
    } else {
        if (cache->room == 0)
            evict_oldest(cache);
        cache->room--;
    }
    line->is_held = true;
    line->newer = 0;
    line->older = head->older;
    cache->lines[head->older].newer = number;
    head->older = number;
    if (access.writes)
        line->written |= 1U << access.element % cache->line_elements;
    bool misses = !access.writes && !line->is_whole;
    line->is_whole |= misses;
    cache->moved.read += misses ? cache->line_elements * sizeof(float) : 0;
    return misses;
}

static struct bytes_moved close_cache(struct cache *cache) {
    while (cache->lines[0].newer)
        evict_oldest(cache);
    free(cache->lines);
    return cache->moved;
}

struct traffic {
    uint64_t fetched; /* by the PEs' caches */
    struct bytes_moved memory;
};

/* The PEs take work-groups in rounds, and their accesses alternate. There are seven, since the
 * model does not count on a PE getting the same column of work-groups each time. */
static void simulate(const struct pattern *pattern, const struct profile *profiles, size_t count,
                     bool is_lockstep, struct traffic *results) {
    static struct group groups[PE_COUNT];
    struct cache(*caches)[PE_COUNT + 1] = calloc(count, sizeof *caches);
    CHECK(caches);
    for (size_t i = 0; i < count * (PE_COUNT + 1); i++)
        caches[i % count][i / count] =
            open_cache(i / count < PE_COUNT ? &profiles[i % count].pe_cache
                                            : &profiles[i % count].shared_cache);
    size_t group_count = pattern->global_size[0] * pattern->global_size[1] /
                         (pattern->local_size[0] * pattern->local_size[1]);
    for (size_t first = 0; first < group_count; first += PE_COUNT) {
        size_t longest = 0;
        for (size_t pe = 0; pe < PE_COUNT; pe++) {
            groups[pe].is_lockstep = is_lockstep;
            groups[pe].count = 0;
            if (first + pe < group_count)
                list_accesses(&groups[pe], pattern, first + pe);
            longest = larger_of(longest, groups[pe].count);
        }
        for (size_t i = 0; i < count * longest * PE_COUNT; i++) {
            size_t pe = i % PE_COUNT, step = i / PE_COUNT % longest;
            struct cache *array = caches[i / PE_COUNT / longest];
            struct access access = groups[pe].accesses[step];
            if (step < groups[pe].count && (access.writes || touch(&array[pe], access)))
                touch(&array[PE_COUNT], access);
        }
    }
    for (size_t i = 0; i < count; i++) {
        results[i] = (struct traffic){.memory = close_cache(&caches[i][PE_COUNT])};
        for (size_t pe = 0; pe < PE_COUNT; pe++)
            results[i].fetched += close_cache(&caches[i][pe]).read;
    }
    free(caches);
}

/* The recorded program */

extern const char pattern_source[];

static int launch_patterns(void) {
    static const char macros[] =
        "#define SIDE 512\n"
        "#define READ(buffer, element) sum += buffer[element]\n"
        "#define WRITE(buffer, element) buffer[element] = sum\n"
        "#define RANDOM(element) randoms[element]\n"
        "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n"
        "#define PATTERN(name, width, height, columns, rows, ...) kernel void name(global float "
        "*a, "
        "global float *b, global int *randoms) { int x = get_global_id(0), y = get_global_id(1), "
        "u = get_local_id(0), v = get_local_id(1); float sum = 0; __VA_ARGS__ }\n";
    struct fixture cl = open_fixture(0);
    cl_program program = clCreateProgramWithSource(
        cl.context, 2, (const char *[]){macros, pattern_source}, NULL, &last_status);
    SUCCEEDS(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    static cl_int values[ELEMENTS];
    cl_mem buffers[BUFFER_COUNT];
    for (int i = 0; i < BUFFER_COUNT; i++) {
        for (size_t j = 0; i == randoms && j < ELEMENTS; j++)
            values[j] = random_at(j);
        buffers[i] =
            clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &last_status);
    }
    for (const struct pattern *pattern = patterns; pattern < patterns + COUNT_OF(patterns);
         pattern++) {
        cl_kernel kernel = clCreateKernel(program, pattern->name, &last_status);
        for (cl_uint i = 0; i < BUFFER_COUNT; i++)
            set_buffer(kernel, i, buffers[i]);
        SUCCEEDS(clEnqueueNDRangeKernel(cl.queue, kernel, 2, NULL, pattern->global_size,
                                        pattern->local_size, 0, NULL, NULL));
        SUCCEEDS(clReleaseKernel(kernel));
    }
    SUCCEEDS(clFinish(cl.queue));
    for (int i = 0; i < BUFFER_COUNT; i++)
        SUCCEEDS(clReleaseMemObject(buffers[i]));
    SUCCEEDS(clReleaseProgram(program));
    close_fixture(&cl);
    return 0;
}

/* Comparing */

#define ARRAY(own, shared, line)                                                                   \
    "version = 1\n[pe]\ncount = 7\nclock = 1 GHz\n[pe_cache]\nsize = " own "\nline = " line        \
    "\n[shared_cache]\nsize = " shared "\nline = " line "\n[shared_memory]\nburst = " line

static const char *const arrays[] = {ARRAY("2 KB", "48 KB", "32"), ARRAY("12 KB", "384 KB", "64"),
                                     ARRAY("96 KB", "8 MB", "128")};

enum { ARRAY_COUNT = COUNT_OF(arrays), FIGURE_COUNT = COUNT_OF(patterns) * ARRAY_COUNT * 2 };

static void model(const struct run *run, const struct profile *profile, struct traffic *results) {
    struct replay *replay = replay_create(run, profile);
    struct replay_result result;
    CHECK(replay);
    CHECK_EQUAL(replay_play(replay, &(struct replay_options){.wants_usage = true}, &result),
                REPLAY_DONE);
    for (size_t i = 0; i < run->command_count; i++)
        if (run->commands[i].kind == RUN_LAUNCH)
            results[run->commands[i].launch.kernel] = (struct traffic){
                result.usages[i].moved[MEMORY_CACHE].read, result.usages[i].moved[MEMORY_SHARED]};
    replay_destroy(replay);
}

/* In percent. Twice as much and half as much are both 100. */
static uint64_t error_of(uint64_t modelled, uint64_t exact) {
    return 100 * larger_of(modelled, exact) / larger_of(smaller_of(modelled, exact), 1) - 100;
}

static uint64_t in_memory(struct traffic traffic) {
    return traffic.memory.read + traffic.memory.written;
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "launch") == 0)
        return launch_patterns();
    shell(0, "manycl record -o run.json test_recording_caches launch");
    struct recording recording;
    CHECK(recording_read("run.json", &recording));
    struct profile profiles[ARRAY_COUNT];
    struct traffic modelled[ARRAY_COUNT][COUNT_OF(patterns)] = {0};
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        CHECK(profile_parse(arrays[i], strlen(arrays[i]), "array", &profiles[i],
                            &(struct profile_error){""}));
        model(&recording.run, &profiles[i], modelled[i]);
    }
    recording_free(&recording);

    size_t close_count = 0;
    uint64_t worst = 0;
    printf("%-20s modelled over exact bytes, into the PEs and at memory, on each array\n", "");
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct traffic orders[2][ARRAY_COUNT];
        for (size_t order = 0; order < 2; order++)
            simulate(&patterns[i], profiles, ARRAY_COUNT, order, orders[order]);
        const struct traffic *exact = orders[orders[1][0].fetched < orders[0][0].fetched];
        printf("%-20s", patterns[i].name);
        for (size_t j = 0; j < 2 * ARRAY_COUNT; j++) {
            uint64_t found = j % 2 ? in_memory(modelled[j / 2][i]) : modelled[j / 2][i].fetched;
            uint64_t expected = j % 2 ? in_memory(exact[j / 2]) : exact[j / 2].fetched;
            printf("%*.2f", j % 2 ? 6 : 9, (double)found / (double)expected);
            close_count += error_of(found, expected) < 10;
            worst = larger_of(worst, error_of(found, expected));
        }
        putchar('\n');
    }
    printf("%zu of %d are within 10%%, and the worst is off by %d%%\n", close_count, FIGURE_COUNT,
           (int)worst);
    CHECK(close_count * 100 >= FIGURE_COUNT * 85 && worst < 100);
    return 0;
}
