#include "runtime/commands/reservation.h"

#include "common/log.h"
#include "runtime/named_holds.h"

#include <stdlib.h>

static bool can_meet(cl_device_id device, unsigned count, const pe_id *pinned_pes) {
    bool can = count <= device->pe_count;
    for (unsigned i = 0; can && pinned_pes && i < count; i++)
        can = pe_set_has(&device->pes, pinned_pes[i]);
    return can;
}

/* The view is large, and is left as it is unless there are holds. */
void find_plain_demand(const char *kernel_name, cl_device_id device, struct pe_demand *demand) {
    demand->reserved_count = 0;
    demand->pinned_pes = NULL;
    demand->kernel_name = kernel_name;
    demand->has_holds =
        named_holds_view(device->root->holds, kernel_name, &device->pes, &demand->holds);
}

bool find_pe_demand(cl_kernel kernel, cl_device_id device, struct pe_demand *demand) {
    find_plain_demand(kernel->signature->name, device, demand);
    if (kernel->reserved_count == 0 || settings_get()->policy == SCHEDULE_EXCLUSIVE)
        return true;
    demand->reserved_count = kernel->reserved_count;
    demand->pinned_pes = kernel->pinned_pes;
    unsigned most = demand->has_holds ? demand->holds.usable_count : device->pe_count;
    if (kernel->reserved_by_setting && demand->reserved_count > most) {
        static atomic_flag has_warned = ATOMIC_FLAG_INIT;
        if (!atomic_flag_test_and_set(&has_warned))
            log_warn("MANYCL_RESERVE asks for %u PEs for %s, but gets the %u that the device has%s",
                     demand->reserved_count, kernel->signature->name, most,
                     demand->has_holds ? " beside its holds" : "");
        demand->reserved_count = most;
    }
    return REQUIRE(can_meet(device, demand->reserved_count, demand->pinned_pes),
                   CL_OUT_OF_RESOURCES,
                   "the queue's device does not have the %u PEs that are reserved for %s",
                   demand->reserved_count, kernel->signature->name);
}

/* Takes over `pinned_pes`, which may be NULL. */
static void reserve(cl_kernel kernel, cl_uint count, pe_id *pinned_pes) {
    bool is_possible = false;
    for (cl_uint i = 0; i < kernel->program->device_count && !is_possible; i++)
        is_possible = can_meet(kernel->program->devices[i], count, pinned_pes);
    if (!REQUIRE(is_possible, CL_INVALID_VALUE, "none of the kernel's devices has %s%u PEs",
                 pinned_pes ? "those " : "", count)) {
        free(pinned_pes);
        return;
    }
    free(kernel->pinned_pes);
    kernel->pinned_pes = pinned_pes;
    kernel->reserved_count = count;
    kernel->reserved_by_setting = false;
}

cl_int clSetKernelPEReservationMANYCL(cl_kernel kernel, cl_uint count) {
    begin_call(__func__);
    if (check_kernel(kernel))
        reserve(kernel, count, NULL);
    return call_status();
}

static pe_id *copy_pes(cl_uint count, const cl_uint *pe_ids) {
    struct pe_set seen;
    pe_set_clear(&seen, MAX_PES);
    for (cl_uint i = 0; i < count; i++) {
        if (!REQUIRE(pe_ids[i] < MAX_PES && !pe_set_has(&seen, pe_ids[i]), CL_INVALID_VALUE,
                     "entry %u of pe_ids is %u, which is out of range or repeated", i, pe_ids[i]))
            return NULL;
        pe_set_add(&seen, pe_ids[i]);
    }
    pe_id *pes = allocate(count, sizeof *pes);
    if (pes)
        pe_set_list_common(&seen, &seen, count, pes);
    return pes;
}

cl_int clSetKernelPESetMANYCL(cl_kernel kernel, cl_uint count, const cl_uint *pe_ids) {
    begin_call(__func__);
    if (!check_kernel(kernel) || !REQUIRE(pe_ids || !count, CL_INVALID_VALUE, "pe_ids is null"))
        return call_status();
    pe_id *pes = count ? copy_pes(count, pe_ids) : NULL;
    if (pes || !count)
        reserve(kernel, count, pes);
    return call_status();
}

cl_int clSetDevicePEHoldMANYCL(cl_device_id device, const char *kernel_name, cl_uint count) {
    begin_call(__func__);
    if (check_handle(device, &device_object_type, "device") &&
        REQUIRE(kernel_name && *kernel_name, CL_INVALID_VALUE, "kernel_name is null or empty") &&
        device_use(device)) {
        named_holds_set(device->root->holds, kernel_name, count, &device->pes);
        device_end_use(device);
    }
    return call_status();
}
