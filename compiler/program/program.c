/* A finished program: its lifetime, and what can be asked of it. */
#include "compiler/program/parts.h"

#include <stdlib.h>

void keep_derived(struct kernel_record *record, struct derived *derived) {
    while (!atomic_compare_exchange_weak(&record->derived, &derived->next, derived))
        continue;
}

void destroy_derived(struct derived *derived) {
    if (derived->release)
        derived->release(derived);
    arena_release(&derived->arena);
    free(derived);
}

void destroy_records(struct program *program) {
    for (size_t i = 0; program->records && i < program->linkage.kernel_count; i++) {
        for (struct derived *derived = program->records[i].derived, *next; derived;
             derived = next) {
            next = derived->next;
            destroy_derived(derived);
        }
    }
}

/* Copes with a half-built program. */
static void program_destroy(struct program *program) {
    destroy_records(program);
    window_free(program->device_memory, program->device_constants,
                program->linkage.constant_data_size);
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

const void *program_constant_data(struct program *program, struct window_heap *memory) {
    program = counted(program);
    const struct linkage *linkage = &program->linkage;
    if (!memory || program->device_constants)
        return memory ? program->device_constants : linkage->constant_data;
    void *none = NULL, *copy = window_allocate(memory, linkage->constant_data_size,
                                               linkage->constant_data_alignment);
    if (copy)
        copy_constant_data(linkage, copy);
    program->device_memory = memory;
    if (!atomic_compare_exchange_strong(&program->device_constants, &none, copy))
        window_free(memory, copy, linkage->constant_data_size);
    return program->device_constants;
}
