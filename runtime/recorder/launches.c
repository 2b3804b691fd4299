/* A kernel is described once, and each launch refers to that. */
#include "runtime/recorder/launches.h"

#include "abi/counters.h"
#include "runtime/commands/ndrange.h"
#include "runtime/objects/kernel.h"
#include "runtime/objects/memory.h"
#include "runtime/recorder/batches.h"
#include "runtime/recorder/journal.h"
#include "runtime/recorder/sampling.h"

#include <string.h>

static const struct kernel_signature native_signature = {.name = "native kernel"};

static void add_weights(struct record *record, const struct kernel_signature *signature,
                        const uint64_t *weights) {
    for (size_t i = 0; i < OPERATION_KIND_COUNT; i++)
        record_number(record, weights[i]);
    for (size_t i = 0; i < signature->parameter_count; i++)
        for (size_t j = 0; is_memory(&signature->parameters[i]) && j < TRAFFIC_MEASURE_COUNT; j++)
            record_number(record, weights[measures_before(i) + j]);
}

static uint64_t record_kernel(const struct kernel_signature *signature,
                              const struct counter_plan *plan) {
    uint64_t number = journal_new_number();
    size_t buffer_count = 0, text_length = strlen(signature->name);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        buffer_count += is_memory(&signature->parameters[i]);
        text_length += strlen(signature->parameters[i].name);
    }
    size_t weight_count = plan ? (plan->counter_count + 1) * plan->measure_count : 0;
    struct record record;
    if (!record_begin(&record, JOURNAL_KERNEL, number, 5 + buffer_count + weight_count,
                      text_length))
        return number;
    record_text(&record, signature->name);
    record_number(&record, plan != NULL);
    record_number(&record, buffer_count);
    for (size_t i = 0; i < signature->parameter_count; i++)
        if (is_memory(&signature->parameters[i]))
            record_text(&record, signature->parameters[i].name);
    record_number(&record, plan ? plan->counter_count : 0);
    record_number(&record, plan ? plan->flag_count : 0);
    for (size_t row = 0; plan && row <= plan->counter_count; row++)
        add_weights(&record, signature, plan->weights + row * plan->measure_count);
    record_end(&record);
    return number;
}

/* Variants have the same plan if the same dimensions are non-uniform. Threads that race here
 * describe a kernel twice. */
static uint64_t kernel_number(struct launch_origin origin, const struct pe_command *command) {
    static atomic_uint_fast64_t native_number;
    const struct counter_plan *plan = command->counters.plan;
    unsigned shape = non_uniform_dimensions(&command->launch.kernel);
    atomic_uint_fast64_t *number =
        origin.kernel
            ? &origin.kernel->bindings[origin.binding - origin.kernel->bindings].numbers[shape]
            : &native_number;
    if (!journal_knows(*number))
        *number =
            record_kernel(origin.kernel ? origin.binding->signature : &native_signature, plan);
    return *number;
}

static void add_buffer(struct record *record, struct launch_origin origin, size_t parameter) {
    cl_mem memory = origin.kernel->arguments[parameter].memory;
    struct run_buffer buffer = origin.placements
                                   ? origin.placements[parameter]
                                   : (struct run_buffer){.placement = memory_placement(memory),
                                                         .size = memory ? memory->size : 0};
    record_number(record, buffer.size);
    record_number(record, buffer.placement);
    record_number(record, buffer.is_overridden);
    record_number(record, memory && is_image(memory) ? memory->image.pixel_size : 1);
}

bool record_launch(struct pe_command *command, struct launch_origin origin) {
    command->launch.call_entry = record_batch;
    const struct kernel_signature *signature =
        origin.kernel ? origin.binding->signature : &native_signature;
    uint64_t kernel = kernel_number(origin, command);
    uint64_t local_memory_size =
        origin.kernel ? kernel_lay_out_local_memory(origin.kernel, signature, NULL) : 0;
    prepare_sample(command, origin, local_memory_size);
    unsigned reserved_count = command->reserved_count;
    unsigned pinned_count = origin.kernel && origin.kernel->pinned_pes ? reserved_count : 0;
    struct record record;
    if (!record_begin(&record, JOURNAL_LAUNCH, command->event.notes.number,
                      8 + pinned_count + 4 * signature->parameter_count, 0))
        return true;
    record_reference(&record, kernel);
    record_number(&record, command->launch.group_count);
    const uint64_t *size = command->launch.kernel.local_size;
    record_number(&record, larger_of(size[0] * size[1] * size[2], 1));
    record_number(&record, local_memory_size);
    record_number(&record, command->may_wait);
    record_number(&record, command->holds ? command->holds->own_count : 0);
    record_number(&record, reserved_count);
    record_number(&record, pinned_count);
    for (unsigned i = 0; i < pinned_count; i++)
        record_number(&record, origin.kernel->pinned_pes[i]);
    for (size_t i = 0; origin.kernel && i < signature->parameter_count; i++)
        if (is_memory(&signature->parameters[i]))
            add_buffer(&record, origin, i);
    record_end(&record);
    return true;
}
