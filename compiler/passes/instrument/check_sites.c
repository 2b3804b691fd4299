/* Builds the map of a checked kernel's objects and sites, and the calls that name them. */
#include "compiler/passes/instrument/instrumenter.h"

static struct check_object describe_object(const struct instrumenter *instrumenter,
                                           const struct ir_object *object) {
    const char *name = object->name ? object->name : "(a literal)";
    switch (object->kind) {
    case IR_BUFFER_ARGUMENT:
    case IR_LOCAL_ARGUMENT:
        return (struct check_object){
            name,
            (enum check_space)instrumenter->kernel->signature->parameters[object->parameter].space,
            true, object->parameter, 0};
    case IR_LOCAL_VARIABLE:
        return (struct check_object){name, CHECK_LOCAL, false, object->offset, object->size};
    case IR_CONSTANT_VARIABLE:
        return (struct check_object){name, CHECK_CONSTANT, false, object->offset, object->size};
    default: return (struct check_object){name, CHECK_PRIVATE, false, SIZE_MAX, object->size};
    }
}

uint32_t number_object(struct instrumenter *instrumenter, const struct ir_object *object) {
    struct check_map *map = instrumenter->map;
    struct object_facts *facts = &instrumenter->facts[object->id];
    if (!facts->number) {
        facts->number = (uint32_t)map->object_count;
        ARENA_PUSH(instrumenter->map_arena, map->objects, map->object_count,
                   describe_object(instrumenter, object));
    }
    return facts->number;
}

struct ir_node *item_field(struct instrumenter *instrumenter, uint64_t offset) {
    struct ir_builder *builder = instrumenter->builder;
    return ir_immediate(builder, IR_OFFSET, ir_address(builder, instrumenter->item), offset);
}

static struct ir_access private_access(enum ir_type type) {
    return (struct ir_access){.space = SPACE_PRIVATE, .size = (uint8_t)ir_type_size(type)};
}

void store_private(struct instrumenter *instrumenter, struct ir_node *address,
                   struct ir_node *value) {
    ir_store(instrumenter->builder, private_access(value->type), address, value);
}

struct ir_node *load_private(struct instrumenter *instrumenter, enum ir_type type,
                             struct ir_node *address) {
    return ir_load(instrumenter->builder, type, private_access(type), address);
}

static void reach_checker(const struct kernel_launch *launch, void *item) {
    launch->check(launch->check_state, item);
}

void call_checker(struct instrumenter *instrumenter, struct check_site site) {
    static const struct ir_host_function checker = {"check", .call = reach_checker};
    struct ir_builder *builder = instrumenter->builder;
    struct check_map *map = instrumenter->map;
    struct ir_node *number = ir_constant(builder, IR_I32, map->site_count);
    store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(site)), number);
    site.file = builder->position.file;
    site.line = builder->position.line;
    ARENA_PUSH(instrumenter->map_arena, map->sites, map->site_count, site);
    ir_host_call(builder, &checker, item_field(instrumenter, 0));
}
