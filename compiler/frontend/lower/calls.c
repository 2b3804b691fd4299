/* Inlines calls, and starts a kernel as one whose arguments come from the argument block. */
#include "compiler/frontend/lower/lowering.h"

#include <stddef.h>

static struct frame *new_frame(struct lowering *lowering, struct definition definition) {
    const struct function *function = definition.function;
    struct frame *frame = ARENA_NEW(lowering->arena, struct frame);
    frame->definition = definition;
    frame->variables =
        arena_array(lowering->arena, function->variable_count, sizeof *frame->variables);
    frame->targets =
        arena_array(lowering->arena, function->label_count + 1, sizeof *frame->targets);
    return frame;
}

static struct frame *frame_for(struct lowering *lowering, const struct function *callee) {
    return new_frame(lowering, lowering->frame->definition.unit->functions[callee->index]);
}

static bool never_changes(const struct variable *variable) {
    return !variable->is_written && !variable->is_address_taken;
}

static void bind_value(struct lowering *lowering, struct frame *frame, size_t index,
                       struct value value) {
    const struct variable *parameter = frame->definition.function->variables[index];
    struct place *place = &frame->variables[index];
    if (never_changes(parameter)) {
        *place = (struct place){.type = parameter->type, .values = value.parts};
    } else {
        *place = new_storage(lowering, parameter);
        write_place(lowering, place, value);
    }
}

static void bind_copy(struct lowering *lowering, struct frame *frame, size_t index,
                      struct place source) {
    frame->variables[index] = new_storage(lowering, frame->definition.function->variables[index]);
    copy_place(lowering, &frame->variables[index], &source);
}

static void place_local_variables(struct lowering *lowering, struct frame *frame) {
    const struct function *function = frame->definition.function;
    uint64_t base = round_up(lowering->local_size, KERNEL_MEMORY_ALIGNMENT);
    for (size_t i = 0; i < function->variable_count; i++) {
        const struct variable *variable = function->variables[i];
        if (variable->space != SPACE_LOCAL)
            continue;
        struct ir_object description = {.kind = IR_LOCAL_VARIABLE,
                                        .name = variable->name,
                                        .size = size_of_type(variable->type),
                                        .alignment = variable->alignment,
                                        .offset = base + variable->offset};
        frame->variables[i] =
            (struct place){.type = variable->type,
                           .object = ir_new_object(lowering->builder.kernel, description),
                           .space = SPACE_LOCAL};
    }
    lowering->local_size = base + function->footprint.local_size;
}

/* Whether control can leave only at the end, with the result made in the caller's own list. */
static bool runs_to_its_end(const struct function *function) {
    if (function->goto_count || function->body->has_labels)
        return false;
    if (!function->return_count)
        return is_void(function->type->target);
    const struct statement *last = function->body->body;
    while (last && last->next)
        last = last->next;
    return function->return_count == 1 && last && last->kind == STATEMENT_RETURN;
}

/* Inlines the body, once the parameters are bound. */
static struct place run_frame(struct lowering *lowering, struct frame *frame) {
    const struct function *function = frame->definition.function;
    const struct type *type = function->type->target;
    bool needs_exit = !runs_to_its_end(function);
    if (function->is_kernel)
        place_local_variables(lowering, frame);
    if (is_aggregate(type) || (needs_exit && !is_void(type)))
        frame->result = new_temporary(lowering, function->name, type);
    if (frame->result.variables)
        copy_place(lowering, &frame->result, NULL);

    struct frame *caller = lowering->frame;
    struct ir_builder outside = lowering->builder;
    lowering->frame = frame;
    if (needs_exit) {
        frame->exit = ir_statement(&lowering->builder, IR_BLOCK);
        build_in(lowering, &frame->exit->body);
    }
    lower_body(lowering);
    lowering->builder = outside;
    lowering->frame = caller;

    if (is_aggregate(type))
        return frame->result;
    if (frame->result.variables)
        frame->returned = read_place(lowering, &frame->result);
    return (struct place){.type = type, .values = frame->returned.parts};
}

struct place lower_call(struct lowering *lowering, const struct expression *call) {
    struct frame *frame = frame_for(lowering, call->function);
    for (size_t i = 0; i < call->count; i++) {
        if (is_aggregate(call->list[i]->type))
            bind_copy(lowering, frame, i, lower_place(lowering, call->list[i]));
        else
            bind_value(lowering, frame, i, lower_value(lowering, call->list[i]));
    }
    set_position(lowering, call->at);
    return run_frame(lowering, frame);
}

/* Returns the parts of the result, or NULL if there is none. */
static struct ir_node **apply_builtin(struct lowering *lowering, const struct expression *call,
                                      const struct value *arguments) {
    if (call->function) {
        struct frame *frame = frame_for(lowering, call->function);
        for (size_t i = 0; i < call->count; i++)
            bind_value(lowering, frame, i, arguments[i]);
        return run_frame(lowering, frame).values;
    }
    struct ir_node *scalars[BUILTIN_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < call->count; i++)
        scalars[i] = arguments[i].parts[0];
    return scalar_value(lowering, builtin_emit(&lowering->builder, call->overload, scalars)).parts;
}

struct value lower_builtin(struct lowering *lowering, const struct expression *call) {
    struct value *arguments = arena_array(lowering->arena, 2ULL * call->count, sizeof *arguments);
    for (size_t i = 0; i < call->count; i++)
        arguments[i] = lower_value(lowering, call->list[i]);
    set_position(lowering, call->at);
    unsigned width = is_void(call->type) ? 0 : call->type->width;
    if (!call->overload->by_component || !width)
        return (struct value){apply_builtin(lowering, call, arguments), width};
    struct value result = new_value(lowering, width), *components = arguments + call->count;
    for (unsigned component = 0; component < width; component++) {
        for (size_t i = 0; i < call->count; i++)
            components[i] =
                (struct value){arguments[i].parts + (arguments[i].width > 1 ? component : 0), 1};
        result.parts[component] = apply_builtin(lowering, call, components)[0];
    }
    return result;
}

static void write_field(struct lowering *lowering, struct place request, const struct type *type,
                        uint64_t offset, struct ir_node *node) {
    struct place field = part_of(lowering, request, type, offset);
    write_place(lowering, &field, scalar_value(lowering, node));
}

static void write_number(struct lowering *lowering, struct place request, enum element_kind element,
                         uint64_t offset, uint64_t number) {
    write_field(lowering, request, scalar_of(element), offset,
                ir_constant(&lowering->builder, IR_I32, number));
}

static uint64_t printed_size(const struct type *type) {
    return sizeof(struct printf_argument) + type->width * sizeof(uint64_t);
}

static void write_printed(struct lowering *lowering, struct place argument, const struct type *type,
                          struct value value) {
    write_number(lowering, argument, ELEMENT_UCHAR, offsetof(struct printf_argument, element),
                 type->element);
    write_number(lowering, argument, ELEMENT_UCHAR, offsetof(struct printf_argument, width),
                 type->width);
    write_number(lowering, argument, ELEMENT_UCHAR, offsetof(struct printf_argument, is_pointer),
                 is_pointer(type));
    const struct type *word = wide_pointer(lowering);
    if (!is_pointer(type))
        word = scalar_of(is_floating(type) ? ELEMENT_DOUBLE : ELEMENT_LONG);
    for (unsigned i = 0; i < value.width; i++)
        write_field(lowering, argument, word, sizeof(struct printf_argument) + i * sizeof(uint64_t),
                    convert_scalar(&lowering->builder, value.parts[i], type, word));
}

struct value lower_printf(struct lowering *lowering, const struct expression *call) {
    uint64_t size = sizeof(struct printf_request);
    for (size_t i = 1; i < call->count; i++)
        size += printed_size(call->list[i]->type);
    const struct type *bytes = array_type(lowering->arena, scalar_of(ELEMENT_UCHAR), size);
    struct place request = new_object(lowering, "printf", bytes, sizeof(uint64_t));

    write_field(lowering, request, wide_pointer(lowering), offsetof(struct printf_request, format),
                lower_scalar(lowering, call->list[0]));
    write_number(lowering, request, ELEMENT_UINT, offsetof(struct printf_request, argument_count),
                 call->count - 1);
    struct place argument = part_of(lowering, request, bytes, sizeof(struct printf_request));
    for (size_t i = 1; i < call->count; i++) {
        write_printed(lowering, argument, call->list[i]->type,
                      lower_value(lowering, call->list[i]));
        argument.offset += printed_size(call->list[i]->type);
    }
    set_position(lowering, call->at);
    ir_host_call(&lowering->builder, &builtin_printf, address_of_place(lowering, &request));
    struct place result =
        part_of(lowering, request, call->type, offsetof(struct printf_request, result));
    return read_place(lowering, &result);
}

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
                                    .offset = argument->offset};
    if (ir_type_of(parameter->type) == IR_POINTER) {
        struct ir_object *object = ir_new_object(lowering->builder.kernel, description);
        bind_value(lowering, frame, index,
                   scalar_value(lowering, ir_address(&lowering->builder, object)));
    } else if (argument->kind == PARAMETER_BUFFER) {
        /* A sweep's signature passes a value by reference. */
        in_block.object = ir_new_object(lowering->builder.kernel, description);
        in_block.offset = 0;
        if (is_aggregate(parameter->type))
            bind_copy(lowering, frame, index, in_block);
        else
            bind_value(lowering, frame, index, read_place(lowering, &in_block));
    } else if (!is_aggregate(parameter->type)) {
        bind_value(lowering, frame, index, read_place(lowering, &in_block));
    } else if (never_changes(parameter)) {
        struct ir_object part = {IR_ARGUMENT_BLOCK, argument->name, .size = argument->size,
                                 .offset = argument->offset};
        in_block.object = ir_new_object(lowering->builder.kernel, part);
        frame->variables[index] = in_block;
    } else {
        bind_copy(lowering, frame, index, in_block);
    }
}

struct ir_kernel *lower_kernel(struct arena *arena, const struct linkage *linkage, size_t index) {
    const struct kernel_signature *signature = &linkage->signatures[index];
    struct ir_kernel *kernel = ir_new_kernel(arena, signature->name);
    kernel->flushes_denormals = signature->flushes_denormals;
    kernel->constant_data_size = linkage->constant_data_size;
    struct lowering lowering = {
        .builder = {.kernel = kernel, .list = &kernel->body},
        .arena = arena,
        .constants = arena_array(arena, linkage->constant_count, sizeof *lowering.constants)};
    lowering.frame = new_frame(&lowering, linkage->kernels[index]);
    struct ir_object *block =
        ir_new_object(kernel, (struct ir_object){.kind = IR_ARGUMENT_BLOCK, .name = "arguments"});
    for (size_t i = 0; i < linkage->kernels[index].function->type->count; i++)
        bind_argument(&lowering, block, &signature->parameters[i], i);
    set_position(&lowering, linkage->kernels[index].function->at);
    run_frame(&lowering, lowering.frame);
    return kernel;
}
