#include "compiler/backend/tcc_imports.h"

#include "common/list.h"

#include <semaphore.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

FILE *manycl_tcc_stdout, *manycl_tcc_stderr;
char **manycl_tcc_environ;

_Noreturn void manycl_tcc_exit(int status);
int manycl_tcc_sem_wait(sem_t *semaphore);
int manycl_tcc_sem_post(sem_t *semaphore);
int manycl_tcc_mprotect(void *memory, size_t size, int protection);
void *manycl_tcc_malloc(size_t size);
void *manycl_tcc_calloc(size_t count, size_t size);
void *manycl_tcc_realloc(void *memory, size_t size);
void manycl_tcc_free(void *memory);

/* The linker marks the section of libtcc's variables. Both are NULL with a shared libtcc. */
extern char __start_manycl_tcc_variables[] __attribute__((weak));
extern char __stop_manycl_tcc_variables[] __attribute__((weak));

struct block {
    struct link link;
    alignas(max_align_t) char bytes[];
};

static jmp_buf *current_escape;
static struct link blocks = EMPTY_LIST(blocks);
static void *code;
static size_t code_size;

void tcc_imports_prepare(jmp_buf *escape) {
    current_escape = escape;
    code = NULL;
    /* Blocks of earlier compilations, which some versions keep with the code, are not at stake. */
    list_remove(&blocks);
    manycl_tcc_stdout = stdout;
    manycl_tcc_stderr = stderr;
    manycl_tcc_environ = environ;
}

void tcc_imports_recover(void) {
    for (struct link *link; (link = list_pop(&blocks));)
        free(link);
    char *start = __start_manycl_tcc_variables, *end = __stop_manycl_tcc_variables;
    if (start)
        memset(start, 0, (uintptr_t)end - (uintptr_t)start);
}

_Noreturn void manycl_tcc_exit(int status) {
    (void)status;
    longjmp(*current_escape, 1);
}

/* libtcc never sees an allocation fail: it would allocate again to say so, and print. */
void *manycl_tcc_realloc(void *memory, size_t size) {
    struct block *old = memory ? CONTAINER_OF(memory, struct block, bytes) : NULL;
    if (old)
        list_remove(&old->link);
    struct block *block = size < SIZE_MAX / 2 ? realloc(old, sizeof *block + size) : NULL;
    if (!block) {
        free(old);
        manycl_tcc_exit(EXIT_FAILURE);
    }
    list_insert(&blocks, &block->link);
    return block->bytes;
}

void *manycl_tcc_malloc(size_t size) {
    return manycl_tcc_realloc(NULL, size);
}

void *manycl_tcc_calloc(size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        manycl_tcc_exit(EXIT_FAILURE);
    return memset(manycl_tcc_malloc(total), 0, total);
}

void manycl_tcc_free(void *memory) {
    if (!memory)
        return;
    struct block *block = CONTAINER_OF(memory, struct block, bytes);
    list_remove(&block->link);
    free(block);
}

/* libtcc asks for memory that is writable and executable at once, which a system may forbid. */
int manycl_tcc_mprotect(void *memory, size_t size, int protection) {
    if (protection & PROT_EXEC) {
        code = memory;
        code_size = size;
    }
    return 0;
}

void *tcc_imports_code(size_t *size) {
    *size = code_size;
    return code;
}

/* Our lock makes libtcc's own needless, and a jump out of it would leave its own held. */
int manycl_tcc_sem_wait(sem_t *semaphore) {
    (void)semaphore;
    return 0;
}

int manycl_tcc_sem_post(sem_t *semaphore) {
    (void)semaphore;
    return 0;
}
