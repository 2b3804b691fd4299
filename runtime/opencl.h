/* The Khronos headers, set up for implementing them: every version and every deprecated call is
 * declared, and visible. A linker script then picks what each library exports. */
#ifndef MANYCL_RUNTIME_OPENCL_H
#define MANYCL_RUNTIME_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#define CL_API_ENTRY __attribute__((visibility("default")))

#include <CL/cl_ext_manycl.h>
#include <CL/cl_icd.h>

enum { SPARE_SLOTS = 128 };

union dispatch_table {
    cl_icd_dispatch calls;
    cl_int (*slots[sizeof(cl_icd_dispatch) / sizeof(void *) + SPARE_SLOTS])(void);
};

/* What the first word of every handle points to. */
extern union dispatch_table dispatch_table;

#endif
