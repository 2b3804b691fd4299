#include "compiler/backend/tcc_imports.h"

#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

FILE *manycl_tcc_stdout, *manycl_tcc_stderr;
char **manycl_tcc_environ;

_Noreturn void manycl_tcc_exit(int status);
int manycl_tcc_sem_wait(sem_t *semaphore);
int manycl_tcc_sem_post(sem_t *semaphore);

static jmp_buf *current_escape;

void tcc_imports_prepare(jmp_buf *escape) {
    current_escape = escape;
    manycl_tcc_stdout = stdout;
    manycl_tcc_stderr = stderr;
    manycl_tcc_environ = environ;
}

_Noreturn void manycl_tcc_exit(int status) {
    (void)status;
    longjmp(*current_escape, 1);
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
