/* The options of clBuildProgram, clCompileProgram and clLinkProgram (OpenCL 5.6.4, 5.6.5). */
#ifndef MANYCL_COMPILER_PROGRAM_OPTIONS_H
#define MANYCL_COMPILER_PROGRAM_OPTIONS_H

#include "compiler/frontend/unit.h"

enum option_stage { STAGE_COMPILE = 1, STAGE_LINK = 2 };

struct build_options {
    struct language_options language;
    struct preprocessor_options preprocessor; /* without the headers */
    bool hides_warnings, warnings_are_errors;
    bool creates_library, enables_link_options;
};

/* `text` may be NULL. Returns NULL, or what is wrong with it. */
const char *parse_options(struct arena *arena, const char *text, enum option_stage stage,
                          unsigned device_version, struct build_options *options);

#endif
