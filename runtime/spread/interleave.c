/* Both directions are a transposition. It goes along a stretch of a few sets at a time: sets often
 * lie a power of two apart, so many at once would compete for one place in the cache. */
#include "runtime/spread/interleave.h"

#include "runtime/objects/memory.h"

#include <string.h>

enum { QUAD = 4, STRETCH = 256 };

/* Up to here, moving the bytes takes less time than waking a thread to do it. */
enum { LARGEST_QUICK_INTERLEAVING = 64 << 10 };

typedef uint32_t quad __attribute__((vector_size(QUAD * sizeof(uint32_t))));

struct interleave_command {
    struct _cl_event event;
    struct interleaving what;
};

struct matrix {
    char *start;
    size_t pitch;
};

static struct matrix corner(struct matrix matrix, size_t row, size_t column, size_t size) {
    return (struct matrix){matrix.start + row * matrix.pitch + column * size, matrix.pitch};
}

static quad load_quad(struct matrix matrix, size_t row) {
    quad value;
    memcpy(&value, matrix.start + row * matrix.pitch, sizeof value);
    return value;
}

static void store_quad(struct matrix matrix, size_t row, quad value) {
    memcpy(matrix.start + row * matrix.pitch, &value, sizeof value);
}

/* Written as the shuffles that every SIMD instruction set has. */
static void transpose_quads(struct matrix target, struct matrix source) {
    quad a = load_quad(source, 0), b = load_quad(source, 1);
    quad c = load_quad(source, 2), d = load_quad(source, 3);
    quad low_ab = {a[0], b[0], a[1], b[1]}, high_ab = {a[2], b[2], a[3], b[3]};
    quad low_cd = {c[0], d[0], c[1], d[1]}, high_cd = {c[2], d[2], c[3], d[3]};
    store_quad(target, 0, (quad){low_ab[0], low_ab[1], low_cd[0], low_cd[1]});
    store_quad(target, 1, (quad){low_ab[2], low_ab[3], low_cd[2], low_cd[3]});
    store_quad(target, 2, (quad){high_ab[0], high_ab[1], high_cd[0], high_cd[1]});
    store_quad(target, 3, (quad){high_ab[2], high_ab[3], high_cd[2], high_cd[3]});
}

/* Inlined for each size, so that memcpy becomes one move. */
static inline __attribute__((always_inline)) void transpose_elements(struct matrix target,
                                                                     struct matrix source,
                                                                     size_t rows, size_t columns,
                                                                     size_t size) {
    for (size_t across = 0; across < columns; across++)
        for (size_t down = 0; down < rows; down++)
            memcpy(corner(target, across, down, size).start,
                   corner(source, down, across, size).start, size);
}

static void transpose_words(struct matrix target, struct matrix source, size_t rows,
                            size_t columns) {
    size_t size = sizeof(uint32_t);
    if (rows % QUAD != 0 || columns % QUAD != 0) {
        transpose_elements(target, source, rows, columns, size);
        return;
    }
    for (size_t across = 0; across < columns; across += QUAD)
        for (size_t down = 0; down < rows; down += QUAD)
            transpose_quads(corner(target, across, down, size), corner(source, down, across, size));
}

/* `rows` and `columns` are the source's. */
static void transpose_tile(struct matrix target, struct matrix source, size_t rows, size_t columns,
                           size_t size) {
    switch (size) {
    case 1: transpose_elements(target, source, rows, columns, 1); break;
    case 2: transpose_elements(target, source, rows, columns, 2); break;
    case 4: transpose_words(target, source, rows, columns); break;
    default: transpose_elements(target, source, rows, columns, 8); break;
    }
}

static void perform_interleaving(cl_event event) {
    const struct interleaving *what = &((struct interleave_command *)event)->what;
    size_t size = what->element_size, length = what->set_size / size;
    struct matrix sets = {what->sets->data, what->set_size};
    struct matrix rows = {what->rows->data, what->width * size};
    for (size_t element = 0; element < length; element += STRETCH) {
        size_t element_count = smaller_of(STRETCH, length - element);
        for (size_t set = 0; set < what->set_count; set += QUAD) {
            size_t set_count = smaller_of(QUAD, what->set_count - set);
            struct matrix in_sets = corner(sets, set, element, size);
            struct matrix in_rows = corner(rows, element, set, size);
            if (what->is_undone)
                transpose_tile(in_sets, in_rows, element_count, set_count, size);
            else
                transpose_tile(in_rows, in_sets, set_count, element_count, size);
        }
    }
}

cl_event interleaving_create(const struct request *request, const struct interleaving *what) {
    struct interleave_command *command =
        command_create(request, (struct command_size){sizeof *command, 2, 0}, NULL);
    if (!command)
        return NULL;
    command->what = *what;
    command->event.perform = perform_interleaving;
    command->event.is_slow = what->sets->size > LARGEST_QUICK_INTERLEAVING;
    command_hold(&command->event, what->sets);
    command_hold(&command->event, what->rows);
    NOTIFY(transfer_made, &command->event, what->is_undone ? what->sets : what->rows,
           what->is_undone ? what->rows : what->sets, what->sets->size);
    return &command->event;
}
