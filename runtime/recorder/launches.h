/* Records what a launch is, and then what its work-groups do. */
#ifndef MANYCL_RUNTIME_RECORDER_LAUNCHES_H
#define MANYCL_RUNTIME_RECORDER_LAUNCHES_H

#include "runtime/commands/pe_command.h"

bool record_launch(struct pe_command *command, struct launch_origin origin);

#endif
