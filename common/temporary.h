/* Where temporary files go. */
#ifndef MANYCL_COMMON_TEMPORARY_H
#define MANYCL_COMMON_TEMPORARY_H

#include <stdlib.h>

static inline const char *temporary_folder(void) {
    const char *folder = secure_getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

#endif
