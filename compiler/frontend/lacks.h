/* What a device may lack, of the language that a full one has. Each is a bit of a mask. */
#ifndef MANYCL_COMPILER_FRONTEND_LACKS_H
#define MANYCL_COMPILER_FRONTEND_LACKS_H

enum {
    LACKS_DOUBLES = 1,
    LACKS_LONGS = 2,
    LACKS_LONG_ATOMICS = 4,
    LACKS_IMAGES = 8,
    LACKS_FULL_PROFILE = 16,
};

/* The lacks that take away an extension or a feature macro. */
unsigned lacks_that_remove(const char *name);

#endif
