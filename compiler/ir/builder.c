#include "compiler/ir/builder.h"

#include "compiler/ir/fold.h"
#include "compiler/ir/rewrite.h"
#include "compiler/ir/scalar.h"
#include "compiler/ir/value_table.h"

struct ir_variable *ir_new_variable(struct ir_kernel *kernel, enum ir_type type, const char *name) {
    struct ir_variable *variable = ARENA_NEW(kernel->arena, struct ir_variable);
    *variable = (struct ir_variable){.name = name, .id = kernel->variable_count++, .type = type};
    return variable;
}

struct ir_variable *ir_new_static(struct ir_kernel *kernel, enum ir_type type, const char *name) {
    struct ir_list first = {0};
    struct ir_variable *variable = ir_new_variable(kernel, type, name);
    variable->is_static = true;
    ir_declare(&(struct ir_builder){.kernel = kernel, .list = &first}, variable);
    splice_list(&first, &kernel->body);
    kernel->body = first;
    return variable;
}

struct ir_variable *ir_declare_companion(struct ir_builder *builder,
                                         const struct ir_variable *leader, enum ir_type type) {
    struct ir_variable *variable = ir_new_variable(builder->kernel, type, leader->name);
    variable->is_static = leader->is_static;
    variable->is_result = leader->is_result;
    ir_declare(builder, variable);
    if (!leader->is_static)
        ir_set(builder, variable, ir_constant(builder, type, 0));
    return variable;
}

struct ir_object *ir_new_object(struct ir_kernel *kernel, struct ir_object description) {
    struct ir_object *object = ARENA_NEW(kernel->arena, struct ir_object);
    *object = description;
    object->id = kernel->object_count++;
    return object;
}

void ir_append(struct ir_list *list, struct ir_node *node) {
    node->next = NULL;
    if (list->last)
        list->last->next = node;
    else
        list->first = node;
    list->last = node;
}

struct ir_node_block {
    struct ir_node_block *next;
    unsigned count;
    struct ir_node nodes[64];
};

struct ir_old_body ir_begin_rebuild(struct ir_kernel *kernel) {
    struct ir_old_body old = {kernel->body, kernel->blocks};
    kernel->body = (struct ir_list){0};
    kernel->blocks = NULL;
    return old;
}

void ir_end_rebuild(struct ir_kernel *kernel, struct ir_old_body old) {
    for (struct ir_node_block *block; (block = old.blocks); kernel->spare_blocks = block) {
        old.blocks = block->next;
        block->next = kernel->spare_blocks;
    }
}

/* Nodes lie in memory in the order of their making, which is the order that passes walk them in. */
static struct ir_node *allocate_node(struct ir_kernel *kernel) {
    struct ir_node_block *block = kernel->blocks;
    if (!block || block->count == COUNT_OF(block->nodes)) {
        block = kernel->spare_blocks ? kernel->spare_blocks
                                     : ARENA_NEW(kernel->arena, struct ir_node_block);
        kernel->spare_blocks = block->next;
        block->next = kernel->blocks;
        block->count = 0;
        kernel->blocks = block;
    }
    return &block->nodes[block->count++];
}

static struct ir_node *new_node(struct ir_builder *builder, const struct ir_node *pattern) {
    /* Constants outlast a rebuild. A constant expression has a kernel of its own, and few nodes. */
    bool stands_alone = ir_is_constant(pattern) || !builder->kernel->signature;
    struct ir_node *node = stands_alone ? ARENA_NEW(builder->kernel->arena, struct ir_node)
                                        : allocate_node(builder->kernel);
    *node = *pattern;
    node->next = NULL;
    node->id = builder->kernel->node_count++;
    node->is_wide = false;
    node->position = builder->position;
    node->bound = ir_bound_of(node);
    if (ir_has(node, IR_NESTS))
        node->body = node->otherwise = (struct ir_list){0};
    if (!ir_is_constant(node) && !ir_ends_in_break(builder->list))
        ir_append(builder->list, node);
    return node;
}

struct ir_node *ir_build(struct ir_builder *builder, const struct ir_node *pattern) {
    if (!ir_has(pattern, IR_PURE) || ir_is_constant(pattern))
        return new_node(builder, pattern);
    struct ir_node canonical = *pattern;
    struct ir_node *node = ir_fold(builder, &canonical);
    if (!node && builder->values)
        node = value_table_find(builder->values, &canonical, 0);
    if (node)
        return node;
    node = new_node(builder, &canonical);
    if (builder->values)
        value_table_add(builder->values, node, 0, node);
    return node;
}

struct ir_node *ir_constant(struct ir_builder *builder, enum ir_type type, uint64_t bits) {
    bits &= ir_all_ones(type);
    return new_node(builder, &(struct ir_node){.opcode = IR_CONSTANT, .type = type, .bits = bits});
}

struct ir_node *ir_float_constant(struct ir_builder *builder, enum ir_type type, double value) {
    return ir_constant(builder, type,
                       type == IR_F32 ? f32_to_bits((float)value) : f64_to_bits(value));
}

struct ir_node *ir_address(struct ir_builder *builder, struct ir_object *object) {
    return ir_build(builder,
                    &(struct ir_node){.opcode = IR_ADDRESS, .type = IR_POINTER, .object = object});
}

struct ir_node *ir_query(struct ir_builder *builder, enum ir_query_kind kind, unsigned dimension) {
    struct ir_node query = {.opcode = IR_QUERY, .type = IR_I64, .query = {kind, dimension}};
    return ir_build(builder, &query);
}

struct ir_node *ir_lane(struct ir_builder *builder, unsigned lanes) {
    struct ir_node lane = {.opcode = lanes > 1 ? IR_LANE : IR_CONSTANT, .type = IR_I32};
    return ir_bounded(ir_build(builder, &lane), lanes - 1);
}

struct ir_node *ir_unary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_node *a) {
    return ir_ternary(builder, opcode, a, NULL, NULL);
}

struct ir_node *ir_binary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_node *a,
                          struct ir_node *b) {
    return ir_ternary(builder, opcode, a, b, NULL);
}

struct ir_node *ir_ternary(struct ir_builder *builder, enum ir_opcode opcode, struct ir_node *a,
                           struct ir_node *b, struct ir_node *c) {
    struct ir_node node = {.opcode = opcode, .type = a->type, .operands = {a, b, c}};
    if (ir_has(&node, IR_COMPARES))
        node.type = IR_BOOL;
    else if (opcode == IR_SELECT && b)
        node.type = b->type;
    return ir_build(builder, &node);
}

struct ir_node *ir_offset(struct ir_builder *builder, struct ir_node *pointer,
                          struct ir_node *distance) {
    return ir_binary(builder, IR_OFFSET, pointer,
                     ir_convert(builder, IR_CONVERT, IR_I64, distance));
}

struct ir_node *ir_immediate(struct ir_builder *builder, enum ir_opcode opcode, struct ir_node *a,
                             uint64_t b) {
    enum ir_type type = a->type == IR_POINTER ? IR_I64 : a->type;
    return ir_binary(builder, opcode, a, ir_constant(builder, type, b));
}

struct ir_node *ir_convert(struct ir_builder *builder, enum ir_opcode opcode, enum ir_type type,
                           struct ir_node *a) {
    if (a->type == type)
        return a;
    /* Signedness means nothing to these, so they have one spelling. */
    bool narrows = type == IR_I32 && a->type == IR_I64;
    if (opcode == IR_CONVERT_UNSIGNED && (narrows || (ir_is_float(type) && ir_is_float(a->type))))
        opcode = IR_CONVERT;
    return ir_build(builder, &(struct ir_node){.opcode = opcode, .type = type, .operands = {a}});
}

void ir_declare(struct ir_builder *builder, struct ir_variable *variable) {
    new_node(builder, &(struct ir_node){.opcode = IR_DECLARE, .variable = variable});
}

void ir_declare_object(struct ir_builder *builder, struct ir_object *object) {
    new_node(builder, &(struct ir_node){.opcode = IR_DECLARE, .object = object});
}

struct ir_variable *ir_define(struct ir_builder *builder, const char *name, struct ir_node *value) {
    struct ir_variable *variable = ir_new_variable(builder->kernel, value->type, name);
    ir_declare(builder, variable);
    ir_set(builder, variable, value);
    return variable;
}

struct ir_node *ir_get(struct ir_builder *builder, struct ir_variable *variable) {
    struct ir_node get = {.opcode = IR_GET, .type = variable->type, .variable = variable};
    return new_node(builder, &get);
}

void ir_set(struct ir_builder *builder, struct ir_variable *variable, struct ir_node *value) {
    struct ir_node set = {.opcode = IR_SET, .operands = {value}, .variable = variable};
    new_node(builder, &set);
}

struct ir_node *ir_load(struct ir_builder *builder, enum ir_type type, struct ir_access access,
                        struct ir_node *address) {
    struct ir_node load = {.opcode = IR_LOAD, .type = type, .access = access};
    load.operands[IR_BASE] = address;
    return new_node(builder, &load);
}

void ir_store(struct ir_builder *builder, struct ir_access access, struct ir_node *address,
              struct ir_node *value) {
    struct ir_node store = {.opcode = IR_STORE, .access = access};
    store.operands[IR_BASE] = address;
    store.operands[IR_VALUE] = value;
    new_node(builder, &store);
}

struct ir_node *ir_atomic(struct ir_builder *builder, struct ir_access access,
                          struct ir_node *address, struct ir_node *value,
                          struct ir_node *expected) {
    struct ir_node atomic = {.opcode = IR_ATOMIC, .type = value->type, .access = access};
    atomic.operands[IR_BASE] = address;
    atomic.operands[IR_VALUE] = value;
    atomic.operands[IR_EXPECTED] = expected;
    return new_node(builder, &atomic);
}

void ir_host_call(struct ir_builder *builder, const struct ir_host_function *function,
                  struct ir_node *request) {
    struct ir_node call = {.opcode = IR_HOST_CALL, .host_function = function};
    call.operands[IR_BASE] = request;
    new_node(builder, &call);
}

struct ir_node *ir_statement(struct ir_builder *builder, enum ir_opcode opcode) {
    return new_node(builder, &(struct ir_node){.opcode = opcode});
}

struct ir_node *ir_function(struct ir_builder *builder, enum ir_opcode opcode, unsigned number) {
    return new_node(builder, &(struct ir_node){.opcode = opcode, .function = number});
}

struct ir_node *ir_if(struct ir_builder *builder, struct ir_node *condition) {
    return new_node(builder, &(struct ir_node){.opcode = IR_IF, .operands = {condition}});
}

void ir_break(struct ir_builder *builder, struct ir_node *target) {
    new_node(builder, &(struct ir_node){.opcode = IR_BREAK, .target = target});
}

void ir_break_if(struct ir_builder *builder, struct ir_node *condition, struct ir_node *target) {
    struct ir_list *outer = builder->list;
    builder->list = &ir_if(builder, condition)->body;
    ir_break(builder, target);
    builder->list = outer;
}
