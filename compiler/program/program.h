/* Building OpenCL C: source in, checked programs and their kernels' signatures out.
 *
 * A program is immutable and reference-counted, and serves any device of its pointer size. Any
 * thread may call any function here. Machine code is made later, at a kernel's launch: see
 * jit/launch.h. */
#ifndef MANYCL_COMPILER_PROGRAM_PROGRAM_H
#define MANYCL_COMPILER_PROGRAM_PROGRAM_H

#include "common/window.h"
#include "compiler/frontend/build_header.h"
#include "compiler/frontend/lacks.h"
#include "compiler/ir/signature.h"

struct program;

enum program_kind { PROGRAM_OBJECT, PROGRAM_LIBRARY, PROGRAM_EXECUTABLE };

enum build_status {
    BUILD_SUCCEEDED,
    BUILD_FAILED, /* the log says why */
    BUILD_BAD_OPTIONS,
    BUILD_BAD_BINARY,
    BUILD_OUT_OF_MEMORY,
};

/* The caller frees `log` and releases `program`. */
struct build_result {
    enum build_status status;
    char *log;               /* NULL when there is nothing to say */
    struct program *program; /* NULL unless the build succeeded */
};

struct build_request {
    const char *source;
    size_t length;
    const char *options; /* may be NULL */
    const struct build_header *headers;
    size_t header_count;
    unsigned device_version; /* 110, 120 or 300 */
    unsigned pointer_size;   /* 4 or 8 */
    unsigned lacks;
};

/* The extensions that change the language, for the device's extension list. */
extern const char program_language_extensions[];

/* The optional features of OpenCL C 3.0 that we have, by their macros' names, and then NULL. */
extern const char *const program_language_features[];

/* Source to an executable, and source to an object. */
struct build_result program_build(const struct build_request *request);
struct build_result program_compile(const struct build_request *request);

/* Objects and libraries to an executable, or to a library under -create-library. */
struct build_result program_link(struct program *const *inputs, size_t count, const char *options);

/* What clBuildProgram does with a loaded binary: checks the options and gives an executable. */
struct build_result program_build_loaded(struct program *loaded, const char *options,
                                         unsigned device_version);

/* Recent builds from source are remembered, so a repeated one may give the same program again.
 * This lets them go, for clUnloadCompiler. */
void program_forget_builds(void);

/* The portable binary form. program_save writes program_binary_size bytes. */
size_t program_binary_size(const struct program *program);
void program_save(const struct program *program, unsigned char *binary);
struct build_result program_load(const unsigned char *binary, size_t size, unsigned pointer_size,
                                 unsigned lacks);

void program_retain(struct program *program);
void program_release(struct program *program);
enum program_kind program_kind(const struct program *program);

/* An executable's kernels, in source order. Other kinds have none. */
size_t program_kernel_count(const struct program *program);
const struct kernel_signature *program_kernel(const struct program *program, size_t index);

/* For kernel_launch.constant_data. With `memory`, which must be the same each time, it is a copy
 * there, or NULL if there is no room. */
const void *program_constant_data(struct program *program, struct window_heap *memory);

#endif
