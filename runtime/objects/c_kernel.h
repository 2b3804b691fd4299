/* cl_manycl_c_kernel: a C function of the host program, behind the kernel entry ABI. */
#ifndef MANYCL_RUNTIME_OBJECTS_C_KERNEL_H
#define MANYCL_RUNTIME_OBJECTS_C_KERNEL_H

#include "compiler/jit/launch.h"

/* The function and its signature, in one allocation that its cl_kernel frees. */
struct c_kernel;

/* Completes `launch` as launch_prepare does for OpenCL C. */
void c_kernel_prepare(const struct c_kernel *kernel, const struct launch_request *request,
                      struct kernel_launch *launch);

const struct kernel_code *c_kernel_code(const struct c_kernel *kernel);

#endif
