#include "compiler/frontend/lacks.h"

#include "common/basics.h"

#include <string.h>

unsigned lacks_that_remove(const char *name) {
    static const struct {
        const char *part;
        unsigned lacks;
    } parts[] = {
        {"_fp64", LACKS_DOUBLES},
        {"cl_khr_int64_", LACKS_LONG_ATOMICS},
        {"_int64", LACKS_LONGS},
        {"_image", LACKS_IMAGES},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(name, parts[i].part))
            return parts[i].lacks;
    return 0;
}
