#include "runtime/spread/forecast.h"

#include "model/replay.h"
#include "runtime/memory.h"

#include <stdlib.h>

/* Work may differ from slice to slice, so it is estimated for up to this many bands of them. */
enum { MOST_BANDS = 16 };

struct forecast {
    const struct split *split;
    unsigned band_count;
    struct work_estimate *bands[MOST_BANDS]; /* unless there is just one, which is the whole */
    struct launch_placement *placement;      /* of the part that was last asked about */
    struct work_estimate *one_slice;         /* if the launch is placed */
};

static uint64_t band_start(const struct forecast *forecast, unsigned band) {
    uint64_t slices = forecast->split->slice_count, bands = forecast->band_count;
    return slices / bands * band + slices % bands * band / bands;
}

static struct work_estimate *estimate_slices(const struct split *split, uint64_t first,
                                             uint64_t count) {
    struct group_box box = slices_of(&split->launch.whole, split->dimension, first, count);
    return estimate_launch(&split->launch, &box);
}

static bool estimate_bands(struct forecast *forecast) {
    const struct split *split = forecast->split;
    bool may_differ = split->launch.analysis && split->launch.analysis->control.ids;
    forecast->band_count = may_differ ? (unsigned)smaller_of(split->slice_count, MOST_BANDS) : 1;
    for (unsigned band = 0; band < forecast->band_count && forecast->band_count > 1; band++) {
        uint64_t first = band_start(forecast, band);
        forecast->bands[band] =
            estimate_slices(split, first, band_start(forecast, band + 1) - first);
        if (!forecast->bands[band])
            return false;
    }
    return true;
}

static bool find_placement(struct forecast *forecast) {
    const struct split *split = forecast->split;
    struct range_part part = {split->dimension, 0, split->slice_count};
    forecast->placement =
        choose_placement(&split->launch, &split->properties, split->estimate, &part);
    if (!forecast->placement)
        return false;
    if (split->properties.is_placed)
        return (forecast->one_slice = estimate_slices(split, split->slice_count / 2, 1)) != NULL;
    for (size_t i = 0; i < forecast->placement->count; i++) {
        cl_mem memory = split->launch.kernel->arguments[i].memory;
        if (memory)
            forecast->placement->buffers[i] =
                (struct run_buffer){.size = memory->size, .placement = memory_placement(memory)};
    }
    return true;
}

struct forecast *forecast_create(const struct split *split) {
    struct forecast *forecast = allocate(1, sizeof *forecast);
    if (!forecast)
        return NULL;
    forecast->split = split;
    if (estimate_bands(forecast) && find_placement(forecast))
        return forecast;
    forecast_destroy(forecast);
    return NULL;
}

void forecast_destroy(struct forecast *forecast) {
    if (!forecast)
        return;
    for (unsigned band = 0; band < forecast->band_count; band++)
        free(forecast->bands[band]);
    free(forecast->placement);
    free(forecast->one_slice);
    free(forecast);
}

/* Pricing */

static uint64_t rounded(double number) {
    return number < 0x1p63 ? (uint64_t)(number + 0.5) : UINT64_C(1) << 63;
}

static double span_of(const struct work_estimate *estimate, size_t argument) {
    return (double)(estimate->arguments[argument].end_byte -
                    estimate->arguments[argument].first_byte);
}

/* What is copied grows evenly from the stretch of one slice to that of them all. */
static void size_copies(struct forecast *forecast, uint64_t count) {
    const struct split *split = forecast->split;
    double growth = (double)(count - 1) / (double)larger_of(split->slice_count - 1, 1);
    for (size_t i = 0; i < forecast->placement->count; i++) {
        struct run_buffer *buffer = &forecast->placement->buffers[i];
        if (buffer->placement != PLACEMENT_IN_PLACE)
            buffer->size = rounded(span_of(forecast->one_slice, i) * (1 - growth) +
                                   span_of(split->estimate, i) * growth);
    }
}

/* Adds the work of `items` mean work-items. */
static void add_work(struct work *work, const struct profile *profile,
                     const struct run_launch *launch, const struct work_estimate *estimate,
                     double items) {
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        work->operations.of[kind] =
            time_sum(work->operations.of[kind], rounded(estimate->operations[kind] * items));
    for (size_t i = 0; i < launch->buffer_count; i++) {
        const struct argument_estimate *use = &estimate->arguments[i];
        struct memory_traffic traffic = {rounded(use->reads * items), rounded(use->writes * items),
                                         rounded(use->bytes_read * items),
                                         rounded(use->bytes_written * items)};
        work_add_traffic(work, profile, replay_placement(profile, launch, i), &traffic);
    }
}

picoseconds forecast_time(struct forecast *forecast, const struct member *member, uint64_t first,
                          uint64_t count) {
    if (count == 0)
        return 0;
    const struct split *split = forecast->split;
    const struct profile *profile = device_profile(member->device);
    const uint64_t *local = split->launch.whole.local_size,
                   *groups = split->launch.whole.group_count;
    if (forecast->one_slice)
        size_copies(forecast, count);
    struct run_launch launch = {.buffer_count = forecast->placement->count,
                                .buffers = forecast->placement->buffers};

    struct work mean_group = {0};
    for (unsigned band = 0; band < forecast->band_count; band++) {
        uint64_t start = larger_of(band_start(forecast, band), first);
        uint64_t end = smaller_of(band_start(forecast, band + 1), first + count);
        if (start < end)
            add_work(&mean_group, profile, &launch,
                     forecast->band_count > 1 ? forecast->bands[band] : split->estimate,
                     (double)(local[0] * local[1] * local[2]) * (double)(end - start) /
                         (double)count);
    }
    uint64_t group_count = groups[0] * groups[1] * groups[2] / split->slice_count * count;
    picoseconds time = cost_of_launch(profile, &member->pes, &mean_group, group_count);
    for (size_t i = 0; i < launch.buffer_count; i++)
        time = time_sum(time, cost_of_placement(profile, replay_placement(profile, &launch, i),
                                                launch.buffers[i].size));
    return time;
}
