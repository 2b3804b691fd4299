/* Follows values read from unwritten local memory until they take effect, as Valgrind's Memcheck
 * does (Seward and Nethercote, 2005). Reading, computing and copying are harmless. Deciding a
 * branch or an address is not, and nor is leaving the work-group.
 *
 * Only values that may come from local memory get an origin. A private object that may hold them
 * gets a second object for their origins, and the checker keeps those of local memory. */
#include "compiler/analysis/fixed_point.h"
#include "compiler/passes/instrument/instrumenter.h"

#include <string.h>

/* Storing into a larger private object counts as taking effect. */
enum { LARGEST_FOLLOWED_OBJECT = 4096 };

/* Which values have origins */

static bool has_origin(const struct instrumenter *instrumenter, const struct ir_node *node) {
    return node && !ir_is_constant(node) && instrumenter->node_has_origin[node->id];
}

/* The facts of the private object that an access goes to, if all its accesses are in view. */
static struct object_facts *followed_object(const struct instrumenter *instrumenter,
                                            const struct ir_node *access) {
    const struct ir_object *root = root_object(instrumenter, access->operands[IR_BASE]);
    if (!root || root->kind != IR_PRIVATE_VARIABLE || root->size > LARGEST_FOLLOWED_OBJECT)
        return NULL;
    struct object_facts *facts = &instrumenter->facts[root->id];
    return facts->escapes || facts->is_request ? NULL : facts;
}

static void raise_if(struct instrumenter *instrumenter, bool *flag, bool condition) {
    instrumenter->has_changed |= condition && !*flag;
    *flag |= condition;
}

static bool survey_access(struct instrumenter *instrumenter, const struct ir_node *node) {
    struct object_facts *facts = followed_object(instrumenter, node);
    if (!facts)
        return node->access.space == SPACE_LOCAL;
    unsigned sizes = facts->granule | node->access.size | node->access.alignment;
    facts->granule = (uint8_t)(sizes & (0 - sizes));
    raise_if(instrumenter, &facts->holds_origins,
             has_origin(instrumenter, node->operands[IR_VALUE]));
    return facts->holds_origins;
}

static void survey_node(struct ir_node *node, void *state) {
    struct instrumenter *instrumenter = state;
    bool *result = &instrumenter->node_has_origin[node->id];
    if (is_source_access(node))
        *result = survey_access(instrumenter, node);
    else if (node->opcode == IR_GET)
        *result = instrumenter->variable_has_origin[node->variable->id];
    else if (node->opcode == IR_SET)
        raise_if(instrumenter, &instrumenter->variable_has_origin[node->variable->id],
                 has_origin(instrumenter, node->operands[0]));
    for (unsigned i = 0; ir_has(node, IR_PURE) && i < ir_opcodes[node->opcode].operand_count; i++)
        *result |= has_origin(instrumenter, node->operands[i]);
}

static void survey_kernel(void *instrumenter) {
    ir_walk(&((struct instrumenter *)instrumenter)->kernel->body, survey_node, instrumenter);
}

void find_values_with_origins(struct instrumenter *instrumenter) {
    const struct ir_kernel *kernel = instrumenter->kernel;
    if (reach_fixed_point(kernel, survey_kernel, instrumenter, &instrumenter->has_changed))
        return;
    memset(instrumenter->variable_has_origin, true, kernel->variable_count);
    for (uint32_t id = 0; id < kernel->object_count; id++)
        instrumenter->facts[id].holds_origins = instrumenter->facts[id].granule != 0;
    survey_kernel(instrumenter);
}

/* Values and variables */

static struct ir_node *no_origin(struct instrumenter *instrumenter) {
    return ir_constant(instrumenter->builder, IR_I64, 0);
}

static struct ir_node *origin_of(struct instrumenter *instrumenter, const struct ir_node *node) {
    return has_origin(instrumenter, node) ? instrumenter->origins.of_node[node->id]
                                          : no_origin(instrumenter);
}

static struct ir_node *either(struct ir_builder *builder, struct ir_node *a, struct ir_node *b) {
    if (ir_is_constant(a) || a == b)
        return b;
    return ir_is_constant(b) ? a : ir_binary(builder, IR_MAXIMUM_UNSIGNED, a, b);
}

/* Whether one operand of an AND or OR is sound and gives the result whatever the other holds. */
static struct ir_node *settles(struct instrumenter *instrumenter, const struct ir_node *node,
                               struct ir_node *operand) {
    struct ir_builder *builder = instrumenter->builder;
    struct ir_node *bits = node->opcode == IR_OR ? ir_unary(builder, IR_NOT, operand) : operand;
    struct ir_node *is_zero = bits->type == IR_BOOL ? ir_unary(builder, IR_NOT, bits)
                                                    : ir_immediate(builder, IR_EQUAL, bits, 0);
    return ir_binary(builder, IR_AND, is_zero,
                     ir_immediate(builder, IR_EQUAL, origin_of(instrumenter, operand), 0));
}

static struct ir_node *origin_of_operation(struct instrumenter *instrumenter,
                                           const struct ir_node *node) {
    struct ir_builder *builder = instrumenter->builder;
    struct ir_node *const *operands = node->operands;
    struct ir_node *a = origin_of(instrumenter, operands[0]);
    struct ir_node *b = origin_of(instrumenter, operands[1]);
    struct ir_node *c = origin_of(instrumenter, operands[2]);
    if (node->opcode == IR_SELECT)
        return either(builder, a, ir_ternary(builder, IR_SELECT, operands[0], b, c));
    struct ir_node *any = either(builder, a, either(builder, b, c));
    if (node->opcode != IR_AND && node->opcode != IR_OR)
        return any;
    /* That is how && and || are lowered when their right side is cheap. */
    struct ir_node *by_first = settles(instrumenter, node, operands[0]);
    struct ir_node *is_settled =
        ir_binary(builder, IR_OR, by_first, settles(instrumenter, node, operands[1]));
    return ir_ternary(builder, IR_SELECT, is_settled, no_origin(instrumenter), any);
}

static void declare_origins(struct instrumenter *instrumenter, const struct ir_object *object) {
    struct ir_builder *builder = instrumenter->builder;
    struct object_facts *facts = &instrumenter->facts[object->id];
    uint64_t size = divide_rounding_up(object->size, facts->granule) * sizeof(uint64_t);
    struct ir_object origins = {IR_PRIVATE_VARIABLE, "origins", .size = size,
                                .alignment = sizeof(uint64_t)};
    facts->origins = ir_new_object(builder->kernel, origins);
    ir_declare_object(builder, facts->origins);

    struct ir_list *outer = builder->list;
    struct ir_variable *cleared = ir_define(builder, "cleared", no_origin(instrumenter));
    struct ir_node *loop = ir_statement(builder, IR_LOOP);
    builder->list = &loop->body;
    struct ir_node *offset = ir_get(builder, cleared);
    ir_break_if(builder, ir_immediate(builder, IR_EQUAL, offset, size), loop);
    store_private(instrumenter,
                  ir_binary(builder, IR_OFFSET, ir_address(builder, facts->origins), offset),
                  no_origin(instrumenter));
    ir_set(builder, cleared, ir_immediate(builder, IR_ADD, offset, sizeof(uint64_t)));
    builder->list = outer;
}

static void follow_variable(struct instrumenter *instrumenter, const struct ir_node *node) {
    struct ir_variable **origin = &instrumenter->origins.of_variable[node->variable->id];
    if (node->opcode == IR_DECLARE)
        *origin = ir_declare_companion(instrumenter->builder, node->variable, IR_I64);
    else if (node->opcode == IR_SET)
        ir_set(instrumenter->builder, *origin, origin_of(instrumenter, node->operands[0]));
    else
        instrumenter->origins.of_node[node->id] = ir_get(instrumenter->builder, *origin);
}

void follow_origin(struct instrumenter *instrumenter, struct ir_node *node) {
    if (node->opcode == IR_IF) {
        check_use(instrumenter, node->operands[0]);
    } else if (node->opcode == IR_DECLARE && node->object) {
        if (instrumenter->facts[node->object->id].holds_origins)
            declare_origins(instrumenter, node->object);
    } else if (ir_names_variable(node)) {
        if (instrumenter->variable_has_origin[node->variable->id])
            follow_variable(instrumenter, node);
    } else if (has_origin(instrumenter, node)) {
        instrumenter->origins.of_node[node->id] = origin_of_operation(instrumenter, node);
    }
}

void check_use(struct instrumenter *instrumenter, const struct ir_node *value) {
    if (!has_origin(instrumenter, value))
        return;
    struct ir_builder *builder = instrumenter->builder;
    struct ir_list *outer = builder->list;
    struct ir_node *origin = origin_of(instrumenter, value);
    builder->list = &ir_if(builder, ir_immediate(builder, IR_NOT_EQUAL, origin, 0))->body;
    store_private(instrumenter, item_field(instrumenter, ITEM_FIELD(used)), origin);
    call_checker(instrumenter, (struct check_site){.action = CHECK_USE});
    builder->list = outer;
}

/* Memory */

/* The address of the first of a part's origins. A bad access gets the item's, which are zeroed. */
static struct ir_node *find_origins(struct instrumenter *instrumenter, struct ir_node *access,
                                    const struct object_facts *facts) {
    struct ir_builder *builder = instrumenter->builder;
    struct ir_node *offset =
        ir_immediate(builder, IR_MULTIPLY, offset_in_root(instrumenter, access->operands[IR_BASE]),
                     sizeof(uint64_t) / facts->granule);
    return ir_ternary(builder, IR_SELECT, instrumenter->is_good,
                      ir_binary(builder, IR_OFFSET, ir_address(builder, facts->origins), offset),
                      item_field(instrumenter, ITEM_FIELD(origins)));
}

static void move_private_origins(struct instrumenter *instrumenter, struct ir_node *access,
                                 const struct object_facts *facts) {
    struct ir_builder *builder = instrumenter->builder;
    struct ir_node *first = find_origins(instrumenter, access, facts);
    struct ir_node **result = &instrumenter->origins.of_node[access->id];
    /* A raw word that is written in part is taken for a field with its padding. */
    enum ir_opcode join = access->access.is_raw ? IR_MINIMUM_UNSIGNED : IR_MAXIMUM_UNSIGNED;
    for (unsigned i = 0; i < access->access.size / facts->granule; i++) {
        struct ir_node *address = ir_immediate(builder, IR_OFFSET, first, i * sizeof(uint64_t));
        if (access->opcode == IR_STORE) {
            store_private(instrumenter, address,
                          origin_of(instrumenter, access->operands[IR_VALUE]));
            continue;
        }
        struct ir_node *origin = load_private(instrumenter, IR_I64, address);
        *result = i == 0 ? origin : ir_binary(builder, join, *result, origin);
    }
}

static void move_local_origin(struct instrumenter *instrumenter, const struct ir_node *access) {
    struct ir_node *field =
        item_field(instrumenter, ITEM_FIELD(origins) + access->access.part * sizeof(uint64_t));
    if (access->opcode == IR_STORE)
        store_private(instrumenter, field, origin_of(instrumenter, access->operands[IR_VALUE]));
    else
        instrumenter->origins.of_node[access->id] = load_private(instrumenter, IR_I64, field);
}

void move_origin(struct instrumenter *instrumenter, struct ir_node *access) {
    const struct object_facts *facts = followed_object(instrumenter, access);
    if (access->access.space == SPACE_LOCAL)
        move_local_origin(instrumenter, access);
    else if (facts && facts->holds_origins)
        move_private_origins(instrumenter, access, facts);
    else if (access->opcode == IR_STORE && !access->access.is_raw)
        check_use(instrumenter, access->operands[IR_VALUE]);
}
