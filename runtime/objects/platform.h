/* The one platform. */
#ifndef MANYCL_RUNTIME_OBJECTS_PLATFORM_H
#define MANYCL_RUNTIME_OBJECTS_PLATFORM_H

#include "runtime/opencl.h"

#define PLATFORM_NAME "ManyCL"

extern struct _cl_platform_id *const the_platform;

/* For the platform and its devices alike. */
const char *platform_version(void);

struct extension_list {
    char text[1024];
};

/* Those that all the devices have. */
struct extension_list extensions_of(cl_uint count, const cl_device_id *devices);

/* It is the embedded profile if that is all that any of them has. */
const char *profile_name_of(cl_uint count, const cl_device_id *devices);

#endif
