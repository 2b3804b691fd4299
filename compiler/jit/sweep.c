#include "compiler/jit/sweep.h"

#include "compiler/jit/prepared.h"

#include <stdlib.h>
#include <string.h>

struct derived_sweep {
    struct derived derived;
    struct sweep_kernel sweep;
    struct program program; /* it shares all but the kernel's signature with its owner */
    struct kernel_signature signature;
    struct kernel_record record;
};

static struct kernel_signature derive_signature(struct arena *arena,
                                                const struct kernel_signature *original,
                                                const bool *is_swept) {
    size_t count = original->parameter_count, end = original->argument_block_size;
    struct kernel_parameter *parameters = arena_array(arena, count + 1, sizeof *parameters);
    for (size_t i = 0; i < count; i++) {
        struct kernel_parameter *parameter = &parameters[i];
        *parameter = original->parameters[i];
        if (!is_swept[i] || parameter->kind != PARAMETER_VALUE)
            continue;
        parameter->kind = PARAMETER_BUFFER;
        parameter->space = SPACE_CONSTANT;
        parameter->size = sizeof(void *);
        parameter->offset = round_up(end, sizeof(void *));
        end = parameter->offset + parameter->size;
    }
    parameters[count] =
        (struct kernel_parameter){.name = "layout",
                                  .type_name = "struct set_layout",
                                  .offset = round_up(end, sizeof(uint32_t)),
                                  .size = sizeof(struct set_layout) + count * sizeof(uint32_t)};
    struct kernel_signature signature = *original;
    signature.parameters = parameters;
    signature.parameter_count = count + 1;
    signature.argument_block_size = parameters[count].offset + parameters[count].size;
    memset(signature.required_group_size, 0, sizeof signature.required_group_size);
    return signature;
}

static void derive_program(struct arena *scratch, void *state) {
    (void)scratch;
    struct derived_sweep *made = state;
    struct arena *arena = &made->derived.arena;
    struct set_plan *plan = &made->sweep.plan;
    size_t count = made->signature.parameter_count;
    plan->is_swept = memcpy(arena_array(arena, count + 1, sizeof(bool)), plan->is_swept, count);
    made->signature = derive_signature(arena, &made->signature, plan->is_swept);
}

static void release_sweep(struct derived *derived) {
    destroy_records(&((struct derived_sweep *)derived)->program);
}

/* Preparing it shows what the launches have to know. */
static bool describe(struct derived_sweep *made, const struct jit_options *options) {
    struct prepared_kernel *prepared;
    if (prepare(&(struct launch_request){&made->program, .options = options}, IF_COMPACT, false,
                &prepared, NULL) != JOB_DONE)
        return false;
    keep_derived(&made->record, &prepared->derived);
    made->sweep.interleaving = prepared->context.interleaving;
    made->sweep.has_barrier = prepared->summary.has_barrier;
    made->sweep.uses_local_memory = prepared->summary.uses_local_memory;
    made->sweep.parts_at_barrier = prepared->summary.lanes_part_at_barriers;
    return true;
}

/* Threads that race here each add a copy, which does no harm. */
const struct sweep_kernel *find_sweep_kernel(struct program *executable, size_t kernel_index,
                                             const struct jit_options *options,
                                             const struct set_plan *plan) {
    const struct kernel_signature *signature = program_kernel(executable, kernel_index);
    struct kernel_record *record = &executable->records[kernel_index];
    for (struct derived *derived = record->derived; derived; derived = derived->next) {
        const struct sweep_kernel *sweep = &((struct derived_sweep *)derived)->sweep;
        if (derived->kind == DERIVED_SWEEP && sweep->plan.dimensions == plan->dimensions &&
            sweep->plan.width == plan->width &&
            memcmp(sweep->plan.is_swept, plan->is_swept, signature->parameter_count) == 0)
            return sweep;
    }
    struct derived_sweep *made = malloc(sizeof *made);
    if (!made)
        return NULL;
    *made = (struct derived_sweep){{.kind = DERIVED_SWEEP, .release = release_sweep},
                                   {&made->program, .plan = *plan},
                                   {.kind = PROGRAM_EXECUTABLE,
                                    .linkage = executable->linkage,
                                    .records = &made->record,
                                    .owner = executable,
                                    .set_plan = &made->sweep.plan},
                                   .signature = *signature};
    made->program.linkage.kernels += kernel_index;
    made->program.linkage.kernel_count = 1;
    made->program.linkage.signatures = &made->signature;
    if (run_job(derive_program, made, &made->derived.arena, NULL) != JOB_DONE ||
        !describe(made, options)) {
        destroy_derived(&made->derived);
        return NULL;
    }
    keep_derived(record, &made->derived);
    return &made->sweep;
}

bool sweep_kernel_serves(const struct kernel_launch *launch, uint64_t largest_buffer) {
    for (unsigned d = 0; d < 3; d++)
        if (launch->global_offset[d] + launch->global_size[d] > COMPACT_LIMIT)
            return false;
    return launch->global_size[1] * launch->global_size[2] <= COMPACT_LIMIT &&
           largest_buffer <= COMPACT_LIMIT;
}
