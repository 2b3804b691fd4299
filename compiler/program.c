/* A finished program: its lifetime, and what can be asked of it. */
#include "compiler/frontend/lower/lower.h"
#include "compiler/program_internal.h"
#include "compiler/program_parts.h"
#include "compiler/sweep.h"

#include <stdlib.h>

void program_prepare_kernels(struct program *program) {
    size_t count = program->linkage.kernel_count;
    program->analyses = arena_array(&program->arena, count, sizeof *program->analyses);
    program->variants = arena_array(&program->arena, count, sizeof *program->variants);
    for (size_t i = 0; i < count; i++) {
        program->variants[i] = variant_set_create();
        if (!program->variants[i])
            longjmp(*program->arena.escape, ARENA_EXHAUSTED);
    }
}

void program_destroy(struct program *program) {
    for (struct sweep_kernel *sweep = program->sweeps, *next; sweep; sweep = next) {
        next = sweep->next;
        program_destroy(sweep->program);
    }
    for (size_t i = 0; program->variants && i < program->linkage.kernel_count; i++)
        variant_set_destroy(program->variants[i]);
    for (size_t i = 0; program->analyses && i < program->linkage.kernel_count; i++)
        kept_analysis_destroy(program->analyses[i]);
    for (size_t i = 0; i < program->unit_count; i++)
        unit_release(program->units[i]);
    arena_release(&program->arena);
    free(program);
}

static struct program *counted(struct program *program) {
    return program->owner ? program->owner : program;
}

void program_retain(struct program *program) {
    atomic_fetch_add(&counted(program)->references, 1);
}

void program_release(struct program *program) {
    if (program && atomic_fetch_sub(&counted(program)->references, 1) == 1)
        program_destroy(counted(program));
}

enum program_kind program_kind(const struct program *program) {
    return program->kind;
}

size_t program_kernel_count(const struct program *program) {
    return program->linkage.kernel_count;
}

const struct kernel_signature *program_kernel(const struct program *program, size_t index) {
    return &program->linkage.signatures[index];
}

const void *program_constant_data(const struct program *program) {
    return program->linkage.constant_data;
}

struct ir_kernel *program_lower_kernel(const struct program *program, size_t index,
                                       struct arena *arena) {
    struct ir_kernel *kernel = lower_kernel(arena, &program->linkage, index);
    if (program->set_plan)
        interleave_sets(kernel, program_kernel(program, index), program->set_plan, NULL);
    return kernel;
}

struct variant_set *program_variants(const struct program *program, size_t index) {
    return program->variants[index];
}
