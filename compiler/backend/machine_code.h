/* From generated C to an entry point in this process. Any thread may call these. */
#ifndef MANYCL_COMPILER_BACKEND_MACHINE_CODE_H
#define MANYCL_COMPILER_BACKEND_MACHINE_CODE_H

#include "compiler/backend/emit.h"

struct machine_code {
    struct kernel_code code;
    void (*release)(struct machine_code *machine_code); /* NULL while there is nothing loaded */
    void *memory;
    size_t size;
    void *owner; /* whatever else `release` must free */
};

enum { PROBLEM_SIZE = 200 };

bool find_system_compiler(char *path, size_t size);

/* Each returns false if it fails, and says why in `problem`. */

bool compile_with_tcc(const struct generated_code *generated, struct machine_code *result,
                      char problem[PROBLEM_SIZE]);

enum cache_use { CACHE_ONLY, CACHE_FIRST, CACHE_UNUSED };

/* Takes the code from the disk cache, or runs the system C compiler. */
bool compile_with_system(const struct generated_code *generated, const struct lane_library *library,
                         enum cache_use cache, struct machine_code *result,
                         char problem[PROBLEM_SIZE]);

#endif
