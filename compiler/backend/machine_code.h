/* From generated C to an entry point in this process. Any thread may call these. */
#ifndef MANYCL_COMPILER_BACKEND_MACHINE_CODE_H
#define MANYCL_COMPILER_BACKEND_MACHINE_CODE_H

#include "common/process/process.h"
#include "compiler/backend/emit.h"
#include "compiler/ir/limits.h"

struct machine_code {
    struct kernel_code code;
    void (*release)(struct machine_code *machine_code); /* NULL while there is nothing loaded */
    void *memory;
    size_t size;
    void *owner; /* whatever else `release` must free */
};

/* Looks in the folders of a PATH, which may be NULL. */
bool find_system_compiler(const char *search_path, char *path, size_t size);

/* Each returns false if it fails, and says why in `problem`. */

bool compile_with_tcc(const struct generated_code *generated, struct machine_code *result,
                      char problem[PROBLEM_SIZE]);

/* Everything that decides the object file. The C already reflects the kernel's source, included
 * files and options, the launch's geometry, and this library's passes and lane operations. */
struct bytes describe_compilation(struct arena *arena, const struct generated_code *generated,
                                  const struct target *target);

/* Gives an object file for the caller to free, or no data. */
struct bytes compile_with_system(const struct generated_code *generated,
                                 const struct target *target, const char *search_path,
                                 struct receiver receiver, char problem[PROBLEM_SIZE]);

/* Loads what that gave, which may be no data. */
bool load_compiled(struct bytes object, const struct generated_code *generated,
                   const struct target *target, struct machine_code *result,
                   char problem[PROBLEM_SIZE]);

#endif
