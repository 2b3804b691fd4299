#include "compiler/sweep.h"

#include "compiler/frontend/lower/lower.h"
#include "compiler/ir/limits.h"
#include "compiler/passes/passes.h"
#include "compiler/program_internal.h"
#include "compiler/program_parts.h"
#include "compiler/shelter.h"

#include <stdlib.h>
#include <string.h>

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

/* The new program shares all else with its owner. */
static struct sweep_kernel *derive_program(struct program *program, size_t index,
                                           const struct set_plan *plan) {
    struct arena *arena = &program->arena;
    const struct linkage *original = &program->owner->linkage;
    size_t count = original->signatures[index].parameter_count;
    struct sweep_kernel *sweep = ARENA_NEW(arena, struct sweep_kernel);
    *sweep = (struct sweep_kernel){.program = program, .kernel_index = index, .plan = *plan};
    sweep->plan.is_swept = memcpy(arena_array(arena, count, sizeof(bool)), plan->is_swept, count);

    program->kind = PROGRAM_EXECUTABLE;
    program->linkage = *original;
    program->linkage.kernels += index;
    program->linkage.kernel_count = 1;
    program->linkage.signatures = ARENA_NEW(arena, struct kernel_signature);
    *program->linkage.signatures =
        derive_signature(arena, &original->signatures[index], plan->is_swept);
    program->set_plan = &sweep->plan;
    program_prepare_kernels(program);
    return sweep;
}

/* A trial of the early passes shows what the launches have to know. */
static void describe(struct sweep_kernel *sweep, struct arena *scratch) {
    struct program *program = sweep->program;
    const struct kernel_signature *signature = program_kernel(program, 0);
    uint8_t *interleaving = arena_array(&program->arena, signature->parameter_count, 1);
    struct ir_kernel *kernel = lower_kernel(scratch, &program->linkage, 0);
    interleave_sets(kernel, signature, &sweep->plan, interleaving);
    struct kernel_summary summary;
    pipeline_prepare(kernel, &(struct pipeline_options){.signature = signature, .is_compact = true},
                     &summary);
    sweep->interleaving = interleaving;
    sweep->has_barrier = summary.has_barrier;
    sweep->uses_local_memory = summary.uses_local_memory;
    sweep->parts_at_barrier = sets_part_at_barrier(kernel);
}

struct derivation {
    struct program *program;
    size_t kernel_index;
    const struct set_plan *plan;
    struct arena scratch;
    struct sweep_kernel *result;
};

/* The one place that the work unwinds to. */
static void derive(void *state) {
    struct derivation *derivation = state;
    jmp_buf escape;
    derivation->program->arena.escape = derivation->scratch.escape = &escape;
    if (setjmp(escape) == 0) {
        struct sweep_kernel *sweep =
            derive_program(derivation->program, derivation->kernel_index, derivation->plan);
        describe(sweep, &derivation->scratch);
        derivation->result = sweep;
    }
    derivation->program->arena.escape = derivation->scratch.escape = NULL;
}

static struct sweep_kernel *make(struct program *owner, size_t index, const struct set_plan *plan) {
    struct program *program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    program->owner = owner;
    struct derivation derivation = {program, index, plan,
                                    .scratch.limit = limits[LIMIT_COMPILER_MEMORY].value};
    run_sheltered(derive, &derivation);
    arena_release(&derivation.scratch);
    if (!derivation.result)
        program_destroy(program);
    return derivation.result;
}

/* Threads that race here each add a copy, which does no harm. */
const struct sweep_kernel *find_sweep_kernel(struct program *executable, size_t kernel_index,
                                             const struct set_plan *plan) {
    size_t count = program_kernel(executable, kernel_index)->parameter_count;
    struct sweep_kernel *sweep = executable->sweeps;
    for (; sweep; sweep = sweep->next)
        if (sweep->kernel_index == kernel_index && sweep->plan.dimensions == plan->dimensions &&
            sweep->plan.width == plan->width &&
            memcmp(sweep->plan.is_swept, plan->is_swept, count) == 0)
            return sweep;
    sweep = make(executable, kernel_index, plan);
    while (sweep && !atomic_compare_exchange_weak(&executable->sweeps, &sweep->next, sweep))
        continue;
    return sweep;
}

bool sweep_kernel_serves(const struct kernel_launch *launch, uint64_t largest_buffer) {
    for (unsigned d = 0; d < 3; d++)
        if (launch->global_offset[d] + launch->global_size[d] > COMPACT_LIMIT)
            return false;
    return launch->global_size[1] * launch->global_size[2] <= COMPACT_LIMIT &&
           largest_buffer <= COMPACT_LIMIT;
}
