/* Dividing a device's PEs among sub-devices, by OpenCL 1.2 and by cl_ext_device_fission. */
#include "runtime/objects/device.h"

#include <stdlib.h>
#include <string.h>

typedef cl_device_partition_property property;

_Static_assert(sizeof(property) == sizeof(cl_device_partition_property_ext),
               "one reader serves both kinds of list");

/* The two calls differ only in their constants. */
struct dialect {
    property equally, by_counts, by_names;
    cl_int bad_count;
};

static const struct dialect core = {CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS, 0,
                                    CL_INVALID_DEVICE_PARTITION_COUNT};
static const struct dialect fission = {
    CL_DEVICE_PARTITION_EQUALLY_EXT, CL_DEVICE_PARTITION_BY_COUNTS_EXT,
    CL_DEVICE_PARTITION_BY_NAMES_EXT, CL_INVALID_PARTITION_COUNT_EXT};

/* Sub-devices take consecutive stretches of `pes`. */
struct partition {
    cl_device_id parent;
    const property *properties;
    size_t length; /* of the properties, without their terminator */
    unsigned count;
    uint16_t sizes[MAX_PES];
    pe_id pes[MAX_PES];
};

static bool divide_equally(struct partition *partition, const struct dialect *dialect) {
    property size = partition->properties[1], total = partition->parent->pe_count;
    /* The conformance tests of OpenCL 3.0 settle what older versions left open. */
    bool is_3_0 = dialect == &core && has_version_3_0();
    if (!REQUIRE(size >= 1 && size <= total,
                 is_3_0 && size > total ? dialect->bad_count : CL_INVALID_VALUE,
                 "properties asks for parts of %td PEs out of %td", size, total) ||
        !REQUIRE(size < total || !is_3_0, CL_DEVICE_PARTITION_FAILED,
                 "properties asks for parts as large as the device; divide it by counts for that"))
        return false;
    while (partition->count < total / size)
        partition->sizes[partition->count++] = (uint16_t)size;
    partition->length = 2;
    return true;
}

static bool divide_by_counts(struct partition *partition, const struct dialect *dialect) {
    property left = partition->parent->pe_count;
    for (const property *size = partition->properties + 1; *size != 0; left -= *size++) {
        if (!REQUIRE(*size > 0 && *size <= left, dialect->bad_count,
                     "properties asks for %td PEs when %td are left", *size, left))
            return false;
        partition->sizes[partition->count++] = (uint16_t)*size;
    }
    partition->length = partition->count + 2;
    return REQUIRE(partition->count > 0, dialect->bad_count, "properties lists no count");
}

/* Names count the parent's PEs from 0. */
static bool divide_by_names(struct partition *partition) {
    struct pe_set named;
    pe_set_clear(&named, partition->parent->root->pe_count);
    const property *name = partition->properties + 1;
    for (; *name != (property)CL_PARTITION_BY_NAMES_LIST_END_EXT; name++) {
        if (!REQUIRE(*name >= 0 && *name < partition->parent->pe_count &&
                         !pe_set_has(&named, partition->pes[*name]),
                     CL_INVALID_PARTITION_NAME_EXT,
                     "properties names PE %td, which is out of range or repeated", *name))
            return false;
        pe_set_add(&named, partition->pes[*name]);
    }
    unsigned size = pe_set_list_common(&named, &named, MAX_PES, partition->pes);
    partition->sizes[partition->count++] = (uint16_t)size;
    partition->length = size + 2;
    return REQUIRE(size > 0, CL_INVALID_PARTITION_NAME_EXT, "properties names no PE");
}

static bool divide(struct partition *partition, const struct dialect *dialect) {
    const struct pe_set *pes = &partition->parent->pes;
    pe_set_list_common(pes, pes, MAX_PES, partition->pes);
    property way = partition->properties[0];
    if (way == dialect->equally)
        return divide_equally(partition, dialect);
    if (way == dialect->by_counts)
        return divide_by_counts(partition, dialect);
    return REQUIRE(way && way == dialect->by_names, CL_INVALID_VALUE,
                   "properties starts with 0x%tX, which is not a way to divide this device", way) &&
           divide_by_names(partition);
}

static cl_device_id create_sub_device(const struct partition *partition, const pe_id *pes,
                                      unsigned pe_count) {
    cl_device_id device = object_create(&device_object_type, sizeof *device);
    if (!device)
        return NULL;
    device->partition_length = partition->length + 1;
    device->partition = allocate(device->partition_length, sizeof(property));
    if (!device->partition || !device_use(partition->parent)) {
        release(device);
        return NULL;
    }
    memcpy(device->partition, partition->properties, partition->length * sizeof(property));
    device->parent = partition->parent;
    device->root = partition->parent->root;
    device->pe_count = pe_count;
    pe_set_clear(&device->pes, device->root->pe_count);
    for (unsigned i = 0; i < pe_count; i++)
        pe_set_add(&device->pes, pes[i]);
    return device;
}

static bool create_all(const struct partition *partition, cl_uint capacity, cl_device_id *devices) {
    if (!REQUIRE(capacity >= partition->count, CL_INVALID_VALUE,
                 "out_devices has room for %u of %u sub-devices", capacity, partition->count))
        return false;
    const pe_id *pes = partition->pes;
    for (unsigned i = 0; i < partition->count; pes += partition->sizes[i++]) {
        devices[i] = create_sub_device(partition, pes, partition->sizes[i]);
        if (!devices[i]) {
            while (i > 0)
                release(devices[--i]);
            return false;
        }
    }
    return true;
}

static void create_sub_devices(const struct dialect *dialect, cl_device_id parent,
                               const property *properties, cl_uint capacity, cl_device_id *devices,
                               cl_uint *count) {
    if (!check_handle(parent, &device_object_type, "in_device") ||
        !REQUIRE(properties, CL_INVALID_VALUE, "properties is null") || !device_use(parent))
        return;
    struct partition *partition = allocate(1, sizeof *partition);
    if (partition) {
        partition->parent = parent;
        partition->properties = properties;
        if (divide(partition, dialect) && (!devices || create_all(partition, capacity, devices)) &&
            count)
            *count = partition->count;
    }
    free(partition);
    device_end_use(parent);
}

cl_int clCreateSubDevices(cl_device_id in_device, const cl_device_partition_property *properties,
                          cl_uint num_devices, cl_device_id *out_devices,
                          cl_uint *num_devices_ret) {
    begin_call(__func__);
    if (require_version_1_2())
        create_sub_devices(&core, in_device, properties, num_devices, out_devices, num_devices_ret);
    return call_status();
}

cl_int clCreateSubDevicesEXT(cl_device_id in_device,
                             const cl_device_partition_property_ext *properties,
                             cl_uint num_entries, cl_device_id *out_devices, cl_uint *num_devices) {
    begin_call(__func__);
    create_sub_devices(&fission, in_device, (const property *)properties, num_entries, out_devices,
                       num_devices);
    return call_status();
}
