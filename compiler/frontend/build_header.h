/* A header given by the host program rather than found in a folder. */
#ifndef MANYCL_COMPILER_FRONTEND_BUILD_HEADER_H
#define MANYCL_COMPILER_FRONTEND_BUILD_HEADER_H

#include <stddef.h>

struct build_header {
    const char *name, *text;
    size_t length;
};

#endif
