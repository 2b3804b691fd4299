/* An estimate takes time, so only some bands get one. Where three lie on a straight line, the bands
 * between them are taken to lie on it too. */
#include "runtime/spread/bands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BANDS = 256,
    FEWEST_ESTIMATES = 4,
    MOST_EVEN_ESTIMATES = 64,
    MOST_FINE_ESTIMATES = 16, /* closer together than those, to find where work jumps */
};

static const double straightness = 0.02;

struct surveyor {
    const struct settled_launch *launch;
    unsigned dimension;
    double group_size;
    size_t parameter_count;
    struct bands *bands;
    unsigned fine_estimates;
};

static bool estimate_band(const struct surveyor *surveyor, struct band *band) {
    struct group_box box = slices_of(&surveyor->launch->whole, surveyor->dimension,
                                     band->first_slice, band->end_slice - band->first_slice);
    struct work_estimate *estimate = estimate_launch(surveyor->launch, &box);
    if (!estimate)
        return false;
    double items = surveyor->group_size;
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        band->operations.of[kind] = rounded_count(estimate->operations[kind] * items);
    for (size_t i = 0; i < surveyor->parameter_count; i++) {
        const struct argument_estimate *use = &estimate->arguments[i];
        band->traffic[i] =
            (struct memory_traffic){.reads = rounded_count(use->reads * items),
                                    .writes = rounded_count(use->writes * items),
                                    .bytes_read = rounded_count(use->bytes_read * items),
                                    .bytes_written = rounded_count(use->bytes_written * items)};
    }
    free(estimate);
    return true;
}

static uint64_t between(uint64_t low, uint64_t high, double fraction) {
    return rounded_count((double)low + ((double)high - (double)low) * fraction);
}

static void interpolate(const struct surveyor *surveyor, struct band *low,
                        const struct band *high) {
    for (struct band *band = low + 1; band < high; band++) {
        double at = (double)(band - low) / (double)(high - low);
        for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
            band->operations.of[kind] =
                between(low->operations.of[kind], high->operations.of[kind], at);
        for (size_t i = 0; i < surveyor->parameter_count; i++) {
            const struct memory_traffic *a = &low->traffic[i], *b = &high->traffic[i];
            band->traffic[i] = (struct memory_traffic){
                .reads = between(a->reads, b->reads, at),
                .writes = between(a->writes, b->writes, at),
                .bytes_read = between(a->bytes_read, b->bytes_read, at),
                .bytes_written = between(a->bytes_written, b->bytes_written, at)};
        }
    }
}

static double operations_in(const struct band *band) {
    double total = 0;
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        total += (double)band->operations.of[kind];
    return total;
}

/* Fills in the bands between two that have been estimated. */
static bool fill_between(struct surveyor *surveyor, struct band *low, struct band *high) {
    interpolate(surveyor, low, high);
    unsigned distance = (unsigned)(high - low), count = surveyor->bands->count;
    bool is_fine = distance <= count / MOST_EVEN_ESTIMATES;
    if (distance <= 1 || (is_fine && surveyor->fine_estimates++ >= MOST_FINE_ESTIMATES))
        return true;
    struct band *middle = low + distance / 2;
    double expected = operations_in(middle);
    if (!estimate_band(surveyor, middle))
        return false;
    if (distance > count / FEWEST_ESTIMATES ||
        fabs(operations_in(middle) - expected) > straightness * expected)
        return fill_between(surveyor, low, middle) && fill_between(surveyor, middle, high);
    interpolate(surveyor, low, middle);
    interpolate(surveyor, middle, high);
    return true;
}

static void join_equal_bands(struct bands *bands) {
    struct band *last = bands->list;
    for (const struct band *band = last + 1; band < bands->list + bands->count; band++) {
        if (memcmp(&band->operations, &last->operations, sizeof band->operations) == 0)
            last->end_slice = band->end_slice;
        else
            *++last = *band;
    }
    bands->count = (unsigned)(last - bands->list) + 1;
}

/* The traffic follows the list, in the same allocation. */
static struct bands *cut_into_bands(uint64_t slice_count, unsigned count, size_t parameter_count) {
    size_t band_size = sizeof(struct band) + parameter_count * sizeof(struct memory_traffic);
    struct bands *bands = allocate(1, sizeof *bands + count * band_size);
    if (!bands)
        return NULL;
    bands->count = count;
    struct memory_traffic *traffic = (struct memory_traffic *)(bands->list + count);
    for (uint64_t i = 0, first = 0; i < count; first = bands->list[i++].end_slice) {
        uint64_t end = slice_count / count * (i + 1) + slice_count % count * (i + 1) / count;
        bands->list[i] = (struct band){first, end, .traffic = traffic + i * parameter_count};
    }
    return bands;
}

struct bands *estimate_bands(const struct settled_launch *launch, unsigned dimension,
                             double group_size) {
    uint64_t slice_count = launch->whole.group_count[dimension];
    bool may_vary = launch->analysis && launch->analysis->control.ids;
    unsigned count = may_vary ? (unsigned)smaller_of(slice_count, MOST_BANDS) : 1;
    size_t parameter_count = launch->kernel->signature->parameter_count;
    struct bands *bands = cut_into_bands(slice_count, count, parameter_count);
    if (!bands)
        return NULL;
    struct surveyor surveyor = {launch, dimension, group_size, parameter_count, bands, 0};
    struct band *first = bands->list, *last = first + count - 1;
    if (!estimate_band(&surveyor, first) || (last != first && !estimate_band(&surveyor, last)) ||
        !fill_between(&surveyor, first, last)) {
        free(bands);
        return NULL;
    }
    join_equal_bands(bands);
    return bands;
}
