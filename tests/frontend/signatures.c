/* What the runtime is told about a kernel. */
#include "abi/kernel.h"
#include "tests/frontend/support.h"

static const char source[] =
    "typedef struct { char c; double d; } pair;\n"
    "void say(void) { int words[10]; printf(\"%d\", words[0]); }\n"
    "__attribute__((vec_type_hint(float4))) kernel __attribute__((reqd_work_group_size(8, 2, 1)))\n"
    "void first(unsigned char small, global const volatile float *restrict in, float3 wide,\n"
    "           local unsigned *shared, constant pair *table, pair value,\n"
    "           write_only image2d_t image, sampler_t sampler) {\n"
    "    local char flag; local float4 tile[2];\n"
    "}\n"
    "kernel void later(void) { say(); }\n";

static const struct kernel_parameter expected[] = {
    {"small", "uchar", PARAMETER_VALUE, .offset = 0, .size = 1},
    {"in", "float*", PARAMETER_BUFFER, SPACE_GLOBAL, ACCESS_NONE, true, true, true, .offset = 8,
     .size = 8},
    {"wide", "float3", PARAMETER_VALUE, .offset = 16, .size = 16},
    {"shared", "uint*", PARAMETER_LOCAL, SPACE_LOCAL, .offset = 32, .size = 8},
    {"table", "pair*", PARAMETER_BUFFER, SPACE_CONSTANT, .is_const = true, .offset = 40, .size = 8},
    {"value", "pair", PARAMETER_VALUE, .offset = 48, .size = 16},
    {"image", "image2d_t", PARAMETER_IMAGE_2D, SPACE_GLOBAL, ACCESS_WRITE_ONLY, .offset = 64,
     .size = 8},
    {"sampler", "sampler_t", PARAMETER_SAMPLER, .offset = 72, .size = 4},
};

static void check_parameter(const struct kernel_parameter *a, const struct kernel_parameter *b) {
    CHECK(!strcmp(a->name, b->name) && !strcmp(a->type_name, b->type_name));
    CHECK(a->kind == b->kind && a->space == b->space && a->access == b->access);
    CHECK(a->is_const == b->is_const && a->is_restrict == b->is_restrict &&
          a->is_volatile == b->is_volatile);
    CHECK_EQUAL(a->offset, b->offset);
    CHECK_EQUAL(a->size, b->size);
}

int main(void) {
    struct program *program = take_program(try_build(source, NULL));
    CHECK_EQUAL(program_kernel_count(program), 2);
    const struct kernel_signature *first = program_kernel(program, 0);
    CHECK(!strcmp(first->name, "first"));
    CHECK(!strcmp(first->attributes, "vec_type_hint(float4) reqd_work_group_size(8,2,1)"));
    CHECK(first->required_group_size[0] == 8 && first->required_group_size[1] == 2);
    CHECK_EQUAL(first->parameter_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        check_parameter(&first->parameters[i], &expected[i]);
    CHECK_EQUAL(first->argument_block_size, 80 + sizeof(struct kernel_image));
    CHECK_EQUAL(first->local_size, 48);
    CHECK(!first->prints && !first->has_argument_info);

    const struct kernel_signature *later = program_kernel(program, 1);
    CHECK(later->prints && !*later->attributes && !later->required_group_size[0]);
    CHECK_EQUAL(later->private_size, 40);
    program_release(program);
    return 0;
}
