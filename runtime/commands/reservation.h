/* A kernel's PE reservation, from the extension calls or from MANYCL_RESERVE, and its hold. */
#ifndef MANYCL_RUNTIME_COMMANDS_RESERVATION_H
#define MANYCL_RUNTIME_COMMANDS_RESERVATION_H

#include "runtime/commands/pe_command.h"
#include "runtime/objects/kernel.h"

/* That of a launch with no reservation. A native kernel has no name. */
void find_plain_demand(const char *kernel_name, cl_device_id device, struct pe_demand *demand);

/* What a launch on the device asks for. Refuses the call if the device cannot give that. */
bool find_pe_demand(cl_kernel kernel, cl_device_id device, struct pe_demand *demand);

#endif
