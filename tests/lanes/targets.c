/* One program is compiled for every target of this host, in one process, and each runs right. */
#include "compiler/jit/launch.h"
#include "tests/lanes/each_target.h"

enum { ITEMS = 64 };

static const char source[] = "kernel void k(global int *a) { a[get_global_id(0)] *= 3; }";

static struct program *program;
static struct jit_options options[ISA_NEON + 1];
static const struct kernel_variant *variants[COUNT_OF(options)];
static size_t count;

static void run_on(const struct target *target) {
    int values[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        values[i] = i;
    options[count] = (struct jit_options){target, TIER_TCC, .validates = true};
    struct launch_request request = {program, 0, &options[count], .pe_count = 1,
                                     .largest_group = ITEMS};
    struct kernel_launch launch = {&(int *){values}, .dimensions = 1, .global_size = {ITEMS, 1, 1}};
    struct launch_plan plan;
    CHECK_EQUAL(launch_prepare(&request, &launch, &plan), JOB_DONE);
    for (size_t i = 0; i < count; i++)
        CHECK(variants[i] != plan.variant);
    variants[count++] = plan.variant;

    const struct kernel_code *code = variant_code(plan.variant);
    struct pe_context pe = {
        .scratch = aligned_alloc(KERNEL_MEMORY_ALIGNMENT,
                                 round_up(code->scratch_size + 1, KERNEL_MEMORY_ALIGNMENT))};
    code->entry(&launch, &pe, 0, launch.group_count[0]);
    free(pe.scratch);
    for (int i = 0; i < ITEMS; i++)
        CHECK_EQUAL(values[i], 3 * i);
}

int main(void) {
    struct build_request request = {source, sizeof source - 1, .device_version = 120,
                                    .pointer_size = sizeof(void *)};
    program = program_build(&request).program;
    CHECK(program != NULL);
    for_each_target(run_on);
    program_release(program);
    program_forget_builds();
    return 0;
}
