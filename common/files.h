/* Whole reads and writes on descriptors. */
#ifndef MANYCL_COMMON_FILES_H
#define MANYCL_COMMON_FILES_H

#include "common/basics.h"

struct bytes {
    char *data;
    size_t size;
};

/* All of an open file, for the caller to free; or no data. A NUL follows the last byte. */
struct bytes read_whole_file(int descriptor);
bool write_all(int descriptor, const void *data, size_t size);

#endif
