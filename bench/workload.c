/* Reads a workload's description, makes its inputs and compares its outputs. */
#include "bench/workload.h"

#include "bench/probe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct element_type types[] = {
    {"i8", 1, 0},  {"u8", 1, 0},  {"i16", 2, 0}, {"u16", 2, 0},    {"i32", 4, 0},
    {"u32", 4, 0}, {"i64", 8, 0}, {"u64", 8, 0}, {"f32", 4, 1e-3}, {"f64", 8, 1e-9},
};

static bool is_real(const struct element_type *type) {
    return type->tolerance > 0;
}

/* Stores whichever of the two values suits the type. */
static void store(const struct element_type *type, void *place, uint64_t integer, double real) {
    if (!is_real(type))
        memcpy(place, &integer, type->size); /* hosts are little-endian */
    else if (type->size == sizeof real)
        memcpy(place, &real, sizeof real);
    else
        memcpy(place, &(float){(float)real}, sizeof(float));
}

static double load_real(const struct element_type *type, const char *place) {
    float single;
    double real;
    memcpy(type->size == sizeof real ? (void *)&real : &single, place, type->size);
    return type->size == sizeof real ? real : single;
}

/* The description */

static const struct element_type *find_type(const char *word, size_t length) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strlen(types[i].name) == length && strncmp(word, types[i].name, length) == 0)
            return &types[i];
    return NULL;
}

static bool parse_argument(char *word, struct argument *argument) {
    size_t length = strcspn(word, "[:");
    const struct element_type *type = argument->type = find_type(word, length);
    char *rest = word + length;
    if (type && *rest == ':') {
        argument->size = type->size;
        char *number = rest + 1;
        if (is_real(type))
            store(type, argument->scalar, 0, strtod(number, &rest));
        else
            store(type, argument->scalar, strtoull(number, &rest, 0), 0);
        return rest != number && !*rest;
    }
    if (*rest != '[' || (!type && strncmp(word, "local[", length + 1) != 0))
        return false;
    argument->kind = type ? ARGUMENT_BUFFER : ARGUMENT_LOCAL;
    argument->size = strtoull(rest + 1, &rest, 10) * (type ? type->size : 1);
    if (*rest++ != ']' || argument->size == 0)
        return false;
    argument->is_cleared = strcmp(rest, "=0") == 0;
    if (*rest == '<')
        argument->bound = strtoull(rest + 1, &rest, 10);
    return argument->is_cleared || !*rest;
}

/* The rest of the line that starts with `heading`, for the caller to free; empty if none does. */
static unsigned parse_sizes(const char *source, const char *heading, size_t sizes[3]) {
    char *field = find_field(source, heading), *rest = field;
    unsigned count = 0;
    for (unsigned d = 0; d < 3; d++) {
        sizes[d] = strtoull(rest, &rest, 10);
        count += sizes[d] != 0;
    }
    free(field);
    return count;
}

struct workload read_workload(const char *path) {
    struct workload workload = {.source = read_file(path, NULL)};
    workload.dimensions = parse_sizes(workload.source, "// global:", workload.global_size);
    unsigned local_dimensions = parse_sizes(workload.source, "// local:", workload.local_size);
    if (workload.dimensions == 0 || (local_dimensions && local_dimensions != workload.dimensions))
        fail("%s needs a line \"// global: SIZE...\", and as many local sizes or none", path);

    char *field = find_field(workload.source, "// outliers:"), *rest = NULL;
    workload.outliers = strtod(field, NULL);
    free(field);

    field = find_field(workload.source, "// args:");
    for (char *word = strtok_r(field, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        if (workload.argument_count == MOST_ARGUMENTS ||
            !parse_argument(word, &workload.arguments[workload.argument_count++]))
            fail("%s: cannot use the argument %s", path, word);
    free(field);
    return workload;
}

/* Inputs */

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 32;
}

void *initial_contents(const struct workload *workload, unsigned index) {
    const struct argument *argument = &workload->arguments[index];
    char *contents = allocate(argument->size);
    uint64_t state = index;
    for (size_t at = 0; at < argument->size && !argument->is_cleared; at += argument->type->size) {
        uint64_t bits = next_random(&state);
        store(argument->type, contents + at, argument->bound ? bits % argument->bound : bits,
              0.1 + (double)(bits >> 11) * 0x1p-53);
    }
    return contents;
}

/* Outputs */

static double typical_magnitude(const struct argument *buffer, const char *values) {
    double sum = 0;
    for (size_t at = 0; at < buffer->size; at += buffer->type->size) {
        double value = load_real(buffer->type, values + at);
        sum += isfinite(value) ? fabs(value) : 0;
    }
    return sum * (double)buffer->type->size / (double)buffer->size;
}

/* A sum that cancels keeps the error of its terms, so small values get a typical one's margin. */
static bool reals_agree(double actual, double expected, double typical, double tolerance) {
    if (!isfinite(expected))
        return isnan(expected) && isnan(actual);
    return fabs(actual - expected) <= tolerance * fmax(fabs(expected), typical);
}

static bool buffers_agree(const struct argument *buffer, const char *actual, const char *expected,
                          double outliers) {
    if (memcmp(actual, expected, buffer->size) == 0)
        return true;
    const struct element_type *type = buffer->type;
    double typical = is_real(type) ? typical_magnitude(buffer, expected) : 0;
    size_t wrong_bytes = 0;
    for (size_t at = 0; at < buffer->size; at += type->size)
        if (memcmp(actual + at, expected + at, type->size) != 0 &&
            !(is_real(type) &&
              reals_agree(load_real(type, actual + at), load_real(type, expected + at), typical,
                          type->tolerance)))
            wrong_bytes += type->size;
    return (double)wrong_bytes <= outliers * (double)buffer->size;
}

bool outputs_agree(const char *path, const char *actual_path, const char *expected_path) {
    struct workload workload = read_workload(path);
    size_t actual_size, expected_size, at = 0;
    char *actual = read_file(actual_path, &actual_size);
    char *expected = read_file(expected_path, &expected_size);
    bool agree = actual_size == expected_size;
    for (unsigned i = 0; agree && i < workload.argument_count; i++) {
        const struct argument *argument = &workload.arguments[i];
        if (argument->kind != ARGUMENT_BUFFER)
            continue;
        agree = at + argument->size <= actual_size &&
                buffers_agree(argument, actual + at, expected + at, workload.outliers);
        at += argument->size;
    }
    free(actual);
    free(expected);
    free(workload.source);
    return agree;
}
