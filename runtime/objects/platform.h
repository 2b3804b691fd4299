/* The one platform. */
#ifndef MANYCL_RUNTIME_OBJECTS_PLATFORM_H
#define MANYCL_RUNTIME_OBJECTS_PLATFORM_H

#include "runtime/opencl.h"

#define PLATFORM_NAME "ManyCL"
#define PLATFORM_PROFILE "FULL_PROFILE"

extern struct _cl_platform_id *const the_platform;

/* For the platform and its devices alike. */
const char *platform_version(void);
const char *platform_extensions(void);

#endif
