/* Binds the arguments of calls, and inlines them. */
#include "compiler/frontend/lower/lowering.h"

struct frame *new_frame(struct lowering *lowering, struct definition definition) {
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

void bind_value(struct lowering *lowering, struct frame *frame, size_t index, struct value value) {
    const struct variable *parameter = frame->definition.function->variables[index];
    struct place *place = &frame->variables[index];
    if (never_changes(parameter)) {
        *place = (struct place){.type = parameter->type, .values = value.parts};
    } else {
        *place = new_storage(lowering, parameter);
        write_place(lowering, place, value);
    }
}

void bind_place(struct lowering *lowering, struct frame *frame, size_t index, struct place source) {
    if (!is_aggregate(source.type)) {
        bind_value(lowering, frame, index, read_place(lowering, &source));
        return;
    }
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
        struct ir_object description = {.kind = function->is_library ? IR_GROUP_VARIABLE
                                                                     : IR_LOCAL_VARIABLE,
                                        .name = variable->name,
                                        .size = size_of_type(variable->type),
                                        .alignment = variable->alignment,
                                        .offset = base + variable->offset};
        frame->variables[i] =
            (struct place){.type = variable->type,
                           .object = ir_new_object(lowering->builder.kernel, description),
                           .space = SPACE_LOCAL};
    }
    if (function->is_kernel)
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

struct place run_frame(struct lowering *lowering, struct frame *frame) {
    const struct function *function = frame->definition.function;
    const struct type *type = function->type->target;
    bool needs_exit = !runs_to_its_end(function);
    if (function->is_kernel || function->footprint.has_collectives)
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

static struct place make_call(struct lowering *lowering, struct frame *frame) {
    struct callee *callee = find_callee(lowering, frame->definition);
    return callee ? call_for_real(lowering, callee, frame) : run_frame(lowering, frame);
}

struct place lower_call(struct lowering *lowering, const struct expression *call) {
    if (!lowering->frame->definition.unit->functions[call->function->index].function)
        return lower_undefined_call(lowering, call);
    struct frame *frame = frame_for(lowering, call->function);
    for (size_t i = 0; i < call->count; i++) {
        if (is_aggregate(call->list[i]->type))
            bind_place(lowering, frame, i, lower_place(lowering, call->list[i]));
        else
            bind_value(lowering, frame, i, lower_value(lowering, call->list[i]));
    }
    set_position(lowering, call->at);
    return make_call(lowering, frame);
}

/* Returns the parts of the result, or NULL if there is none. */
static struct ir_node **apply_builtin(struct lowering *lowering, const struct expression *call,
                                      const struct value *arguments) {
    if (call->function) {
        struct frame *frame = frame_for(lowering, call->function);
        for (size_t i = 0; i < call->count; i++)
            bind_value(lowering, frame, i, arguments[i]);
        return make_call(lowering, frame).values;
    }
    struct ir_node *scalars[BUILTIN_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < call->count; i++)
        scalars[i] = arguments[i].parts[0];
    return scalar_value(lowering, builtin_emit(&lowering->builder, call->overload, scalars)).parts;
}

/* `arguments` has room for as many again. */
static struct value apply_to_components(struct lowering *lowering, const struct expression *call,
                                        struct value *arguments) {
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

/* The price rides on the value's parts, so it is dropped or shared whenever they are. */
static struct value attach_price(struct lowering *lowering, const struct builtin_overload *overload,
                                 struct value value) {
    struct value priced = new_value(lowering, value.width);
    for (unsigned i = 0; i < value.width; i++) {
        struct ir_node *part = value.parts[i];
        uint64_t price =
            builtin_price(overload, value.width > 1 ? 1 : overload->choice.width, i == 0);
        struct ir_node pattern = {
            .opcode = IR_PRICE, .type = part->type, .operands = {part}, .bits = price};
        priced.parts[i] =
            price && !ir_is_constant(part) ? ir_build(&lowering->builder, &pattern) : part;
    }
    return priced;
}

struct value lower_builtin(struct lowering *lowering, const struct expression *call) {
    struct value *arguments = arena_array(lowering->arena, 2ULL * call->count, sizeof *arguments);
    for (size_t i = 0; i < call->count; i++)
        arguments[i] = lower_value(lowering, call->list[i]);
    set_position(lowering, call->at);
    if (lowering->builder.position.is_priced || !builtin_has_price(call->overload->builtin))
        return apply_to_components(lowering, call, arguments);
    if (is_void(call->type))
        arguments[0] = attach_price(lowering, call->overload, arguments[0]);
    lowering->builder.position.is_priced = true;
    struct value result = apply_to_components(lowering, call, arguments);
    lowering->builder.position.is_priced = false;
    return attach_price(lowering, call->overload, result);
}
