/* Calls that are not inlined. Scalars and vectors go in and out through static variables, and
 * aggregates through private objects that the entry declares. */
#include "compiler/frontend/lower/lowering.h"

static size_t number_of(struct definition definition) {
    return definition.unit->first_function + definition.function->index;
}

struct callee *list_callees(struct lowering *lowering, const struct linked_kernel *kernel,
                            size_t function_count) {
    if (kernel->callee_count == 0)
        return NULL;
    struct callee *callees = arena_array(lowering->arena, kernel->callee_count, sizeof *callees);
    lowering->callees = arena_array(lowering->arena, function_count, sizeof *lowering->callees);
    for (unsigned i = 0; i < kernel->callee_count; i++) {
        callees[i] = (struct callee){kernel->callees[i], .number = i + 1};
        lowering->callees[number_of(kernel->callees[i])] = &callees[i];
    }
    return callees;
}

struct callee *find_callee(const struct lowering *lowering, struct definition definition) {
    return lowering->callees ? lowering->callees[number_of(definition)] : NULL;
}

static struct place new_shared_place(struct lowering *lowering, const char *name,
                                     const struct type *type, bool is_result) {
    struct place place = {.type = unqualified_type(lowering->arena, type)};
    if (is_aggregate(type)) {
        struct ir_list *outer = build_in(lowering, &lowering->shared_objects);
        place = new_temporary(lowering, name, place.type);
        build_in(lowering, outer);
        return place;
    }
    place.variables = arena_array(lowering->arena, type->width, sizeof *place.variables);
    for (unsigned i = 0; !is_void(type) && i < type->width; i++) {
        place.variables[i] = ir_new_static(lowering->builder.kernel, ir_type_of(type), name);
        place.variables[i]->is_result = is_result;
    }
    return place;
}

static void make_places(struct lowering *lowering, struct callee *callee) {
    const struct function *function = callee->definition.function;
    callee->parameters = arena_array(lowering->arena, function->type->count, sizeof(struct place));
    for (size_t i = 0; i < function->type->count; i++)
        callee->parameters[i] = new_shared_place(lowering, function->variables[i]->name,
                                                 function->variables[i]->type, false);
    callee->result = new_shared_place(lowering, function->name, function->type->target, true);
}

struct place call_for_real(struct lowering *lowering, struct callee *callee,
                           const struct frame *frame) {
    const struct function *function = callee->definition.function;
    const struct type *type = function->type->target;
    if (!callee->parameters)
        make_places(lowering, callee);
    for (size_t i = 0; i < function->type->count; i++)
        copy_place(lowering, &callee->parameters[i], &frame->variables[i]);
    callee->is_priced |= lowering->builder.position.is_priced;
    ir_function(&lowering->builder, IR_CALL, callee->number);
    if (!is_aggregate(type))
        return (struct place){
            .type = type,
            .values = is_void(type) ? NULL : read_place(lowering, &callee->result).parts};
    struct place result = new_temporary(lowering, function->name, type);
    copy_place(lowering, &result, &callee->result);
    return result;
}

void lower_callee(struct lowering *lowering, const struct callee *callee) {
    const struct function *function = callee->definition.function;
    if (!callee->parameters)
        return; /* all its calls were in code that cannot run */
    struct frame *frame = lowering->frame = new_frame(lowering, callee->definition);
    set_position(lowering, function->at);
    lowering->builder.position.is_priced = callee->is_priced;
    build_in(lowering, &lowering->builder.kernel->body);
    build_in(lowering, &ir_function(&lowering->builder, IR_FUNCTION, callee->number)->body);
    for (size_t i = 0; i < function->type->count; i++)
        bind_place(lowering, frame, i, callee->parameters[i]);
    struct place result = run_frame(lowering, frame);
    if (!is_void(function->type->target))
        copy_place(lowering, &callee->result, &result);
}
