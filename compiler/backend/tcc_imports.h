/* What our copy of libtcc calls in place of the C library: see cmake/Libtcc.cmake.
 * Whoever uses libtcc or these functions holds the lock in tcc.c. */
#ifndef MANYCL_COMPILER_BACKEND_TCC_IMPORTS_H
#define MANYCL_COMPILER_BACKEND_TCC_IMPORTS_H

#include <setjmp.h>
#include <stddef.h>

/* From now on, libtcc jumps to `escape` if memory runs out or it would have ended the process. */
void tcc_imports_prepare(jmp_buf *escape);

/* After such a jump: frees what libtcc has allocated since, and has it start afresh. */
void tcc_imports_recover(void);

/* The pages that this compilation asked to have executable, which they are not yet. NULL with a
 * shared libtcc, which sees to that itself. */
void *tcc_imports_code(size_t *size);

#endif
