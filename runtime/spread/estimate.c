#include "runtime/spread/estimate.h"

#include "runtime/objects/memory.h"

#include <stdlib.h>

/* For each work-item of a C function: neither light nor heavy. */
enum { ASSUMED_OPERATIONS = 256 };

bool analyse_launch(struct settled_launch *launch, cl_device_id device) {
    const struct kernel_binding *binding = kernel_binding_for(launch->kernel, device);
    launch->analysis = binding->code ? analyse_kernel(binding->code, binding->index) : NULL;
    return REQUIRE(launch->analysis || !binding->code, CL_OUT_OF_HOST_MEMORY,
                   "no memory to analyse %s", binding->signature->name);
}

static struct work_estimate *assume_work(const struct settled_launch *launch,
                                         const uint64_t *memory_sizes) {
    size_t count = launch->kernel->signature->parameter_count;
    struct work_estimate *estimate =
        calloc(1, sizeof *estimate + count * sizeof(struct argument_estimate));
    if (!estimate)
        return NULL;
    estimate->operations[OPERATION_INTEGER] = ASSUMED_OPERATIONS;
    estimate->is_guess = true;
    for (unsigned d = 0; d < 3; d++)
        if (launch->whole.group_count[d] > 1)
            estimate->cut_dimension = d;
    for (size_t i = 0; i < count; i++)
        estimate->arguments[i].end_byte = memory_sizes[i];
    return estimate;
}

struct work_estimate *estimate_launch(const struct settled_launch *launch,
                                      const struct group_box *box) {
    cl_kernel kernel = launch->kernel;
    uint64_t *memory_sizes = allocate(kernel->signature->parameter_count + 1, sizeof *memory_sizes);
    if (!memory_sizes)
        return NULL;
    for (size_t i = 0; i < kernel->signature->parameter_count; i++)
        memory_sizes[i] = kernel->arguments[i].memory ? kernel->arguments[i].memory->size : 0;
    struct work_estimate *estimate =
        launch->analysis ? estimate_work(launch->analysis, &launch->whole, memory_sizes, box)
                         : assume_work(launch, memory_sizes);
    free(memory_sizes);
    if (!estimate)
        refuse(CL_OUT_OF_HOST_MEMORY, "no memory to estimate %s", kernel->signature->name);
    return estimate;
}

struct group_box slices_of(const struct kernel_launch *whole, unsigned dimension, uint64_t first,
                           uint64_t count) {
    const uint64_t *groups = whole->group_count;
    struct group_box box = {.count = {groups[0], groups[1], groups[2]}};
    box.first[dimension] = first;
    box.count[dimension] = count;
    return box;
}
