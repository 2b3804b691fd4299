/* Describes the parts as a recording would, with estimates in place of counts. */
#include "runtime/spread/forecast.h"

#include "model/replay.h"
#include "runtime/objects/memory.h"
#include "runtime/spread/bands.h"

#include <stdlib.h>

enum {
    /* Stretches of a part that a quick price looks at. */
    SAMPLED_STRETCHES = 8,
    /* Beyond this many work-groups for each PE, several are replayed as one. */
    MOST_ROUNDS = 256,
    /* For all of a forecast's replays together, which then take a few milliseconds. */
    MOST_STEPS = 2000000,
};

/* The bytes that are copied for one slice and for all. In between, they grow evenly. */
struct copy_sizes {
    double least, most;
};

struct forecast {
    const struct split *split;
    size_t parameter_count;
    double groups_in_slice; /* as they are replayed */
    struct bands *bands;
    struct launch_placement *placement;
    struct copy_sizes *copy_sizes; /* by parameter */

    /* With room for each member's part. */
    struct run run;
    struct run_device devices[MAX_DEVICES];
    struct run_command *commands;
    struct run_stretch *stretches;
    struct run_buffer *buffers;
    uint64_t steps;
};

/* Preparing */

static bool estimate_groups(struct forecast *forecast) {
    const struct split *split = forecast->split;
    const uint64_t *groups = split->launch.whole.group_count;
    const uint64_t *local = split->launch.whole.local_size;
    uint64_t group_count = groups[0] * groups[1] * groups[2], pe_count = 0;
    for (unsigned i = 0; i < split->member_count; i++)
        pe_count += split->members[i].pe_count;
    double merged = (double)divide_rounding_up(group_count, larger_of(MOST_ROUNDS * pe_count, 1));
    forecast->groups_in_slice = (double)group_count / (double)split->slice_count / merged;
    forecast->bands = estimate_bands(&split->launch, split->dimension,
                                     (double)(local[0] * local[1] * local[2]) * merged);
    return forecast->bands != NULL;
}

static double span_of(const struct argument_estimate *use) {
    return (double)(use->end_byte - use->first_byte);
}

static bool find_copies(struct forecast *forecast) {
    const struct split *split = forecast->split;
    struct group_box box =
        slices_of(&split->launch.whole, split->dimension, split->slice_count / 2, 1);
    struct work_estimate *slice = estimate_launch(&split->launch, &box);
    if (!slice)
        return false;
    for (size_t i = 0; i < forecast->parameter_count; i++)
        forecast->copy_sizes[i] = (struct copy_sizes){span_of(&slice->arguments[i]),
                                                      span_of(&split->estimate->arguments[i])};
    free(slice);
    struct range_part part = {split->dimension, 0, split->slice_count};
    forecast->placement =
        choose_placement(&split->launch, &split->properties, split->estimate, &part);
    return forecast->placement != NULL;
}

/* Members with one root are on one device of the run, and so share its memories. */
static void list_devices(struct forecast *forecast) {
    const struct split *split = forecast->split;
    cl_device_id roots[MAX_DEVICES];
    struct run *run = &forecast->run;
    static const char *const kernel_name = "part";
    *run = (struct run){.devices = forecast->devices,
                        .kernel_count = 1,
                        .kernel_names = &kernel_name,
                        .command_count = split->member_count,
                        .commands = forecast->commands};
    for (unsigned i = 0; i < split->member_count; i++) {
        cl_device_id root = split->members[i].device->root;
        unsigned device = device_index(roots, run->device_count, root);
        if (device == run->device_count) {
            roots[run->device_count++] = root;
            forecast->devices[device].profile = *device_profile(root);
        }
        forecast->commands[i] =
            (struct run_command){.kind = RUN_LAUNCH, .name = kernel_name, .device = device};
    }
}

static bool make_room(struct forecast *forecast) {
    size_t members = forecast->split->member_count, bands = forecast->bands->count;
    size_t parameters = forecast->parameter_count + 1; /* never 0, for allocate */
    return (forecast->copy_sizes = allocate(parameters, sizeof *forecast->copy_sizes)) &&
           (forecast->commands = allocate(members, sizeof *forecast->commands)) &&
           (forecast->stretches = allocate(members * bands, sizeof *forecast->stretches)) &&
           (forecast->buffers = allocate(members * parameters, sizeof *forecast->buffers));
}

struct forecast *forecast_create(const struct split *split) {
    struct forecast *forecast = allocate(1, sizeof *forecast);
    if (!forecast)
        return NULL;
    forecast->split = split;
    forecast->parameter_count = split->launch.kernel->signature->parameter_count;
    if (!estimate_groups(forecast) || !make_room(forecast) ||
        (split->properties.is_placed && !find_copies(forecast))) {
        forecast_destroy(forecast);
        return NULL;
    }
    list_devices(forecast);
    return forecast;
}

void forecast_destroy(struct forecast *forecast) {
    free(forecast->bands);
    free(forecast->placement);
    free(forecast->copy_sizes);
    free(forecast->commands);
    free(forecast->stretches);
    free(forecast->buffers);
    free(forecast);
}

/* Describing a part */

static struct run_buffer describe_buffer(const struct forecast *forecast, size_t index,
                                         uint64_t slices) {
    const struct split *split = forecast->split;
    cl_mem memory = split->launch.kernel->arguments[index].memory;
    if (!forecast->placement)
        return (struct run_buffer){.size = memory ? memory->size : 0,
                                   .placement = memory_placement(memory)};
    struct run_buffer buffer = forecast->placement->buffers[index];
    struct copy_sizes sizes = forecast->copy_sizes[index];
    double growth =
        (double)(larger_of(slices, 1) - 1) / (double)larger_of(split->slice_count - 1, 1);
    buffer.size = rounded_count(sizes.least + (sizes.most - sizes.least) * growth);
    return buffer;
}

static const struct run_launch *describe_part(struct forecast *forecast, unsigned member,
                                              uint64_t first, uint64_t count) {
    struct run_buffer *buffers = forecast->buffers + member * forecast->parameter_count;
    struct run_stretch *stretches = forecast->stretches + member * forecast->bands->count;
    struct run_launch *launch = &forecast->commands[member].launch;
    *launch = (struct run_launch){.pes = &forecast->split->members[member].pes,
                                  .buffer_count = forecast->parameter_count,
                                  .buffers = buffers,
                                  .stretches = stretches};
    for (size_t i = 0; i < forecast->parameter_count; i++)
        buffers[i] = describe_buffer(forecast, i, count);
    uint64_t listed = 0;
    for (unsigned i = 0; i < forecast->bands->count; i++) {
        const struct band *band = &forecast->bands->list[i];
        uint64_t end = smaller_of(band->end_slice, first + count);
        uint64_t groups =
            end > first
                ? larger_of(rounded_count((double)(end - first) * forecast->groups_in_slice), 1)
                : 0;
        if (groups > listed)
            stretches[launch->stretch_count++] =
                (struct run_stretch){groups - listed, &band->operations, band->traffic};
        listed = groups;
    }
    return launch;
}

/* Pricing */

static void add_share(struct work *work, const struct profile *profile,
                      const struct run_launch *launch, const struct run_stretch *stretch,
                      double share) {
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        work->operations.of[kind] += rounded_count((double)stretch->operations->of[kind] * share);
    for (size_t i = 0; i < launch->buffer_count; i++) {
        struct memory_traffic traffic = {
            .reads = rounded_count((double)stretch->traffic[i].reads * share),
            .writes = rounded_count((double)stretch->traffic[i].writes * share),
            .bytes_read = rounded_count((double)stretch->traffic[i].bytes_read * share),
            .bytes_written = rounded_count((double)stretch->traffic[i].bytes_written * share)};
        struct buffer_use buffer = {.memory =
                                        home_of(profile, replay_placement(profile, launch, i))};
        work_add_traffic(work, profile, &buffer, &traffic);
    }
}

picoseconds forecast_alone(struct forecast *forecast, unsigned member, uint64_t first,
                           uint64_t count) {
    if (count == 0)
        return 0;
    const struct profile *profile = &forecast->devices[forecast->commands[member].device].profile;
    const struct run_launch *launch = describe_part(forecast, member, first, count);
    size_t step = divide_rounding_up(launch->stretch_count, SAMPLED_STRETCHES);
    uint64_t sampled_groups = 0;
    for (size_t i = step / 2; i < launch->stretch_count; i += step)
        sampled_groups += launch->stretches[i].group_count;
    struct work mean_group = {0};
    for (size_t i = step / 2; i < launch->stretch_count; i += step)
        add_share(&mean_group, profile, launch, &launch->stretches[i],
                  (double)launch->stretches[i].group_count / (double)sampled_groups);
    picoseconds time =
        cost_of_launch(profile, launch->pes, &mean_group, launch_group_count(launch));
    for (size_t i = 0; i < launch->buffer_count; i++)
        time = time_sum(time, cost_of_placement(profile, replay_placement(profile, launch, i),
                                                launch->buffers[i].size));
    return time;
}

bool forecast_together(struct forecast *forecast, const uint64_t *counts, picoseconds *ends) {
    if (forecast->steps >= MOST_STEPS)
        return false;
    unsigned member_count = forecast->split->member_count;
    uint64_t first = 0;
    for (unsigned i = 0; i < member_count; first += counts[i++])
        describe_part(forecast, i, first, counts[i]);
    struct replay *replay = replay_create(&forecast->run, NULL);
    struct replay_result result = {0};
    bool is_done =
        replay && replay_play(replay, &(struct replay_options){0}, &result) == REPLAY_DONE;
    for (unsigned i = 0; is_done && i < member_count; i++)
        ends[i] = result.timings[i].end;
    forecast->steps += is_done ? result.steps : MOST_STEPS;
    replay_destroy(replay);
    return is_done;
}
