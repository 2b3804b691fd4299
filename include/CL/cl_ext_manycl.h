/* cl_manycl_pe_reservation: the size of the PE array, and PEs set aside for a kernel.
 *
 * Through the ICD loader, look these calls up by name with clGetExtensionFunctionAddress.
 * ManyCL's own libOpenCL.so.1 also exports them. In a kernel, `uint get_pe_id(void)` gives the
 * PE that runs the work-group. */
#ifndef OPENCL_CL_EXT_MANYCL_H
#define OPENCL_CL_EXT_MANYCL_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

#define cl_manycl_pe_reservation 1

/* Gives a root device `count` PEs.
 * CL_INVALID_VALUE unless that is from 1 to 4096.
 * CL_INVALID_OPERATION while the device has a context or a sub-device. */
extern CL_API_ENTRY cl_int CL_API_CALL clSetDevicePECountMANYCL(cl_device_id device, cl_uint count);
typedef cl_int(CL_API_CALL *clSetDevicePECountMANYCL_fn)(cl_device_id device, cl_uint count);

/* Gives each launch that is enqueued from now on exactly `count` PEs of its own; 0 ends that.
 * CL_INVALID_VALUE if none of the kernel's devices has that many. */
extern CL_API_ENTRY cl_int CL_API_CALL clSetKernelPEReservationMANYCL(cl_kernel kernel,
                                                                      cl_uint count);
typedef cl_int(CL_API_CALL *clSetKernelPEReservationMANYCL_fn)(cl_kernel kernel, cl_uint count);

/* The same, but for exactly these PEs. Each of the two calls replaces what the other has set.
 * CL_INVALID_VALUE if a PE is listed twice, or none of the kernel's devices has them all. */
extern CL_API_ENTRY cl_int CL_API_CALL clSetKernelPESetMANYCL(cl_kernel kernel, cl_uint count,
                                                              const cl_uint *pe_ids);
typedef cl_int(CL_API_CALL *clSetKernelPESetMANYCL_fn)(cl_kernel kernel, cl_uint count,
                                                       const cl_uint *pe_ids);

/* Stores up to `capacity` of the PEs that a command was given, in rising order, and how many there
 * are. Either pointer may be null. Only kernels are given PEs.
 * CL_INVALID_OPERATION until the command has finished. */
extern CL_API_ENTRY cl_int CL_API_CALL clGetEventPEsMANYCL(cl_event event, cl_uint capacity,
                                                           cl_uint *pe_ids, cl_uint *count);
typedef cl_int(CL_API_CALL *clGetEventPEsMANYCL_fn)(cl_event event, cl_uint capacity,
                                                    cl_uint *pe_ids, cl_uint *count);

#ifdef __cplusplus
}
#endif

#endif
