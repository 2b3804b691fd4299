#include "runtime/objects/device.h"

#include "common/fork.h"
#include "common/log.h"
#include "runtime/named_holds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)MAX_PES <= (int)PE_SET_CAPACITY, "a PE set holds the largest array");

/* Each running kernel needs a thread. More kernels at once than this gain nothing on the host. */
enum { ELASTIC_LIMIT = 64 };

static struct _cl_device_id roots[MAX_DEVICES];
static unsigned root_count;

/* Each root's profile as it was given, and as it is at the root's present size. */
static struct profile given_profiles[MAX_DEVICES], sized_profiles[MAX_DEVICES];
static struct device_target targets[MAX_DEVICES];

/* Guards taking a root into use against changing its size. */
static struct lock configuration_lock;

static void forget_jobs(void) {
    for (unsigned i = 0; i < MAX_DEVICES; i++) {
        if (roots[i].scheduler)
            scheduler_reset(roots[i].scheduler);
        roots[i].wants_tick = roots[i].has_alarm_set = false;
    }
}

GUARD_AGAINST_FORK(configuration_lock, RANK_DEVICES, forget_jobs)

static void destroy_sub_device(void *object) {
    cl_device_id device = object;
    if (device->parent)
        device_end_use(device->parent);
    free(device->partition);
    free(device);
}

const struct object_type device_object_type = {"a device", CL_INVALID_DEVICE, destroy_sub_device};

static void set_pe_count(cl_device_id root, unsigned count) {
    *root->profile = given_profiles[root - roots];
    profile_resize(root->profile, count);
    root->pe_count = count;
    pe_set_fill(&root->pes, count);
}

/* MANYCL_PES has the last word on sizes, and the last profile serves any devices that remain. */
static void create_roots(void) {
    const struct settings *settings = settings_get();
    unsigned profile_count = load_device_profiles(given_profiles);
    root_count = (unsigned)larger_of(profile_count, settings->pe_list_length);
    for (unsigned i = 0; i < root_count; i++) {
        if (i >= profile_count)
            given_profiles[i] = given_profiles[i - 1];
        object_initialize(&roots[i].object, &device_object_type);
        roots[i].root = &roots[i];
        roots[i].profile = &sized_profiles[i];
        targets[i] = target_of_profile(&given_profiles[i]);
        roots[i].target = &targets[i];
        set_pe_count(&roots[i], i < settings->pe_list_length
                                    ? settings->pe_counts[i]
                                    : profile_pe_count(&given_profiles[i]));
    }
}

enum { ANY_TYPE = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR };

/* Some programs ask for a type. Others list all devices and read their types. */
static const struct {
    cl_device_type first, found_by;
} types[] = {
    [REPORT_AUTO] = {CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CPU},
    [REPORT_ACCELERATOR] = {CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_ACCELERATOR},
    [REPORT_CPU] = {CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_CPU},
    [REPORT_GPU] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_GPU},
    [REPORT_ANY] = {CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_GPU, ANY_TYPE},
};

/* A device has the type that it was last found by, or else its first: the specification allows only
 * one, and programs check that they got what they asked for. */
static _Atomic cl_device_type asked_type;

cl_device_type device_reported_type(void) {
    cl_device_type asked = asked_type;
    return asked ? asked : types[settings_get()->device_type].first;
}

cl_uint all_root_devices(cl_device_id *devices) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_roots);
    for (cl_uint i = 0; i < root_count; i++)
        devices[i] = &roots[i];
    return root_count;
}

cl_uint find_root_devices(cl_device_type type, cl_device_id *devices) {
    cl_device_type ours = types[settings_get()->device_type].found_by;
    cl_device_type known =
        CL_DEVICE_TYPE_DEFAULT | ANY_TYPE | (has_version_1_2() ? CL_DEVICE_TYPE_CUSTOM : 0);
    if (!REQUIRE(type == CL_DEVICE_TYPE_ALL || (type && !(type & ~known)), CL_INVALID_DEVICE_TYPE,
                 "device_type is 0x%llX", (unsigned long long)type) ||
        !REQUIRE(type & (ours | CL_DEVICE_TYPE_DEFAULT), CL_DEVICE_NOT_FOUND,
                 "device_type leaves out the devices' type, which MANYCL_DEVICE_TYPE can change"))
        return 0;
    cl_device_type asked = type & ours;
    if (devices && asked && (is_power_of_two(asked) || !(asked & device_reported_type())))
        asked_type = asked;
    cl_uint count = all_root_devices(devices ? devices : (cl_device_id[MAX_DEVICES]){0});
    return type & ours ? count : 1;
}

/* No error code can say which package is missing, so the user is told, once. */
static void refuse_start(const char *problem) {
    static char told[PROBLEM_SIZE];
    if (strcmp(told, problem) != 0)
        log_warn("the device is not available: %s", problem);
    snprintf(told, sizeof told, "%s", problem);
    refuse(CL_DEVICE_NOT_AVAILABLE, "%s", problem);
}

static bool start_array(cl_device_id root) {
    const struct array_driver *driver = device_driver(root);
    const struct jit_options *options =
        device_shares_addresses(root) ? NULL : jit_options(root->target);
    if (!REQUIRE(options || device_shares_addresses(root), CL_OUT_OF_HOST_MEMORY,
                 "the process has no room for the device's memory"))
        return false;
    if (!root->holds && !(root->holds = named_holds_create(&root->pes)))
        return false;
    if (!root->scheduler)
        root->scheduler =
            scheduler_create(root->pe_count, settings_get()->policy,
                             (unsigned)larger_of(ELASTIC_LIMIT, driver->useful_width()));
    char problem[PROBLEM_SIZE] = "";
    struct array_shape shape = {root->pe_count, root->target->room[IN_LOCAL],
                                options ? options->device_memory : NULL};
    if (!root->array)
        root->array = driver->start(shape, problem);
    if (root->array || !*problem)
        return REQUIRE(root->scheduler && root->array, CL_OUT_OF_HOST_MEMORY,
                       "no memory for an array of %u PEs", root->pe_count);
    refuse_start(problem);
    return false;
}

static void stop_array(cl_device_id root) {
    if (root->array)
        device_driver(root)->stop(root->array);
    scheduler_destroy(root->scheduler);
    named_holds_destroy(root->holds);
    root->holds = NULL;
    root->array = NULL;
    root->scheduler = NULL;
}

cl_device_id device_retain(cl_device_id device) {
    return device->parent ? retain(device) : device;
}

void device_release(cl_device_id device) {
    if (device->parent)
        release(device);
}

bool device_use(cl_device_id device) {
    lock_acquire(&configuration_lock);
    bool has_started = start_array(device->root);
    if (has_started)
        device->root->users++;
    lock_release(&configuration_lock);
    if (has_started)
        device_retain(device);
    return has_started;
}

void device_end_use(cl_device_id device) {
    cl_device_id root = device->root;
    device_release(device);
    root->users--;
}

cl_int clSetDevicePECountMANYCL(cl_device_id device, cl_uint count) {
    begin_call(__func__);
    if (!check_handle(device, &device_object_type, "device") ||
        !REQUIRE(!device->parent, CL_INVALID_DEVICE, "device is a sub-device") ||
        !REQUIRE(count >= 1 && count <= device_driver(device)->most_pes, CL_INVALID_VALUE,
                 "count is %u, not from 1 to %u", count, device_driver(device)->most_pes))
        return call_status();
    lock_acquire(&configuration_lock);
    bool is_unused = settled_count(&device->users) == 0;
    if (is_unused) {
        stop_array(device);
        set_pe_count(device, count);
    }
    lock_release(&configuration_lock);
    if (!is_unused)
        refuse(CL_INVALID_OPERATION, "a context or a sub-device uses device");
    return call_status();
}

static bool is_root(cl_device_id device) {
    return object_has_type(device, &device_object_type) && !device->parent;
}

cl_int clRetainDevice(cl_device_id device) {
    return is_root(device) ? CL_SUCCESS : retain_call(__func__, device, &device_object_type);
}

cl_int clReleaseDevice(cl_device_id device) {
    return is_root(device) ? CL_SUCCESS : release_call(__func__, device, &device_object_type);
}

cl_int clRetainDeviceEXT(cl_device_id device) {
    return clRetainDevice(device);
}

cl_int clReleaseDeviceEXT(cl_device_id device) {
    return clReleaseDevice(device);
}

cl_uint device_index(const cl_device_id *devices, cl_uint count, cl_device_id device) {
    for (; device; device = device->parent)
        for (cl_uint i = 0; i < count; i++)
            if (devices[i] == device)
                return i;
    return count;
}
