/* Runs work-groups on a PE, and records when, and what their counters say. */
#ifndef MANYCL_RUNTIME_RECORDER_BATCHES_H
#define MANYCL_RUNTIME_RECORDER_BATCHES_H

#include "runtime/commands/pe_command.h"

/* For array_launch.call_entry. */
void record_batch(struct array_launch *launch, const struct kernel_code *code,
                  struct pe_context *pe, uint64_t first_group, uint64_t end_group);

#endif
