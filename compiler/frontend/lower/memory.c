/* Reading, writing and copying places. Aggregates go field by field, with each field's own type,
 * so that the passes can turn them into variables. */
#include "compiler/frontend/lower/lowering.h"

struct place new_object(struct lowering *lowering, const char *name, const struct type *type,
                        uint64_t alignment) {
    struct ir_object *object =
        ir_new_object(lowering->builder.kernel, (struct ir_object){.kind = IR_PRIVATE_VARIABLE,
                                                                   .name = name,
                                                                   .size = size_of_type(type),
                                                                   .alignment = alignment});
    ir_declare_object(&lowering->builder, object);
    return (struct place){.type = type, .object = object};
}

struct place new_temporary(struct lowering *lowering, const char *name, const struct type *type) {
    if (is_aggregate(type))
        return new_object(lowering, name, type, alignment_of_type(type));
    struct place place = {.type = type};
    place.variables = arena_array(lowering->arena, type->width, sizeof *place.variables);
    for (unsigned i = 0; i < type->width; i++) {
        place.variables[i] = ir_new_variable(lowering->builder.kernel, ir_type_of(type), name);
        ir_declare(&lowering->builder, place.variables[i]);
    }
    return place;
}

/* The largest power of two that divides both. A zero sets no limit. */
static uint64_t common_alignment(uint64_t a, uint64_t b) {
    return (a | b) & (0 - (a | b));
}

void limit_alignment(struct place *place, const struct type *whole, uint64_t step) {
    place->most_alignment =
        common_alignment(place->most_alignment, alignment_of_type(whole) | step);
}

struct place part_of(struct lowering *lowering, struct place whole, const struct type *type,
                     uint64_t offset) {
    struct qualifiers inherited = {.is_volatile = whole.type->qualifiers.is_volatile};
    limit_alignment(&whole, whole.type, offset);
    whole.type = qualified_type(lowering->arena, type, inherited);
    whole.offset += offset;
    return whole;
}

static struct ir_node *address_within(struct lowering *lowering, const struct place *place,
                                      uint64_t offset) {
    struct ir_builder *builder = &lowering->builder;
    struct ir_node *base = place->address ? place->address : ir_address(builder, place->object);
    offset += place->offset;
    return offset ? ir_immediate(builder, IR_OFFSET, base, offset) : base;
}

struct ir_node *address_of_place(struct lowering *lowering, const struct place *place) {
    return address_within(lowering, place, 0);
}

/* Whether the components lie side by side, in order. If not, each is an access of its own. */
static bool is_contiguous(const struct place *place) {
    for (unsigned i = 0; place->components && i < place->type->width; i++)
        if (place->components[i] != place->components[0] + i ||
            place->components[i] == NO_COMPONENT)
            return false;
    return true;
}

static struct ir_access access_to(const struct lowering *lowering, const struct place *place,
                                  uint64_t component) {
    const struct type *type = place->type;
    struct ir_access access = {.space = place->space,
                               .size = (uint8_t)element_size(type),
                               .is_volatile = type->qualifiers.is_volatile || type->is_atomic,
                               .part_count = 1,
                               .is_raw = place->is_raw};
    if (is_contiguous(place)) {
        access.part = (uint8_t)(component - (place->components ? place->components[0] : 0));
        access.part_count = (uint8_t)type->width;
    }
    if (place->object && place->object->kind == IR_GROUP_VARIABLE)
        access.part = access.part_count = 0;
    /* Built-ins such as vload3 access three elements with no padding. */
    access.is_padded = !place->components && type->width == 3 && lowering->frame &&
                       !lowering->frame->definition.function->is_library;
    uint64_t natural = place->components ? access.size : size_of_type(type);
    access.alignment =
        (uint8_t)common_alignment(place->most_alignment, alignment_of_type(type) | natural);
    return access;
}

static bool is_stored_as_uint(const struct type *type) {
    return type->element == ELEMENT_BOOL || type->pointer_size == 4;
}

static struct ir_node *load_component(struct lowering *lowering, const struct place *place,
                                      uint64_t component) {
    struct ir_builder *builder = &lowering->builder;
    struct ir_access access = access_to(lowering, place, component);
    struct ir_node *address = address_within(lowering, place, component * access.size);
    enum ir_type type = is_stored_as_uint(place->type) ? IR_I32 : ir_type_of(place->type);
    struct ir_node *loaded = fold_load(lowering, type, access.size, address);
    if (!loaded)
        loaded = ir_load(builder, type, access, address);
    if (is_stored_as_uint(place->type))
        return convert_scalar(builder, loaded, scalar_of(ELEMENT_UINT), place->type);
    return is_signed(place->type) ? narrow(builder, place->type, loaded) : loaded;
}

static void store_component(struct lowering *lowering, const struct place *place,
                            uint64_t component, struct ir_node *node) {
    struct ir_builder *builder = &lowering->builder;
    struct ir_access access = access_to(lowering, place, component);
    if (is_stored_as_uint(place->type))
        node = convert_scalar(builder, node, place->type, scalar_of(ELEMENT_UINT));
    ir_store(builder, access, address_within(lowering, place, component * access.size), node);
}

struct value read_place(struct lowering *lowering, const struct place *place) {
    struct value value = new_value(lowering, place->type->width);
    for (unsigned i = 0; i < value.width; i++) {
        unsigned component = place->components ? place->components[i] : i;
        if (component == NO_COMPONENT)
            value.parts[i] = ir_constant(&lowering->builder, ir_type_of(place->type), 0);
        else if (place->values)
            value.parts[i] = place->values[component];
        else if (place->variables)
            value.parts[i] = ir_get(&lowering->builder, place->variables[component]);
        else
            value.parts[i] = load_component(lowering, place, component);
    }
    return value;
}

void write_place(struct lowering *lowering, const struct place *place, struct value value) {
    for (unsigned i = 0; i < value.width; i++) {
        unsigned component = place->components ? place->components[i] : i;
        if (component == NO_COMPONENT)
            continue;
        if (place->variables)
            ir_set(&lowering->builder, place->variables[component], value.parts[i]);
        else
            store_component(lowering, place, component, value.parts[i]);
    }
}

static void copy_part(struct lowering *lowering, const struct place *target,
                      const struct place *source, const struct type *type, uint64_t offset) {
    struct place to = part_of(lowering, *target, type, offset), from;
    if (source)
        from = part_of(lowering, *source, type, offset);
    copy_place(lowering, &to, source ? &from : NULL);
}

/* The widest unsigned integer, up to `widest` bytes, that the whole type is made of. */
static const struct type *word_type(const struct type *type, uint64_t widest) {
    static const uint8_t by_size[] = {
        [1] = ELEMENT_UCHAR, [2] = ELEMENT_USHORT, [4] = ELEMENT_UINT, [8] = ELEMENT_ULONG};
    const struct type *inner = innermost_type(type);
    uint64_t size = inner->record ? inner->record->alignment : element_size(inner);
    return scalar_of(by_size[smaller_of(size, widest)]);
}

static struct place moved_by(struct lowering *lowering, const struct place *place,
                             struct ir_node *index, const struct type *word) {
    struct place moved = *place;
    moved.address = step_pointer(&lowering->builder, address_of_place(lowering, place), index,
                                 scalar_of(ELEMENT_INT), size_of_type(word));
    moved.offset = 0;
    moved.is_raw |= innermost_type(place->type)->record || innermost_type(place->type)->width == 3;
    return moved;
}

static void copy_in_loop(struct lowering *lowering, const struct place *target,
                         const struct place *source) {
    struct ir_builder *builder = &lowering->builder;
    const struct type *word = word_type(target->type, sizeof(uint64_t));
    uint64_t count = size_of_type(target->type) / size_of_type(word);
    enum ir_type counter_type = count <= INT32_MAX ? IR_I32 : IR_I64;
    struct ir_variable *counter = ir_new_variable(builder->kernel, counter_type, NULL);
    ir_declare(builder, counter);
    ir_set(builder, counter, ir_constant(builder, counter_type, 0));

    struct ir_node *loop = ir_statement(builder, IR_LOOP);
    struct ir_list *outer = build_in(lowering, &loop->body);
    struct ir_node *index = ir_get(builder, counter);
    ir_break_if(builder, ir_unary(builder, IR_NOT, ir_immediate(builder, IR_LESS, index, count)),
                loop);
    struct place to = moved_by(lowering, target, index, word), from;
    if (source)
        from = moved_by(lowering, source, index, word);
    copy_part(lowering, &to, source ? &from : NULL, word, 0);
    ir_set(builder, counter, ir_immediate(builder, IR_ADD, index, 1));
    build_in(lowering, outer);
}

static struct value zero_value(struct lowering *lowering, const struct type *type) {
    struct value zero = new_value(lowering, type->width);
    for (unsigned i = 0; i < zero.width; i++)
        zero.parts[i] = ir_constant(&lowering->builder, ir_type_of(type), 0);
    return zero;
}

/* Those of an array, or the words of a union. */
static void copy_elements(struct lowering *lowering, struct place target,
                          const struct place *source) {
    const struct type *type = target.type;
    const struct type *element = type->record ? word_type(type, sizeof(uint32_t)) : type->target;
    struct place from = source ? *source : target;
    target.is_raw = from.is_raw = type->record != NULL;
    for (uint64_t offset = 0; offset < size_of_type(type); offset += size_of_type(element))
        copy_part(lowering, &target, source ? &from : NULL, element, offset);
}

void copy_place(struct lowering *lowering, const struct place *target, const struct place *source) {
    const struct type *type = target->type;
    const struct record *record = type->record;
    if (!is_aggregate(type)) {
        write_place(lowering, target,
                    source ? read_place(lowering, source) : zero_value(lowering, type));
    } else if (scalar_count(type) > LONGEST_UNROLLED_COPY) {
        copy_in_loop(lowering, target, source);
    } else if (record && !record->is_union) {
        for (size_t i = 0; i < record->member_count; i++)
            copy_part(lowering, target, source, record->members[i].type, record->members[i].offset);
    } else {
        copy_elements(lowering, *target, source);
    }
}
