/* A kernel's PE reservation, from the extension calls or from MANYCL_RESERVE. */
#ifndef MANYCL_RUNTIME_RESERVATION_H
#define MANYCL_RUNTIME_RESERVATION_H

#include "runtime/kernel.h"
#include "runtime/pe_command.h"

/* What a launch on the device asks for. Refuses the call if the device cannot give that. */
bool find_pe_demand(cl_kernel kernel, cl_device_id device, struct pe_demand *demand);

#endif
