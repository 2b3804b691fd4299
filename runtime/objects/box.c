#include "runtime/objects/box.h"

#include "coreemu/host/cores.h"
#include "runtime/objects/workers.h"

#include <string.h>

enum {
    PIECES_PER_THREAD = 2,     /* few, since memmove is at its best on large stretches */
    SIZE_PER_HELPER = 2 << 20, /* less is not worth waking a thread */
    TILE_SIZE = 4096,
};

static char *row_start(struct box box, struct extent extent, size_t row) {
    return box.start + row % extent.rows * box.row_pitch + row / extent.rows * box.slice_pitch;
}

bool boxes_overlap(struct box a, struct box b, struct extent extent) {
    size_t row_count = extent.rows * extent.slices;
    for (size_t row_a = 0, row_b = 0; row_a < row_count && row_b < row_count;) {
        uintptr_t start_a = (uintptr_t)row_start(a, extent, row_a);
        uintptr_t start_b = (uintptr_t)row_start(b, extent, row_b);
        if (start_a + extent.width <= start_b)
            row_a++;
        else if (start_b + extent.width <= start_a)
            row_b++;
        else
            return true;
    }
    return false;
}

/* Positions count the bytes of the extent, row after row. */
struct movement {
    struct box target, source;
    struct extent extent;
    const char *tile; /* of a fill: the pattern, repeated */
    size_t tile_size, piece_size;
    atomic_size_t position;
};

/* With a constant size, a row is a load and a store instead of a call. */
static inline void copy_rows(struct box target, struct box source, size_t size, size_t count) {
    for (size_t row = 0; row < count; row++)
        memmove(target.start + row * target.row_pitch, source.start + row * source.row_pitch, size);
}

static void copy_rows_of_any_size(struct box target, struct box source, size_t size, size_t count) {
    switch (size) {
    case 1: copy_rows(target, source, 1, count); break;
    case 2: copy_rows(target, source, 2, count); break;
    case 4: copy_rows(target, source, 4, count); break;
    case 8: copy_rows(target, source, 8, count); break;
    case 16: copy_rows(target, source, 16, count); break;
    default: copy_rows(target, source, size, count);
    }
}

/* The same stretch of `count` rows in one slice. */
static void move_rows(const struct movement *movement, size_t row, size_t count, size_t offset,
                      size_t size) {
    struct box target = movement->target, source = movement->source;
    target.start = row_start(target, movement->extent, row) + offset;
    source.start = row_start(source, movement->extent, row) + offset;
    if (!movement->tile) {
        /* The host may read a CL_MEM_USE_HOST_PTR object into its own memory. */
        if (source.start != target.start || source.row_pitch != target.row_pitch)
            copy_rows_of_any_size(target, source, size, count);
        return;
    }
    struct box tile = {.start = (char *)movement->tile};
    for (size_t part; size > 0; size -= part, target.start += part) {
        part = smaller_of(movement->tile_size, size);
        copy_rows_of_any_size(target, tile, part, count);
    }
}

static void move_pieces(void *state) {
    struct movement *movement = state;
    size_t total = extent_size(movement->extent);
    size_t width = movement->extent.width, rows = movement->extent.rows;
    for (size_t at; (at = atomic_fetch_add(&movement->position, movement->piece_size)) < total;) {
        for (size_t end = smaller_of(at + movement->piece_size, total); at < end;) {
            size_t row = at / width, offset = at % width;
            size_t whole_rows = offset ? 0 : smaller_of((end - at) / width, rows - row % rows);
            size_t count = larger_of(whole_rows, 1), size = smaller_of(width - offset, end - at);
            move_rows(movement, row, count, offset, size);
            at += size * count;
        }
    }
}

static bool is_packed(struct box box, struct extent extent) {
    return (extent.rows == 1 || box.row_pitch == extent.width) &&
           (extent.slices == 1 || box.slice_pitch == extent.width * extent.rows);
}

/* Pieces are multiples of `unit`. */
static void move(struct movement *movement, size_t unit) {
    size_t total = extent_size(movement->extent);
    if (is_packed(movement->target, movement->extent) &&
        is_packed(movement->source, movement->extent))
        movement->extent = line_extent(total);
    unsigned helpers =
        (unsigned)smaller_of(extent_cost(movement->extent) / SIZE_PER_HELPER, cores_count() - 1);
    size_t piece_count = helpers ? (helpers + 1) * PIECES_PER_THREAD : 1;
    movement->piece_size = round_up(divide_rounding_up(total, piece_count), unit);
    workers_share(move_pieces, movement, helpers);
}

void box_copy(struct box target, struct box source, struct extent extent) {
    move(&(struct movement){.target = target, .source = source, .extent = extent}, TILE_SIZE);
}

void box_fill(struct box target, const void *pattern, size_t pattern_size, struct extent extent) {
    char tile[TILE_SIZE];
    size_t tile_size = smaller_of(TILE_SIZE / pattern_size * pattern_size, extent_size(extent));
    memcpy(tile, pattern, pattern_size);
    for (size_t filled = pattern_size; filled < tile_size; filled *= 2)
        memcpy(tile + filled, tile, smaller_of(filled, tile_size - filled));
    move(&(struct movement){target, target, extent, tile, .tile_size = tile_size}, tile_size);
}
