/* Lowers a kernel: its entry, whose arguments come from the argument block, and then its callees.
 */
#include "compiler/frontend/lower/lowering.h"
#include "compiler/ir/rewrite.h"

static void bind_argument(struct lowering *lowering, struct ir_object *block,
                          const struct kernel_parameter *argument, size_t index) {
    struct frame *frame = lowering->frame;
    const struct variable *parameter = frame->definition.function->variables[index];
    set_position(lowering, parameter->at);
    struct place in_block = {.type = unqualified_type(lowering->arena, parameter->type),
                             .object = block,
                             .offset = argument->offset,
                             .space = SPACE_CONSTANT};
    struct ir_object description = {.kind = argument->kind == PARAMETER_LOCAL ? IR_LOCAL_ARGUMENT
                                                                              : IR_BUFFER_ARGUMENT,
                                    .name = argument->name,
                                    .parameter = (uint32_t)index,
                                    .offset = argument->offset};
    if (ir_type_of(parameter->type) == IR_POINTER) {
        struct ir_object *object = ir_new_object(lowering->builder.kernel, description);
        bind_value(lowering, frame, index,
                   scalar_value(lowering, ir_address(&lowering->builder, object)));
    } else if (argument->kind == PARAMETER_BUFFER) {
        /* A sweep's signature passes a value by reference. */
        in_block.object = ir_new_object(lowering->builder.kernel, description);
        in_block.offset = 0;
        bind_place(lowering, frame, index, in_block);
    } else if (is_aggregate(parameter->type) && never_changes(parameter)) {
        struct ir_object part = {IR_ARGUMENT_BLOCK, argument->name, .size = argument->size,
                                 .offset = argument->offset};
        in_block.object = ir_new_object(lowering->builder.kernel, part);
        frame->variables[index] = in_block;
    } else {
        bind_place(lowering, frame, index, in_block);
    }
}

static void lower_entry(struct lowering *lowering, struct definition definition) {
    struct ir_kernel *kernel = lowering->builder.kernel;
    lowering->frame = new_frame(lowering, definition);
    struct ir_object *block =
        ir_new_object(kernel, (struct ir_object){.kind = IR_ARGUMENT_BLOCK, .name = "arguments"});
    for (size_t i = 0; i < definition.function->type->count; i++)
        bind_argument(lowering, block, &kernel->signature->parameters[i], i);
    set_position(lowering, definition.function->at);
    run_frame(lowering, lowering->frame);
}

struct ir_kernel *lower_whole_kernel(struct arena *arena, const struct linkage *linkage,
                                     size_t index, struct undefined_calls *undefined_calls,
                                     struct viewer *viewer) {
    const struct linked_kernel *linked = &linkage->kernels[index];
    struct ir_kernel *kernel = ARENA_NEW(arena, struct ir_kernel);
    *kernel = (struct ir_kernel){arena,
                                 arena_scratch(arena),
                                 &linkage->signatures[index],
                                 .flushes_denormals = linkage->signatures[index].flushes_denormals,
                                 .constant_data_size = linkage->constant_data_size,
                                 .function_count = (uint32_t)linked->callee_count + 1};
    struct lowering lowering = {.builder = {.kernel = kernel, .list = &kernel->body},
                                .arena = kernel->scratch,
                                .undefined_calls = undefined_calls,
                                .viewer = viewer,
                                .constants = arena_array(kernel->scratch, linkage->constant_count,
                                                         sizeof *lowering.constants)};
    struct callee *callees = list_callees(&lowering, linked, linkage->function_count);
    struct ir_node *entry = ir_function(&lowering.builder, IR_FUNCTION, 0);
    build_in(&lowering, &entry->body);
    lower_entry(&lowering, linked->definition);
    for (size_t i = 0; i < linked->callee_count; i++)
        lower_callee(&lowering, &callees[i]);
    splice_list(&lowering.shared_objects, &entry->body);
    entry->body = lowering.shared_objects;
    return kernel;
}

struct ir_kernel *lower_kernel(struct arena *arena, const struct linkage *linkage, size_t index) {
    return lower_whole_kernel(arena, linkage, index, NULL, NULL);
}

struct ir_kernel *lower_for_debugger(struct arena *arena, struct arena *lasting,
                                     const struct linkage *linkage, size_t index) {
    return lower_whole_kernel(arena, linkage, index, NULL, new_viewer(lasting));
}
