/* Devices. A root device is one PE array; a sub-device is some of its PEs. */
#ifndef MANYCL_RUNTIME_OBJECTS_DEVICE_H
#define MANYCL_RUNTIME_OBJECTS_DEVICE_H

#include "common/settings.h"
#include "runtime/object.h"
#include "runtime/target.h"
#include "scheduler/scheduler.h"

enum {
    DEVICE_ALIGNMENT = KERNEL_MEMORY_ALIGNMENT,
    DEVICE_ARGUMENTS_SIZE = 4096,
    DEVICE_IMAGE_2D_SIZE = 16384,
    DEVICE_IMAGE_3D_SIZE = 2048,
    DEVICE_IMAGE_LAYERS = 2048,
    DEVICE_QUEUE_PROPERTIES = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
};

struct _cl_device_id {
    struct object object;
    cl_device_id root, parent; /* a root is its own root, and has no parent */
    struct pe_set pes;         /* numbered as in the root; fixed while the root is in use */
    atomic_uint pe_count;
    atomic_uint users;       /* of a root: see device_use */
    struct profile *profile; /* of a root: see device_profile */
    const struct device_target *target;
    atomic_uint_fast64_t allocated; /* of a root whose target counts it: bytes of memory objects */

    /* Of a sub-device: the properties that made it, with their terminator. */
    cl_device_partition_property *partition;
    size_t partition_length;

    /* Of a root that is in use. The graph's lock guards the scheduler and its ticks. */
    struct array *array;
    struct named_holds *holds;
    struct scheduler *scheduler;
    struct array_alarm alarm;
    bool wants_tick, has_alarm_set;
};

extern const struct object_type device_object_type;

static inline const struct device_target *device_target(cl_device_id device) {
    return device->root->target;
}

/* The only way to the PEs. */
static inline const struct array_driver *device_driver(cl_device_id device) {
    return device_target(device)->driver;
}

/* The profile of the device's root, at the root's size. It is fixed while the root is in use. */
static inline const struct profile *device_profile(cl_device_id device) {
    return device->root->profile;
}

/* Whether a pointer means the same on the device as on the host, as shared virtual memory needs. */
static inline bool device_shares_addresses(cl_device_id device) {
    return device_target(device)->pointer_size == sizeof(void *);
}

static inline bool device_runs_host_functions(cl_device_id device) {
    return !device_driver(device)->toolchain;
}

/* Stores up to MAX_DEVICES and returns how many. */
cl_uint all_root_devices(cl_device_id *devices);

/* What every device says that it is. */
cl_device_type device_reported_type(void);

/* Stores up to MAX_DEVICES and returns how many. With none, the call has been refused. With null
 * `devices` it only counts, as loaders do for every type. */
cl_uint find_root_devices(cl_device_type type, cl_device_id *devices);

/* Only sub-devices are counted. */
cl_device_id device_retain(cl_device_id device);
void device_release(cl_device_id device);

/* Contexts and sub-devices use a device: they retain it, and keep its PE count from changing.
 * device_use may refuse the call. */
bool device_use(cl_device_id device);
void device_end_use(cl_device_id device);

/* Pixels in the largest 1D image. Beyond 2^24, a float cannot address every one. */
static inline size_t image_buffer_size(uint64_t largest_allocation) {
    return smaller_of(largest_allocation / sizeof(cl_float4), 1 << 24);
}

/* The place in `devices` of the device, or else of its nearest ancestor, or else `count`. */
cl_uint device_index(const cl_device_id *devices, cl_uint count, cl_device_id device);

#endif
