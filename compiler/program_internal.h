/* What code generation needs of a program, beyond program.h. */
#ifndef MANYCL_COMPILER_PROGRAM_INTERNAL_H
#define MANYCL_COMPILER_PROGRAM_INTERNAL_H

#include "compiler/ir/ir.h"
#include "compiler/program.h"

/* Lowers an executable's kernel to IR in `arena`, whose escape is taken if memory runs out. It
 * changes nothing in the program. Limits were checked by the build, so it cannot fail otherwise. */
struct ir_kernel *program_lower_kernel(const struct program *program, size_t index,
                                       struct arena *arena);

/* The compiled variants of one kernel. The program holds one set for each of its kernels. */
struct variant_set;
struct variant_set *program_variants(const struct program *program, size_t index);

/* NULL if memory runs out. Destroying NULL does nothing. */
struct variant_set *variant_set_create(void);
void variant_set_destroy(struct variant_set *set);

/* What analyse_kernel leaves in the program. Destroying NULL does nothing. */
struct kept_analysis;
void kept_analysis_destroy(struct kept_analysis *kept);

#endif
