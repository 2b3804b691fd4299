/* What the counters say of each work-group of the kernels in guest.cl. */
#include "tests/recording/recording.h"

/* What a work-group should have done. Operations left at 0 are not checked. */
struct expectation {
    struct operation_counts operations;
    struct memory_traffic traffic[3];
};

static void add_traffic(struct memory_traffic *traffic, uint64_t reads, uint64_t writes) {
    traffic->reads += reads;
    traffic->writes += writes;
    traffic->bytes_read += 4 * reads;
    traffic->bytes_written += 4 * writes;
}

static void add_item(struct expectation *sum, const char *kernel, size_t item, size_t group,
                     size_t local_id) {
    uint64_t *operations = sum->operations.of, trips = (uint64_t)trips_of(item);
    struct memory_traffic *a = &sum->traffic[1], *b = &sum->traffic[2];
    add_traffic(&sum->traffic[0], 1, 0);
    if (strcmp(kernel, "ramp") == 0) {
        operations[OPERATION_FLOAT] += trips;
        operations[OPERATION_BRANCH] += trips + 2;
        add_traffic(a, 0, 1);
        add_traffic(b, 0, trips > 6);
    } else if (strcmp(kernel, "nested") == 0) {
        for (uint64_t i = 0; i < trips && i <= 10; i++)
            add_traffic(a, smaller_of(i, 9) / 2, smaller_of(i, 9) / 2);
        add_traffic(b, 0, trips <= 10);
    } else if (strcmp(kernel, "rounds") == 0) {
        uint64_t rounds = (uint64_t)trips_of(group);
        operations[OPERATION_BARRIER] += rounds;
        operations[OPERATION_LOCAL_ACCESS] += rounds > local_id ? rounds - local_id - 1 : 0;
    } else if (strcmp(kernel, "choice") == 0) {
        add_traffic(trips > 6 ? a : b, 0, 1);
    } else if (strcmp(kernel, "kinds") == 0) {
        operations[OPERATION_FLOAT_DIVIDE] += 2;
        operations[OPERATION_FLOAT_FUNCTION]++;
        operations[OPERATION_DOUBLE] += 2;
        operations[OPERATION_DOUBLE_DIVIDE]++;
        operations[OPERATION_DOUBLE_FUNCTION]++;
        operations[OPERATION_INTEGER_DIVIDE]++;
        operations[OPERATION_ATOMIC]++;
        add_traffic(a, 1, 1);
        add_traffic(b, 0, 1);
        b->atomics++;
    } else {
        for (uint64_t turn = 1; turn <= 36; turn++) {
            add_traffic(a, 0, trips > turn % 13 ? turn % 16 : 0);
            add_traffic(b, 0, trips > turn % 13 && turn & 16);
        }
    }
}

static void check_group(const struct shape *shape, size_t group, const struct run_stretch *actual) {
    const size_t *global = shape->global_size, *local = shape->local_size;
    size_t row_groups = divide_rounding_up(global[0], local[0]);
    bool is_uniform = global[0] % local[0] == 0 && global[1] % local[1] == 0;
    size_t left = group % row_groups * local[0], top = group / row_groups * local[1];
    struct expectation expected = {0};
    for (size_t y = top; y < smaller_of(top + local[1], global[1]); y++)
        for (size_t x = left; x < smaller_of(left + local[0], global[0]); x++)
            add_item(&expected, shape->kernel, y * global[0] + x, group, x - left);
    /* Where groups are not uniform, each work-item first tests whether it exists. */
    if (expected.operations.of[OPERATION_BRANCH] && !is_uniform)
        expected.operations.of[OPERATION_BRANCH] += local[0] * local[1];
    for (size_t kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        if (expected.operations.of[kind] > 0)
            CHECK_EQUAL(actual->operations->of[kind], expected.operations.of[kind]);
    CHECK(memcmp(actual->traffic, expected.traffic, sizeof expected.traffic) == 0);
}

static void check_launch(const struct shape *shape, const struct run_command *command) {
    const struct run_launch *launch = &command->launch;
    CHECK(strcmp(command->name, shape->kernel) == 0 && launch->buffer_count == 3);
    CHECK_EQUAL(launch->group_size, shape->local_size[0] * shape->local_size[1]);
    size_t group = 0;
    for (size_t i = 0; i < launch->stretch_count; i++)
        for (size_t j = 0; j < launch->stretches[i].group_count; j++)
            check_group(shape, group++, &launch->stretches[i]);
    CHECK_EQUAL(group, divide_rounding_up(shape->global_size[0], shape->local_size[0]) *
                           divide_rounding_up(shape->global_size[1], shape->local_size[1]));
}

void counts_match_hand_calculation(void) {
    shell(0, RECORD GUEST "counts");
    const struct run *run = &read_back()->run;
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_launch(&shapes[i], find_command(run, RUN_LAUNCH, i));

    const struct run_launch *pixels = &find_command(run, RUN_LAUNCH, COUNT_OF(shapes))->launch;
    CHECK(pixels->stretch_count == 1 && pixels->stretches->group_count == IMAGE_WIDTH);
    CHECK_EQUAL(pixels->stretches->operations->of[OPERATION_CALL], 2);
    const struct memory_traffic expected[] = {{.reads = 1, .bytes_read = 16},
                                              {.writes = 1, .bytes_written = 4}};
    CHECK(memcmp(pixels->stretches->traffic, expected, sizeof expected) == 0);
    CHECK_EQUAL(pixels->footprint->stream_count, 2);
    CHECK_EQUAL(pixels->footprint->streams[0].by_line_size[0].lines, 4);
}

/* Compares all of the file from the kernels on, which leaves out the timeline and the devices. */
void counts_are_always_the_same(void) {
    static const char *const settings[] = {
        "MANYCL_COALESCE=off", /* the reference */
        "MANYCL_COALESCE=auto", "MANYCL_COALESCE=24", "MANYCL_COALESCE=1024", "MANYCL_ISA=portable",
        "MANYCL_PES=1",         "MANYCL_PES=1024",    "MANYCL_TIER=cc",
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        char command[256];
        snprintf(command, sizeof command,
                 "%s " RECORD GUEST "counts && "
                 "sed 's/.*\"kernels\"://' run.json >graph%zu && cmp graph0 graph%zu",
                 settings[i], i, i);
        shell(0, command);
    }
    CHECK_CONTAINS(shell(0, "cat graph0"), "\"groups\":");
}
