/* Compiling one translation unit: source or saved tokens in, a typed tree out.
 *
 * Errors and exhausted memory unwind to the escape of the diagnostics. A finished unit never
 * changes, and is shared by the programs that it is linked into. */
#ifndef MANYCL_COMPILER_FRONTEND_UNIT_H
#define MANYCL_COMPILER_FRONTEND_UNIT_H

#include "compiler/frontend/build_header.h"
#include "compiler/frontend/lacks.h"
#include "compiler/frontend/token.h"
#include "compiler/ir/signature.h"

#include <stdatomic.h>

/* The options that still matter after preprocessing. */
struct language_options {
    unsigned version; /* 100, 110, 120, 200 or 300 */
    bool single_precision_constants, has_argument_info, flushes_denormals, is_debugged;
    unsigned pointer_size; /* 4 or 8 */
    bool relaxes_maths, needs_uniform_groups;
    bool is_from_format_1; /* it was first saved in a binary of that format */
    unsigned lacks;        /* the device's: see lacks.h */
};

struct preprocessor_options {
    unsigned device_version;
    bool fast_relaxed_math, finite_math_only;
    const char *source_name; /* from -s, or NULL */
    const char *definitions; /* directives that stand for -D and -U, or NULL */
    const char **folders;    /* from -I */
    size_t folder_count;
    const struct build_header *headers;
    size_t header_count;
};

struct unit {
    atomic_uint references;
    struct arena arena;
    struct language_options options;
    struct function **functions; /* declared or defined; the built-ins in use too */
    struct variable **constants; /* all that lives in constant data */
    size_t function_count, constant_count;
    const unsigned char *saved_tokens; /* see saved_tokens.h */
    size_t saved_size;
};

/* A path that an #include tried. */
struct file_probe {
    const char *path;
    const char *text; /* NULL if there was no such file */
    size_t length;
};

/* One unit being compiled. The caller sets the first three members. */
struct compilation {
    struct unit *unit;
    struct arena *scratch; /* for all that the unit does not keep */
    struct diagnostics *diagnostics;
    struct file_probe *probes; /* what the result depends on, besides source and options */
    size_t probe_count;
    uint64_t constant_size, overwriting; /* bytes so far, for their limits */
    bool reads_clock;                    /* through __DATE__ or __TIME__ */
    struct name_table library;           /* the built-ins compiled so far */
};

/* Jumps to `escape` if memory runs out, now or while the unit is compiled. */
struct unit *unit_create(jmp_buf *escape, struct language_options options);
void unit_retain(struct unit *unit);
void unit_release(struct unit *unit);

void compile_source(struct compilation *compilation, const char *text, size_t length,
                    const struct preprocessor_options *options);
void compile_saved_tokens(struct compilation *compilation, const unsigned char *bytes, size_t size);

/* The function `name` that `text` defines, compiled where it sees nothing of the program. */
struct function *compile_library_function(struct compilation *compilation, const char *name,
                                          const char *text);

/* Reads a regular file into the arena, with a NUL after it. */
struct file_probe probe_file(struct arena *arena, const char *path);

#endif
