#include "tests/model/sketch.h"

struct profile parsed_profile(const char *text) {
    char whole[PROFILE_TEXT_SIZE];
    int length = snprintf(whole, sizeof whole, "version = 1\n%s", text);
    struct profile profile;
    struct profile_error error = {""};
    check_true(profile_parse(whole, (size_t)length, "sketch", &profile, &error), error.message,
               __FILE__, __LINE__);
    return profile;
}

struct sketch *sketch_create(const char *profile) {
    struct sketch *sketch = calloc(1, sizeof *sketch);
    CHECK(sketch);
    const char **names = arena_array(&sketch->arena, MOST_SKETCHED_KERNELS, sizeof *names);
    for (int i = 0; i < MOST_SKETCHED_KERNELS; i++)
        names[i] = arena_format(&sketch->arena, "%c", 'a' + i);
    sketch->devices[0].profile = parsed_profile(profile);
    sketch->run =
        (struct run){.device_count = 1, .devices = sketch->devices, .kernel_names = names};
    return sketch;
}

void sketch_destroy(struct sketch *sketch) {
    replay_destroy(sketch->replay);
    arena_release(&sketch->arena);
    free(sketch);
}

size_t sketch_command(struct sketch *sketch, enum run_command_kind kind) {
    struct run_command command = {.kind = kind, .name = "command"};
    ARENA_PUSH(&sketch->arena, sketch->commands, sketch->run.command_count, command);
    sketch->run.commands = sketch->commands;
    return sketch->run.command_count - 1;
}

size_t sketch_launch(struct sketch *sketch, char kernel, unsigned reserved_count,
                     struct groups groups) {
    size_t index = sketch_command(sketch, RUN_LAUNCH), number = (size_t)(kernel - 'a');
    sketch->run.kernel_count = larger_of(sketch->run.kernel_count, number + 1);
    sketch->commands[index].name = sketch->run.kernel_names[number];
    sketch->commands[index].launch =
        (struct run_launch){.kernel = number, .reserved_count = reserved_count, .buffer_count = 1};
    sketch_place(sketch, index, PLACEMENT_RESIDENT, 0);
    sketch_more_groups(sketch, index, groups);
    return index;
}

size_t sketch_transfer(struct sketch *sketch, enum transfer_route route, uint64_t bytes) {
    size_t index = sketch_command(sketch, RUN_TRANSFER);
    sketch->commands[index].transfer = (struct run_transfer){route, bytes};
    return index;
}

void sketch_more_groups(struct sketch *sketch, size_t launch, struct groups groups) {
    struct operation_counts *operations = ARENA_NEW(&sketch->arena, struct operation_counts);
    struct memory_traffic *traffic = ARENA_NEW(&sketch->arena, struct memory_traffic);
    operations->of[OPERATION_INTEGER] = groups.operations;
    *traffic = (struct memory_traffic){.reads = groups.bytes_read, .bytes_read = groups.bytes_read};
    struct run_launch *sketched = &sketch->commands[launch].launch;
    struct run_stretch *stretches = (struct run_stretch *)sketched->stretches;
    struct run_stretch stretch = {groups.count, operations, traffic};
    ARENA_PUSH(&sketch->arena, stretches, sketched->stretch_count, stretch);
    sketched->stretches = stretches;
}

void sketch_place(struct sketch *sketch, size_t launch, enum placement placement, uint64_t size) {
    struct run_buffer *buffer = ARENA_NEW(&sketch->arena, struct run_buffer);
    *buffer = (struct run_buffer){.name = "data", .size = size, .placement = placement};
    sketch->commands[launch].launch.buffers = buffer;
}

void sketch_dependency(struct sketch *sketch, size_t earlier, size_t later) {
    struct run_command *command = &sketch->commands[later];
    size_t *dependencies = (size_t *)command->dependencies;
    ARENA_PUSH(&sketch->arena, dependencies, command->dependency_count, earlier);
    command->dependencies = dependencies;
}

uint64_t sketch_play(struct sketch *sketch, const struct profile *profiles,
                     struct replay_options options) {
    replay_destroy(sketch->replay);
    sketch->replay = replay_create(&sketch->run, profiles);
    CHECK(sketch->replay);
    CHECK_EQUAL(replay_play(sketch->replay, &options, &sketch->result), REPLAY_DONE);
    CHECK_EQUAL(sketch->result.makespan % NANOSECOND, 0);
    return sketch->result.makespan / NANOSECOND;
}
