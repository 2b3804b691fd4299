/* Compiles in this process with libtcc, which then reads no file and starts no program. */
#include "common/fork.h"
#include "compiler/backend/code_memory.h"
#include "compiler/backend/machine_code.h"
#include "compiler/backend/tcc_imports.h"

#include <libtcc.h>
#include <stdio.h>
#include <sys/mman.h>

/* libtcc keeps its state in globals. */
static struct lock lock;
GUARD_AGAINST_FORK(lock, RANK_LEAF, NULL)

static void note_problem(void *problem, const char *message) {
    snprintf(problem, PROBLEM_SIZE, "libtcc: %s", message);
}

static bool seal(void *memory, size_t size, char problem[PROBLEM_SIZE]) {
    if (code_memory_seal(memory, size))
        return true;
    note_problem(problem, "no memory could be made executable");
    return false;
}

#ifdef TCC_RELOCATE_AUTO
/* The code goes in memory of ours, so that the compiler's own can be freed at once. */
static void release(struct machine_code *machine_code) {
    code_memory_free(machine_code->memory, machine_code->size);
}

static bool relocate(TCCState *state, struct machine_code *result, char problem[PROBLEM_SIZE]) {
    int size = tcc_relocate(state, NULL);
    void *memory = size > 0 ? code_memory_allocate((size_t)size) : NULL;
    if (!memory)
        return false;
    *result = (struct machine_code){.release = release, .memory = memory, .size = (size_t)size};
    return tcc_relocate(state, memory) == 0 && seal(memory, (size_t)size, problem);
}
#else
/* Later versions of libtcc keep the code in their state, on whole pages of the heap. Those become
 * plain memory again before they are freed. If they cannot, they are never freed. */
static void release(struct machine_code *machine_code) {
    if (machine_code->memory &&
        mmap(machine_code->memory, machine_code->size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        return;
    lock_acquire(&lock);
    tcc_delete(machine_code->owner);
    lock_release(&lock);
}

static bool relocate(TCCState *state, struct machine_code *result, char problem[PROBLEM_SIZE]) {
    if (tcc_relocate(state) != 0)
        return false;
    *result = (struct machine_code){.release = release, .owner = state};
    result->memory = tcc_imports_code(&result->size);
    return !result->memory || seal(result->memory, result->size, problem);
}
#endif

static bool compile(const struct generated_code *generated, struct machine_code *result,
                    char problem[PROBLEM_SIZE]) {
    TCCState *state = tcc_new();
    if (!state)
        return false;
    tcc_set_error_func(state, problem, note_problem);
    tcc_set_options(state, "-nostdlib -nostdinc -w");
    bool is_done = tcc_set_output_type(state, TCC_OUTPUT_MEMORY) == 0 &&
                   tcc_compile_string(state, generated->text) == 0;
    for (size_t i = 0; is_done && i < generated->import_count; i++)
        tcc_add_symbol(state, generated->imports[i].name,
                       (const void *)generated->imports[i].address);
    if (is_done && relocate(state, result, problem))
        result->code = (struct kernel_code){(kernel_entry *)tcc_get_symbol(state, ENTRY_NAME),
                                            generated->scratch_size, NULL};
    if (result->owner != state)
        tcc_delete(state);
    return result->code.entry != NULL;
}

bool compile_with_tcc(const struct generated_code *generated, struct machine_code *result,
                      char problem[PROBLEM_SIZE]) {
    *result = (struct machine_code){0};
    note_problem(problem, "out of memory");
    jmp_buf escape;
    volatile bool is_done = false;
    lock_acquire(&lock);
    tcc_imports_prepare(&escape);
    if (setjmp(escape) == 0)
        is_done = compile(generated, result, problem);
    else
        tcc_imports_recover();
    lock_release(&lock);
    if (!is_done && result->release) {
        result->release(result);
        *result = (struct machine_code){0};
    }
    return is_done;
}
