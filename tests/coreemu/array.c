/* The emulated array, through its driver table, with kernels written in C. */
#include "coreemu/driver.h"
#include "coreemu/host/topology.h"
#include "tests/check.h"

#include <fenv.h>
#include <signal.h>
#include <unistd.h>

enum { LOCAL_MEMORY_SIZE = 96 << 10, PE_COUNT = 96, MOST_GROUPS = 100003 };

struct test_launch {
    struct array_launch launch;
    struct kernel_code code;
    atomic_int has_finished, yield_count, arrivals;
    atomic_bool used[PE_COUNT];
};

static const struct array_driver *driver;
static struct array *array;
static atomic_int visits[MOST_GROUPS], gate;

static struct test_launch *test_of(const struct kernel_launch *launch) {
    return CONTAINER_OF(launch, struct test_launch, launch.kernel);
}

static const struct kernel_code *get_code(struct array_launch *launch) {
    return &test_of(&launch->kernel)->code;
}

static void yielded(struct array_launch *launch, unsigned pe) {
    (void)pe;
    test_of(&launch->kernel)->yield_count++;
}

static void finished(struct array_launch *launch) {
    test_of(&launch->kernel)->has_finished = true;
}

static void prepare(struct test_launch *test, kernel_entry *entry, uint64_t group_count) {
    static const struct array_launch_calls calls = {get_code, NULL, yielded, finished};
    *test = (struct test_launch){
        .launch = {.calls = &calls, .group_count = group_count, .group_granule = 1},
        .code.entry = entry};
}

static void run(struct test_launch *test, unsigned first_pe, unsigned count) {
    uint16_t pes[PE_COUNT];
    for (unsigned i = 0; i < count; i++)
        pes[i] = (uint16_t)(first_pe + i);
    CHECK_EQUAL(driver->run(array, &test->launch, pes, count), ARRAY_RUNNING);
}

static void await(atomic_int *counter, int count) {
    while (*counter < count)
        usleep(200);
}

static unsigned count_used(struct test_launch *test) {
    unsigned count = 0;
    for (unsigned pe = 0; pe < PE_COUNT; pe++)
        count += test->used[pe];
    return count;
}

static void visit(const struct kernel_launch *launch, struct pe_context *pe, uint64_t first,
                  uint64_t end) {
    struct test_launch *test = test_of(launch);
    uint64_t granule = test->launch.group_granule;
    CHECK(first < end && first % granule == 0);
    CHECK(end % granule == 0 || end == test->launch.group_count);
    test->used[pe->id] = true;
    for (uint64_t group = first; group < end; group++)
        visits[group]++;
}

static void check_visited_once(uint64_t group_count) {
    for (uint64_t group = 0; group < MOST_GROUPS; group++)
        CHECK_EQUAL(atomic_exchange(&visits[group], 0), group < group_count);
}

static void every_group_runs_once_on_few_threads(void) {
    const uint64_t counts[] = {1, 2, 3, 17, 1000, MOST_GROUPS}, granules[] = {1, 4, 7, 64};
    for (unsigned i = 0; i < 2 * COUNT_OF(counts) * COUNT_OF(granules); i++) {
        struct test_launch test;
        prepare(&test, visit, counts[i / 2 % COUNT_OF(counts)]);
        test.launch.group_granule = granules[i / 2 / COUNT_OF(counts)];
        test.launch.brief = i % 2;
        run(&test, 0, PE_COUNT);
        await(&test.has_finished, true);
        check_visited_once(test.launch.group_count);
        CHECK(count_used(&test) <= driver->useful_width());
    }
}

/* Each PE marks its memories, meets the others, and finds its marks still there. */
static void meet(const struct kernel_launch *launch, struct pe_context *pe, uint64_t first,
                 uint64_t end) {
    struct test_launch *test = test_of(launch);
    CHECK_EQUAL(end - first, 1);
    CHECK((uintptr_t)pe->local_memory % KERNEL_MEMORY_ALIGNMENT == 0);
    CHECK((uintptr_t)pe->scratch % KERNEL_MEMORY_ALIGNMENT == 0);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    CHECK(sigismember(&blocked, SIGINT) && fegetround() == FE_TONEAREST);

    unsigned char *local = memset(pe->local_memory, (int)pe->id, LOCAL_MEMORY_SIZE);
    unsigned char *scratch = memset(pe->scratch, (int)pe->id, test->code.scratch_size);
    test->used[pe->id] = true;
    test->arrivals++;
    await(&test->arrivals, (int)test->launch.group_count);
    CHECK(local[LOCAL_MEMORY_SIZE - 1] == pe->id && scratch[0] == pe->id);
}

static void reserved_groups_all_make_progress(void) {
    struct test_launch test;
    prepare(&test, meet, PE_COUNT);
    test.launch.reserved = true;
    test.code.scratch_size = 5000;
    fesetround(FE_UPWARD);
    run(&test, 0, PE_COUNT);
    fesetround(FE_TONEAREST);
    await(&test.has_finished, true);
    CHECK_EQUAL(count_used(&test), PE_COUNT);
}

static void wait_at_gate(const struct kernel_launch *launch, struct pe_context *pe, uint64_t first,
                         uint64_t end) {
    test_of(launch)->arrivals++;
    await(&gate, true);
    visit(launch, pe, first, end);
}

static void a_launch_starts_although_all_cores_are_taken(void) {
    unsigned width = (unsigned)smaller_of(driver->useful_width(), PE_COUNT - 1);
    struct test_launch hog, late;
    prepare(&hog, wait_at_gate, width);
    hog.launch.brief = true; /* wrongly, which must not keep it on one PE */
    gate = false;
    run(&hog, 0, width);
    await(&hog.arrivals, (int)width);

    prepare(&late, meet, 1);
    late.code.scratch_size = 1;
    run(&late, width, 1);
    await(&late.has_finished, true);
    gate = true;
    await(&hog.has_finished, true);
    check_visited_once(width);
}

static void a_recalled_launch_goes_on_elsewhere(void) {
    struct test_launch test;
    prepare(&test, wait_at_gate, 1000);
    gate = false;
    run(&test, 5, 1);
    await(&test.arrivals, 1);
    CHECK(!driver->recall(array, 5));
    gate = true;
    await(&test.yield_count, 1);
    CHECK(!test.has_finished && test.arrivals == 1);
    run(&test, 9, 1);
    await(&test.has_finished, true);
    CHECK(test.used[5] && test.used[9]);
    check_visited_once(1000);
}

static void finish_and_linger(struct array_launch *launch) {
    finished(launch);
    await(&gate, true);
}

/* The first PE's thread is held up in a callback, as it might be by the lack of a core. */
static void a_launch_does_not_wait_for_a_pe_that_has_not_begun(void) {
    if (driver->useful_width() < 2)
        return;
    static const struct array_launch_calls lingering = {get_code, NULL, yielded, finish_and_linger};
    struct test_launch test;
    prepare(&test, visit, 1);
    test.launch.calls = &lingering;
    gate = false;
    run(&test, 0, 1);
    await(&test.has_finished, true);
    check_visited_once(1);

    for (unsigned pe_count = 2; pe_count > 0; pe_count--) {
        prepare(&test, visit, 1000);
        run(&test, 0, pe_count);
        await(&test.has_finished, true);
        check_visited_once(1000);
        CHECK(count_used(&test) == 1 && test.used[pe_count - 1]);
        gate = true;
    }
}

static void a_lack_of_scratch_fails_only_that_launch(void) {
    struct test_launch test;
    prepare(&test, visit, 100);
    test.code.scratch_size = SIZE_MAX / 4;
    run(&test, 0, 4);
    await(&test.has_finished, true);
    CHECK(test.launch.fault.cause);
    check_visited_once(0);
}

static void the_topology_lists_the_allowed_cpus(void) {
    cpu_set_t allowed;
    int order[CPU_SETSIZE];
    CHECK_EQUAL(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    while (CPU_COUNT(&allowed) > 0) {
        CHECK_EQUAL(topology_order_cpus(&allowed, order), CPU_COUNT(&allowed));
        for (int i = CPU_COUNT(&allowed) / 2; i >= 0; i--) {
            CHECK(CPU_ISSET(order[i], &allowed));
            CPU_CLR(order[i], &allowed);
        }
    }
}

int main(void) {
    driver = array_driver_of(DRIVER_threads);
    array = driver->start((struct array_shape){PE_COUNT, LOCAL_MEMORY_SIZE, NULL},
                          (char[PROBLEM_SIZE]){0});
    CHECK(array && !driver->provide(array, 1));
    reserved_groups_all_make_progress();
    a_lack_of_scratch_fails_only_that_launch();
    every_group_runs_once_on_few_threads();
    a_launch_starts_although_all_cores_are_taken();
    a_recalled_launch_goes_on_elsewhere();
    a_launch_does_not_wait_for_a_pe_that_has_not_begun();
    driver->stop(array);
    the_topology_lists_the_allowed_cpus();
    return 0;
}
