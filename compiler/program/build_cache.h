/* Remembers recent builds from source, so that a repeated one gives the same program, with all the
 * code compiled for it since. It is bounded, and any thread may call. */
#ifndef MANYCL_COMPILER_PROGRAM_BUILD_CACHE_H
#define MANYCL_COMPILER_PROGRAM_BUILD_CACHE_H

#include "compiler/frontend/unit.h"
#include "compiler/program/program.h"

/* Gives a result for the caller to own, if the files that the build read are still the same. */
bool build_cache_find(const struct build_request *request, enum program_kind kind,
                      struct build_result *result);

/* Remembers a successful build, unless it is too large or memory runs out. */
void build_cache_add(const struct build_request *request, struct program *program, const char *log,
                     struct file_probe *probes, size_t probe_count);

#endif
