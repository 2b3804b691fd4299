/* The observer that MANYCL_CHECK turns on. It describes launches and transfers to the checker,
 * which knows no OpenCL object, and makes the checker's verdicts the outcomes of their events. */
#include "checker/checker.h"
#include "runtime/commands/pe_command.h"
#include "runtime/commands/transfer.h"
#include "runtime/objects/kernel.h"
#include "runtime/objects/svm.h"

#include <stdlib.h>
#include <string.h>

/* An object, so that a command which never runs frees it with all else that it holds. */
struct launch_checks {
    struct object object;
    struct checked_launch *launch; /* NULL once the checker has taken it over */
    const char *kernel_name;
};

static void destroy_checks(void *object) {
    struct launch_checks *checks = object;
    if (checks->launch)
        checked_launch_destroy(checks->launch);
    free(checks);
}

static const struct object_type checks_type = {"checks", CL_INVALID_VALUE, destroy_checks};

static struct checked_argument describe_memory(cl_mem memory) {
    return (struct checked_argument){
        .storage = owner_of_bytes(memory),
        .start = memory->data,
        .size = memory->size,
        .is_read_only = memory->flags & CL_MEM_READ_ONLY,
        .is_write_only = memory->flags & CL_MEM_WRITE_ONLY,
        .image = is_image(memory) ? &memory->image : NULL,
    };
}

/* For free, or NULL and a refusal. */
static struct checked_argument *describe_svm(cl_context context, size_t *count) {
    cl_mem *allocations = svm_retain_all(context, count);
    struct checked_argument *described = allocations ? allocate(*count, sizeof *described) : NULL;
    for (size_t i = 0; allocations && i < *count; i++) {
        if (described)
            described[i] = describe_memory(allocations[i]);
        release(allocations[i]);
    }
    free((void *)allocations);
    return described;
}

static struct checked_argument describe_argument(const struct kernel_parameter *parameter,
                                                 const struct argument *argument,
                                                 const char *block) {
    struct checked_argument described = {0};
    cl_mem memory = argument->memory;
    if (parameter->kind == PARAMETER_LOCAL) {
        described.size = argument->local_size;
        memcpy(&described.local_offset, block + parameter->offset, sizeof described.local_offset);
    } else if (memory) {
        described = describe_memory(memory);
        described.is_read_only |= parameter->access == ACCESS_READ_ONLY;
        described.is_write_only |= parameter->access == ACCESS_WRITE_ONLY;
    }
    return described;
}

static void release_code(void *code) {
    program_release(code);
}

static struct checked_launch *bind_launch(struct pe_command *command, cl_kernel kernel,
                                          const struct kernel_binding *binding,
                                          struct check_map *map) {
    const struct kernel_signature *signature = binding->signature;
    struct kernel_launch *launch = &command->launch.kernel;
    struct checked_argument *arguments =
        allocate(signature->parameter_count + 1, sizeof *arguments);
    size_t shared_count = 0;
    struct checked_argument *shared = describe_svm(command->event.context, &shared_count);
    struct checked_launch *checked = NULL;
    if (arguments && shared) {
        for (size_t i = 0; i < signature->parameter_count; i++)
            arguments[i] = describe_argument(&signature->parameters[i], &kernel->arguments[i],
                                             launch->arguments);
        unsigned pe_count = command->event.queue->device->root->pe_count;
        checked =
            checked_launch_create(&(struct checked_request){map, arguments, shared, shared_count,
                                                            pe_count, release_code, binding->code},
                                  launch);
    }
    free(arguments);
    free(shared);
    if (REQUIRE(checked, CL_OUT_OF_HOST_MEMORY, "there is no room to check this launch of %s",
                signature->name))
        program_retain(binding->code);
    return checked;
}

static bool attach_checks(struct pe_command *command, struct launch_origin origin) {
    if (!origin.variant)
        return true;
    struct launch_checks *checks = object_create(&checks_type, sizeof *checks);
    if (!checks)
        return false;
    command_hold(&command->event, checks);
    release(checks);
    command->event.notes.checks = checks;
    checks->kernel_name = origin.binding->signature->name;
    checks->launch =
        bind_launch(command, origin.kernel, origin.binding, variant_check_map(origin.variant));
    return checks->launch != NULL;
}

static void check_launch(struct pe_command *finished) {
    cl_event command = &finished->event;
    struct launch_checks *checks = command->notes.checks;
    if (!checks)
        return;
    struct checked_launch *launch = checks->launch;
    checks->launch = NULL;
    if (checker_finish_launch(launch, &command->notes.predecessors))
        return;
    command->outcome = CL_OUT_OF_RESOURCES;
    context_report(command->context, CL_OUT_OF_RESOURCES, "kernel %s failed its checks",
                   checks->kernel_name);
}

static struct checked_box describe_place(struct place place) {
    return (struct checked_box){place.memory ? owner_of_bytes(place.memory) : NULL, place.box.start,
                                place.box.row_pitch, place.box.slice_pitch};
}

static void check_transfer(cl_event command, struct place target, struct place source,
                           struct extent extent) {
    struct checked_transfer transfer = {describe_place(source), describe_place(target),
                                        extent.width, extent.rows, extent.slices};
    if (checker_finish_transfer(&transfer, &command->notes.predecessors))
        return;
    command->outcome = CL_OUT_OF_RESOURCES;
    context_report(command->context, CL_OUT_OF_RESOURCES, "a transfer raced with a kernel");
}

static void forget_memory(cl_mem memory) {
    checker_forget_storage(memory);
}

__attribute__((constructor)) static void offer_checking(void) {
    static const struct observer checking = {
        .is_for_checked_mode = true,
        .instrumentation = INSTRUMENT_CHECKS,
        .launch_made = attach_checks,
        .will_free = forget_memory,
        .has_run = check_launch,
        .has_copied = check_transfer,
    };
    observer_offer(&checking);
}
