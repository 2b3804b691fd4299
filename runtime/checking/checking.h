/* Checked mode: hands launches and transfers to the checker, and its verdicts to their events. */
#ifndef MANYCL_RUNTIME_CHECKING_CHECKING_H
#define MANYCL_RUNTIME_CHECKING_CHECKING_H

#include "checker/checker.h"
#include "runtime/commands/pe_command.h"
#include "runtime/commands/transfer.h"
#include "runtime/objects/kernel.h"

/* MANYCL_CHECK, where every command can test it at no cost. The call sets it, for a new context. */
extern bool is_checking;
void checking_read_setting(void);

/* One launch's checks. Its command holds them, as it does its buffers. */
struct launch_checks;

/* For a launch that has its arguments and geometry. Returns NULL and a refusal on failure. */
struct launch_checks *checks_attach(struct pe_command *command, cl_kernel kernel,
                                    const struct kernel_binding *binding, struct check_map *map);

/* Once it has run. A fault becomes the event's outcome. */
void checks_conclude(struct launch_checks *checks, cl_event command);

/* Likewise for a transfer that has been performed. */
void check_transfer(cl_event command, struct place target, struct place source,
                    struct extent extent);

#endif
