/* ManyCL's extensions to OpenCL.
 *
 * Through the ICD loader, look these calls up by name with clGetExtensionFunctionAddress.
 * ManyCL's own libOpenCL.so.1 also exports them. */
#ifndef OPENCL_CL_EXT_MANYCL_H
#define OPENCL_CL_EXT_MANYCL_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The size of the PE array, and PEs set aside for a kernel.
 * In a kernel, `uint get_pe_id(void)` gives the PE that runs the work-group. */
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

/* Keeps `count` of the device's PEs for kernels of this name, also between their launches; 0 ends
 * that. No launch of another kernel that is enqueued from now on gets them.
 * CL_INVALID_VALUE if the device has not that many to spare, or its root would have none left. */
extern CL_API_ENTRY cl_int CL_API_CALL clSetDevicePEHoldMANYCL(cl_device_id device,
                                                               const char *kernel_name,
                                                               cl_uint count);
typedef cl_int(CL_API_CALL *clSetDevicePEHoldMANYCL_fn)(cl_device_id device,
                                                        const char *kernel_name, cl_uint count);

/* Stores up to `capacity` of the PEs that a command was given, in rising order, and how many there
 * are. Either pointer may be null. Only kernels are given PEs.
 * CL_INVALID_OPERATION until the command has finished. */
extern CL_API_ENTRY cl_int CL_API_CALL clGetEventPEsMANYCL(cl_event event, cl_uint capacity,
                                                           cl_uint *pe_ids, cl_uint *count);
typedef cl_int(CL_API_CALL *clGetEventPEsMANYCL_fn)(cl_event event, cl_uint capacity,
                                                    cl_uint *pe_ids, cl_uint *count);

/* Kernels that are C functions of the host program. */
#define cl_manycl_c_kernel 1

/* What a C kernel is told about its work-group. Later versions may add members at the end.
 * Unused dimensions have size 1, and 0 for ids and offsets. */
typedef struct _cl_work_group_manycl {
    size_t struct_size; /* bytes that this version of the platform has filled in */
    cl_uint work_dim;
    cl_uint pe_id;
    size_t global_offset[3], global_size[3], local_size[3], num_groups[3];
    size_t group_id[3];
    size_t first_global_id[3]; /* that of the work-item whose local id is 0 */
} cl_work_group_manycl;

/* Called once for each work-group, on many threads at once. args[i] points to the contents of a
 * buffer, to the group's local memory, or to a value, which must not be changed. */
typedef void(CL_CALLBACK *cl_kernel_function_manycl)(const cl_work_group_manycl *group,
                                                     void *const *args);

#define CL_KERNEL_ARG_BUFFER_MANYCL 1
#define CL_KERNEL_ARG_LOCAL_MANYCL 2
#define CL_KERNEL_ARG_VALUE_MANYCL 3

typedef struct _cl_kernel_arg_desc_manycl {
    cl_uint kind; /* one of the three above */
    size_t size;  /* of a value; 0 for the other kinds */
} cl_kernel_arg_desc_manycl;

/* Makes a kernel for all of the context's devices, and compiles nothing. No property is defined
 * yet, so `properties` is null or holds only the 0 that ends it.
 * CL_INVALID_PROPERTY if it holds more. CL_INVALID_VALUE for a null or empty name, a null function,
 * a bad description, or arguments larger than CL_DEVICE_MAX_PARAMETER_SIZE in all. */
extern CL_API_ENTRY cl_kernel CL_API_CALL clCreateKernelFromFunctionMANYCL(
    cl_context context, const cl_ulong *properties, const char *kernel_name,
    cl_kernel_function_manycl function, cl_uint num_args,
    const cl_kernel_arg_desc_manycl *arg_descs, cl_int *errcode_ret);
typedef cl_kernel(CL_API_CALL *clCreateKernelFromFunctionMANYCL_fn)(
    cl_context context, const cl_ulong *properties, const char *kernel_name,
    cl_kernel_function_manycl function, cl_uint num_args,
    const cl_kernel_arg_desc_manycl *arg_descs, cl_int *errcode_ret);

/* Calls that spread one kernel's work. Each takes a kernel and a range as clEnqueueNDRangeKernel
 * does, gives one ordinary event, and enqueues nothing if it fails. */
#define cl_manycl_spread 1

/* cl_command_type */
#define CL_COMMAND_SPLIT_KERNEL_MANYCL 0x4D00
#define CL_COMMAND_PLACED_KERNEL_MANYCL 0x4D01
#define CL_COMMAND_PIPELINED_KERNEL_MANYCL 0x4D20
#define CL_COMMAND_SWEEP_KERNEL_MANYCL 0x4D21

/* Pairs of a name and a value, ended by 0. */
typedef intptr_t cl_spread_properties_manycl;

/* Names for a split launch. */
#define CL_SPLIT_RULE_MANYCL 0x4D02 /* one of the three rules below */
#define CL_SPLIT_SHARES_MANYCL                                                                     \
    0x4D03 /* instead of a rule: a pointer to a size_t for each device                             \
            */
#define CL_SPLIT_DIMENSION_MANYCL 0x4D04 /* the one to cut, instead of the compiler's choice */

#define CL_SPLIT_BY_COST_MANYCL                                                                    \
    0 /* the default: the compiler's estimate, on the devices' profiles */
#define CL_SPLIT_BY_PE_COUNT_MANYCL 1
#define CL_SPLIT_BY_WEIGHT_MANYCL 2 /* the PE count, times a factor for the kernel's weight */

/* Names for a placed launch. With any of them, the parts of a split launch are placed too. */
#define CL_PLACE_ARG_IN_PLACE_MANYCL 0x4D05 /* the index of an argument */
#define CL_PLACE_ARG_COPIED_MANYCL 0x4D06   /* the index of an argument */
#define CL_PLACE_ALL_MANYCL 0x4D07          /* for the others: one of the first three below */

#define CL_PLACEMENT_AUTO_MANYCL 0
#define CL_PLACEMENT_IN_PLACE_MANYCL 1
#define CL_PLACEMENT_COPIED_MANYCL 2
#define CL_PLACEMENT_COPIED_AND_BACK_MANYCL 3

/* Runs one range on several devices or sub-devices of the queue's context, each with a part of it.
 * The kernel sees the ids and sizes of the whole range. The queue only orders the command.
 * CL_INVALID_DEVICE for a device of another context. CL_INVALID_VALUE if two have a PE in common.
 */
extern CL_API_ENTRY cl_int CL_API_CALL clEnqueueSplitKernelMANYCL(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size,
    cl_uint num_devices, const cl_device_id *devices, const cl_spread_properties_manycl *properties,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);
typedef cl_int(CL_API_CALL *clEnqueueSplitKernelMANYCL_fn)(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size,
    cl_uint num_devices, const cl_device_id *devices, const cl_spread_properties_manycl *properties,
    cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event);

/* One device's work-items: those whose global id in `dimension` is from `first` on. */
typedef struct _cl_split_part_manycl {
    cl_uint dimension;
    size_t first, size; /* the size is 0 if the device got nothing */
} cl_split_part_manycl;

/* Stores up to `capacity` of a split launch's parts, in the order of its devices, and how many
 * there are. Either pointer may be null. */
extern CL_API_ENTRY cl_int CL_API_CALL clGetEventSplitMANYCL(cl_event event, cl_uint capacity,
                                                             cl_split_part_manycl *parts,
                                                             cl_uint *count);
typedef cl_int(CL_API_CALL *clGetEventSplitMANYCL_fn)(cl_event event, cl_uint capacity,
                                                      cl_split_part_manycl *parts, cl_uint *count);

/* Runs a kernel on buffers in the host's memory. On an array with memory of its own, those that it
 * touches repeatedly are copied there first, and back if they are written.
 * CL_MEM_OBJECT_ALLOCATION_FAILURE if `properties` demands a copy for which there is no room. */
extern CL_API_ENTRY cl_int CL_API_CALL clEnqueuePlacedKernelMANYCL(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size,
    const cl_spread_properties_manycl *properties, cl_uint num_events_in_wait_list,
    const cl_event *event_wait_list, cl_event *event);
typedef cl_int(CL_API_CALL *clEnqueuePlacedKernelMANYCL_fn)(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size,
    const cl_spread_properties_manycl *properties, cl_uint num_events_in_wait_list,
    const cl_event *event_wait_list, cl_event *event);

/* Where a placed launch finds an argument, and how many of its bytes are copied. Either pointer may
 * be null. CL_INVALID_ARG_INDEX unless the argument was a buffer or an image. */
extern CL_API_ENTRY cl_int CL_API_CALL clGetEventPlacementMANYCL(cl_event event, cl_uint arg_index,
                                                                 cl_uint *placement,
                                                                 size_t *copied_size);
typedef cl_int(CL_API_CALL *clGetEventPlacementMANYCL_fn)(cl_event event, cl_uint arg_index,
                                                          cl_uint *placement, size_t *copied_size);

#define CL_PIPELINE_UPLOAD_MANYCL 1
#define CL_PIPELINE_DOWNLOAD_MANYCL 2

/* A transfer of a whole buffer. The work-items whose global id in the range's last dimension is i
 * use only its slices from i - halo to i + halo. */
typedef struct _cl_pipeline_transfer_manycl {
    cl_uint direction; /* one of the two above */
    cl_mem buffer;
    void *host_ptr;
    size_t slice_size; /* in bytes; 0 if any work-item may use any part */
    size_t halo;       /* in slices */
} cl_pipeline_transfer_manycl;

#define CL_PIPELINE_DEPTH_FIRST_MANYCL 1
#define CL_PIPELINE_BREADTH_FIRST_MANYCL 2

/* Does the uploads, the kernel and the downloads in up to `num_chunks` chunks, which overlap in
 * time. CL_MEM_COPY_OVERLAP if one chunk's transfer could spoil another's. */
extern CL_API_ENTRY cl_int CL_API_CALL clEnqueuePipelinedKernelMANYCL(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size,
    cl_uint num_chunks, cl_uint order, cl_uint num_transfers,
    const cl_pipeline_transfer_manycl *transfers, cl_uint num_events_in_wait_list,
    const cl_event *event_wait_list, cl_event *event);
typedef cl_int(CL_API_CALL *clEnqueuePipelinedKernelMANYCL_fn)(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size,
    cl_uint num_chunks, cl_uint order, cl_uint num_transfers,
    const cl_pipeline_transfer_manycl *transfers, cl_uint num_events_in_wait_list,
    const cl_event *event_wait_list, cl_event *event);

/* An argument that differs from set to set. The sets lie one after another, `size` bytes each: in
 * `values` for a value argument, and in `buffer` for a buffer argument. The other is null. */
typedef struct _cl_sweep_arg_manycl {
    cl_uint arg_index;
    size_t size;
    const void *values;
    cl_mem buffer;
} cl_sweep_arg_manycl;

#define CL_SWEEP_AUTO_MANYCL 0
#define CL_SWEEP_DATA_PARALLEL_MANYCL 1
#define CL_SWEEP_TASK_PARALLEL_MANYCL 2

/* Runs the kernel once for each set. Its other arguments are shared, and come from clSetKernelArg.
 * `mode_ret`, unless null, receives the mode that is used.
 * CL_INVALID_OPERATION if task-parallel is asked for and could change the results. */
extern CL_API_ENTRY cl_int CL_API_CALL clEnqueueSweepKernelMANYCL(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size,
    cl_uint num_sets, cl_uint num_swept_args, const cl_sweep_arg_manycl *swept_args, cl_uint mode,
    cl_uint *mode_ret, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
    cl_event *event);
typedef cl_int(CL_API_CALL *clEnqueueSweepKernelMANYCL_fn)(
    cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
    const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size,
    cl_uint num_sets, cl_uint num_swept_args, const cl_sweep_arg_manycl *swept_args, cl_uint mode,
    cl_uint *mode_ret, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
    cl_event *event);

#ifdef __cplusplus
}
#endif

#endif
