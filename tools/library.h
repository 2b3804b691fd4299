/* Finds and opens the ManyCL library that belongs with this command. */
#ifndef MANYCL_TOOLS_LIBRARY_H
#define MANYCL_TOOLS_LIBRARY_H

#include "runtime/opencl.h"
#include "runtime/tool_calls.h"

#include <limits.h>

struct library {
    char driver_path[PATH_MAX + sizeof "/libmanycl.so"];
    char stand_in_folder[PATH_MAX + sizeof "/manycl"]; /* holds our libOpenCL.so.1 */

    /* Set by library_open. */
    cl_platform_id platform;
    const cl_icd_dispatch *opencl;
    const struct tool_calls *calls;
};

/* Each complains if it fails. The first sets only the paths. The library is never closed. */
bool library_find(struct library *library);
bool library_open(struct library *library);

/* That of the first device, under the settings in the environment. */
struct device_target library_target(const struct library *library);

/* The table that the first word of any platform's handle points to. */
static inline const cl_icd_dispatch *dispatch_of(cl_platform_id platform) {
    return *(const cl_icd_dispatch *const *)platform;
}

#endif
