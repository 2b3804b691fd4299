/* Gives each launch a footprint: its own, or that of an earlier launch of its kernel. */
#ifndef MANYCL_RUNTIME_RECORDER_SAMPLING_H
#define MANYCL_RUNTIME_RECORDER_SAMPLING_H

#include "runtime/commands/pe_command.h"

static inline bool is_memory(const struct kernel_parameter *parameter) {
    return parameter->kind == PARAMETER_BUFFER || parameter->kind >= PARAMETER_IMAGE_1D;
}

/* When the launch is made. */
void prepare_sample(struct pe_command *command, struct launch_origin origin,
                    uint64_t local_memory_size);

/* Before each batch. The first PE takes the sample, and the others wait, so that it sees the
 * buffers as they were when the launch began. */
void ensure_sample(struct pe_command *command);

#endif
