/* A random case as a whole: its launch, its helper functions and its kernel. */
#include "tests/check.h"
#include "tests/random/generator.h"

struct geometry {
    unsigned global_size[3], local_size[3], offset[3];
    unsigned items, group_size;
};

static struct geometry pick_geometry(struct generator *generator) {
    static const unsigned sizes[] = {1, 2, 3, 4, 5, 7, 8, 12, 16, 16, 31, 32, 32, 64, 64, 70, 128};
    struct geometry geometry;
    do {
        geometry = (struct geometry){{1, 1, 1}, {1, 1, 1}, {0}, 1, 1};
        bool has_offset = one_in(generator, 3);
        for (unsigned i = 0; i < generator->dimensions; i++) {
            geometry.local_size[i] = sizes[pick(generator, COUNT_OF(sizes))];
            geometry.global_size[i] = geometry.local_size[i] * (1 + pick(generator, 6));
            geometry.offset[i] = has_offset ? pick(generator, 100) : 0;
            geometry.items *= geometry.global_size[i];
            geometry.group_size *= geometry.local_size[i];
        }
    } while (geometry.items > MAX_WORK_ITEMS || geometry.group_size > 256 ||
             (generator->has_columns && geometry.local_size[1] < 8));
    return geometry;
}

static void write_sizes(FILE *output, const char *key, const unsigned sizes[3]) {
    fprintf(output, "%s: %u %u %u\n", key, sizes[0], sizes[1], sizes[2]);
}

static void write_header(struct generator *generator, const struct geometry *geometry,
                         const struct type owned[3]) {
    static const char *const inputs[] = {"int", "uchar", "short", "long", "float"};
    FILE *output = generator->output;
    fprintf(output, "/*!\n[test]\ndimensions: %u\n", generator->dimensions);
    fputs(generator->is_3_0 ? "build_options: -cl-std=CL3.0\n" : "", output);
    write_sizes(output, "global_size", geometry->global_size);
    write_sizes(output, "global_offset", geometry->offset);
    if (generator->has_groups)
        write_sizes(output, "local_size", geometry->local_size);
    unsigned index = 0;
    for (; index < COUNT_OF(inputs); index++)
        fprintf(output, "arg_in: %u buffer %s[%d] random %u\n", index, inputs[index], INPUT_LENGTH,
                pick(generator, 1000));
    fprintf(output, "arg_in: %u int %u\n", index++, pick(generator, 6));
    fprintf(output, "arg_in: %u buffer uint[16] random 1\n", index);
    fprintf(output, "arg_out: %u buffer uint[16] any\n", index++);
    fprintf(output, "arg_out: %u buffer ulong[%u] any\n", index++, geometry->items);
    for (unsigned i = 0; i < 3; i++) {
        fprintf(output, "arg_out: %u buffer ", index++);
        write_type(generator, owned[i]);
        fprintf(output, "[%u] any\n", 3 * geometry->items);
    }
    fprintf(output, "!*/\n#define ITEMS %u\n#define GROUP_SIZE %u\n", geometry->items,
            geometry->group_size);
    fputs(
        "#define SYNC barrier(CLK_LOCAL_MEM_FENCE)\n"
        "#define ARGUMENTS global const int *ints, global const uchar *bytes, \\\n"
        "    global const short *shorts, global const long *longs, global const float *floats, \\\n"
        "    int small, global uint *counts\n"
        "#define SHARED ints, bytes, shorts, longs, floats, small, counts, id",
        output);
    fputs(generator->has_barriers ? ", place, tile, sums\n" : "\n", output);
}

/* Declares what every function sees. */
static void begin_function(struct generator *generator, const struct geometry *geometry,
                           bool has_barriers) {
    static const char *const neighbours[] = {"place", "place > 0 ? place - 1 : 0",
                                             "GROUP_SIZE - 1 - place"};
    generator->variable_count = 0;
    generator->target_count = 1;
    generator->is_divergent = !has_barriers && (generator->function || one_in(generator, 2));
    generator->targets[0] = (struct target){.kind = TARGET_RETURN, .is_divergent = !has_barriers};
    struct variable *small = add_variable(generator, (struct type){INT, 1}, "small");
    small->is_uniform = small->is_read_only = true;
    add_variable(generator, (struct type){INT, 1}, "id")->is_read_only = true;
    if (generator->has_barriers) {
        struct variable *tile = add_variable(generator, (struct type){UINT, 1}, "tile");
        tile->length = geometry->group_size;
        tile->is_read_only = true;
        for (size_t i = 0; i < COUNT_OF(neighbours); i++)
            add_variable(generator, tile->type, "tile[%s]", neighbours[i])->is_read_only = true;
    }
    add_variable(generator, (struct type){ULONG, 1}, "hash")->is_private = true;
    fputs(generator->function && one_in(generator, 2)
              ? "    ulong hash = get_global_id(0) + 7 * get_global_id(1);\n"
              : "    ulong hash = 1;\n",
          generator->output);
}

static void write_helper(struct generator *generator, const struct geometry *geometry) {
    struct helper *helper = &generator->helpers[generator->helper_count];
    helper->result = pick_type(generator);
    helper->value = pick_type(generator);
    helper->pointee = pick_type(generator);
    helper->has_barriers = generator->has_barriers && one_in(generator, 2);
    generator->function = helper;
    write_pattern(generator, helper->result,
                  one_in(generator, 2) ? "\n$t" : "\n__attribute__((noinline)) $t");
    fprintf(generator->output, " helper%u(ARGUMENTS, int id%s", generator->helper_count,
            generator->has_barriers ? ", int place, local uint *tile, local uint *sums" : "");
    write_pattern(generator, helper->pointee, ", $t *out");
    write_pattern(generator, helper->value, ", $t value) {\n");
    begin_function(generator, geometry, helper->has_barriers);
    add_variable(generator, helper->pointee, "(*out)")->is_private = true;
    add_variable(generator, helper->value, "value")->is_private = true;
    generator->statements_left = 2 + (int)pick(generator, 6);
    write_statements(generator, 4);
    generator->depth++;
    write_return(generator);
    generator->depth--;
    fputs("}\n", generator->output);
    generator->helper_count++;
}

static void write_ids(struct generator *generator) {
    fputs("    int id = 0;\n", generator->output);
    for (unsigned i = generator->dimensions; i-- > 0;) {
        unsigned d = generator->has_columns && i < 2 ? 1 - i : i;
        fprintf(generator->output,
                "    id = id * get_global_size(%u) + get_global_id(%u) - get_global_offset(%u);\n",
                d, d, d);
    }
    if (!generator->has_barriers)
        return;
    unsigned along = generator->has_columns, across = !along;
    fprintf(generator->output,
            "    int place = (get_local_id(2) * get_local_size(%u) + get_local_id(%u)) * "
            "get_local_size(%u) + get_local_id(%u);\n",
            across, across, along, along);
    fputs("    local uint tile[GROUP_SIZE], sums[4];\n"
          "    tile[place] = ints[id]; for (int i = place; i < 4; i += GROUP_SIZE) sums[i] = 0; "
          "SYNC;\n",
          generator->output);
}

static void write_kernel(struct generator *generator, const struct geometry *geometry,
                         const struct type owned[3]) {
    generator->function = NULL;
    write_pattern(generator, owned[0],
                  "\nkernel void k(ARGUMENTS, global ulong *hashes, global $t *rows");
    write_pattern(generator, owned[1], ", global $t *records");
    write_pattern(generator, owned[2], ", global $t *scattered) {\n");
    write_ids(generator);
    begin_function(generator, geometry, generator->has_barriers);
    add_variable(generator, owned[0], "rows[id]");
    add_variable(generator, owned[0], "rows[2 * ITEMS + id]");
    add_variable(generator, owned[1], "(records + 3 * id)")->length = 3;
    /* The factor is a prime above ITEMS, so this is a permutation. */
    add_variable(generator, owned[2], "scattered[id * 1009 %% ITEMS]");
    generator->statements_left = 5 + (int)pick(generator, 40);
    write_statements(generator, 12);
    if (generator->has_barriers)
        fputs("    SYNC; hash += sums[place % 4] + tile[place];\n", generator->output);
    fputs("    hashes[id] = hash;\n}\n", generator->output);
}

char *generate_case(uint64_t seed, bool integers_only) {
    char *text;
    size_t length;
    struct generator state = {.output = open_memstream(&text, &length), .random = {seed}};
    struct generator *generator = &state;
    CHECK(generator->output != NULL);
    generator->has_reals = !one_in(generator, 3) && !integers_only;
    generator->is_3_0 = seed % 3 == 0;
    generator->has_vectors = one_in(generator, 2);
    generator->has_groups = !one_in(generator, 4);
    generator->has_barriers = generator->has_groups && one_in(generator, 2);
    generator->dimensions = one_in(generator, 2) ? 1 : 1 + pick(generator, 3);
    generator->has_columns = generator->dimensions > 1 && one_in(generator, 2);
    struct geometry geometry = pick_geometry(generator);
    struct type owned[3];
    for (unsigned i = 0; i < 3; i++)
        owned[i] = pick_type(generator);

    write_header(generator, &geometry, owned);
    for (unsigned count = pick(generator, MAX_HELPERS + 1); count > 0; count--)
        write_helper(generator, &geometry);
    write_kernel(generator, &geometry, owned);
    CHECK_EQUAL(fclose(generator->output), 0);
    return text;
}
