/* Finds the place that an expression designates, and gives variables their storage. */
#include "compiler/frontend/lower/lowering.h"

struct place new_storage(struct lowering *lowering, const struct variable *variable) {
    if (lives_in_memory(variable))
        return new_object(lowering, variable->name, variable->type, variable->alignment);
    return new_temporary(lowering, variable->name, variable->type);
}

static const struct place *declare_private(struct lowering *lowering,
                                           const struct variable *variable) {
    struct place *place = &lowering->frame->variables[variable->index];
    if (!place->type)
        *place = new_storage(lowering, variable);
    return place;
}

void declare_early(struct lowering *lowering, const struct variable *variable) {
    if (variable->space != SPACE_PRIVATE || lowering->frame->variables[variable->index].type)
        return;
    const struct place *place = declare_private(lowering, variable);
    if (place->variables)
        copy_place(lowering, place, NULL);
}

static bool is_named_constant(const struct variable *variable) {
    return never_changes(variable) && is_scalar_integer(variable->type) &&
           !variable->type->qualifiers.is_volatile && variable->initializer.count == 1 &&
           variable->initializer.parts->value->is_constant;
}

void initialise_private(struct lowering *lowering, const struct variable *variable) {
    const struct initializer *initializer = &variable->initializer;
    /* Branches on it are then decided as they are built. */
    if (is_named_constant(variable) && !lowering->frame->variables[variable->index].type) {
        lowering->frame->variables[variable->index] =
            (struct place){.type = variable->type,
                           .values = lower_value(lowering, initializer->parts->value).parts};
        return;
    }
    const struct place *place = declare_private(lowering, variable);
    if (initializer->has_gaps || (!initializer->count && place->variables))
        copy_place(lowering, place, NULL);
    for (size_t i = 0; i < initializer->count; i++) {
        const struct initial_part *part = &initializer->parts[i];
        struct place target = part_of(lowering, *place, part->type, part->offset);
        if (part->value)
            lower_into(lowering, &target, part->value);
        else
            copy_place(lowering, &target, NULL);
    }
}

static struct ir_object *constant_object(struct lowering *lowering,
                                         const struct variable *variable) {
    struct ir_object description = {.kind = IR_CONSTANT_VARIABLE, .name = variable->name};
    /* Nothing has been placed yet when a constant expression is folded, so the index stands in. */
    if (!lowering->frame) {
        description.offset = variable->index;
        return ir_new_object(lowering->builder.kernel, description);
    }
    const struct placed_constant *placed =
        lowering->frame->definition.unit->constants[variable->index];
    struct ir_object **object = &lowering->constants[placed->number];
    if (!*object) {
        variable = placed->variable;
        description.size = size_of_variable(variable);
        description.alignment = variable->alignment;
        description.offset = placed->offset;
        description.bytes = variable->relocation_count ? NULL : variable->bytes;
        *object = ir_new_object(lowering->builder.kernel, description);
    }
    return *object;
}

struct place variable_place(struct lowering *lowering, const struct variable *variable) {
    if (variable->space != SPACE_CONSTANT)
        return lowering->frame->variables[variable->index];
    return (struct place){.object = constant_object(lowering, variable), .space = SPACE_CONSTANT};
}

static struct place element_place(struct lowering *lowering, const struct expression *element) {
    struct place place = lower_place(lowering, element->left);
    struct ir_node *index = lower_scalar(lowering, element->right);
    set_position(lowering, element->at);
    place.address = step_pointer(&lowering->builder, address_of_place(lowering, &place), index,
                                 element->right->type, size_of_type(element->type));
    place.offset = 0;
    limit_alignment(&place, element->left->type, size_of_type(element->type));
    return place;
}

static struct place swizzle_place(struct lowering *lowering, const struct expression *swizzle) {
    struct place place = lower_place(lowering, swizzle->left);
    uint8_t *components = arena_allocate(lowering->arena, swizzle->type->width);
    for (unsigned i = 0; i < swizzle->type->width; i++) {
        uint8_t chosen = swizzle->components[i];
        components[i] =
            place.components && chosen != NO_COMPONENT ? place.components[chosen] : chosen;
    }
    place.components = components;
    limit_alignment(&place, swizzle->left->type, 0);
    return place;
}

/* The target comes first, as in clang. */
static struct place assign_aggregate(struct lowering *lowering, const struct expression *assign) {
    struct place target = lower_place(lowering, assign->left);
    struct place source = lower_place(lowering, assign->right);
    set_position(lowering, assign->at);
    copy_place(lowering, &target, &source);
    return target;
}

static struct place value_place(struct lowering *lowering, const struct expression *expression) {
    const struct type *type = expression->type;
    if (!is_aggregate(type)) {
        struct place place = new_object(lowering, "temporary", type, alignment_of_type(type));
        lower_into(lowering, &place, expression);
        return place;
    }
    switch (expression->kind) {
    case EXPRESSION_READ: return lower_place(lowering, expression->left);
    case EXPRESSION_ASSIGN: return assign_aggregate(lowering, expression);
    case EXPRESSION_CALL: return lower_call(lowering, expression);
    case EXPRESSION_CONDITIONAL:
        return lower_branches(lowering, expression, lower_scalar(lowering, expression->left));
    default: /* a comma */
        lower_value(lowering, expression->left);
        return lower_place(lowering, expression->right);
    }
}

struct place lower_place(struct lowering *lowering, const struct expression *expression) {
    struct place place = {0};
    switch (expression->kind) {
    case EXPRESSION_LITERAL:
        if (expression->variable->space == SPACE_PRIVATE)
            initialise_private(lowering, expression->variable);
        place = variable_place(lowering, expression->variable);
        break;
    case EXPRESSION_VARIABLE: place = variable_place(lowering, expression->variable); break;
    case EXPRESSION_DEREFERENCE:
        place.address = lower_scalar(lowering, expression->left);
        place.space = expression->type->qualifiers.space;
        break;
    case EXPRESSION_MEMBER:
        place = lower_place(lowering, expression->left);
        place.offset += expression->offset;
        limit_alignment(&place, expression->left->type, expression->offset);
        break;
    case EXPRESSION_ELEMENT: place = element_place(lowering, expression); break;
    case EXPRESSION_SWIZZLE: place = swizzle_place(lowering, expression); break;
    default: return value_place(lowering, expression);
    }
    place.type = expression->type;
    return place;
}

void lower_into(struct lowering *lowering, const struct place *target,
                const struct expression *expression) {
    if (is_aggregate(expression->type)) {
        struct place source = lower_place(lowering, expression);
        copy_place(lowering, target, &source);
    } else {
        write_place(lowering, target, lower_value(lowering, expression));
    }
}
