/* Links and loads a relocatable ELF object from the system compiler.
 *
 * dlopen would not do. The dynamic loader holds its lock while constructors and destructors run, so
 * one that waited for a kernel, or forked, would wait for ever. Nor is a linker needed this way. */
#ifndef MANYCL_COMPILER_BACKEND_OBJECT_FILE_H
#define MANYCL_COMPILER_BACKEND_OBJECT_FILE_H

#include "common/files.h"
#include "compiler/backend/machine_code.h"

/* The object's section headers are given their addresses, which is all that changes in it. */
bool load_object_file(struct bytes object, const struct generated_code *generated,
                      struct machine_code *result, char problem[PROBLEM_SIZE]);

#endif
