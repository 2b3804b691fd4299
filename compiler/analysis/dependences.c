/* Sources only ever grow, so the kernel is walked until none does. Values flow through operands and
 * variables, through memory, and from a condition to whatever is assigned under it. Private memory
 * counts as one cell, and so does local memory; each buffer is a cell of its own. */
#include "compiler/analysis/dependences.h"

#include "compiler/passes/rewrite.h"

struct finder {
    struct kernel_analysis *analysis;
    struct dependences *dependences;
    struct argument_facts *arguments;
    struct sources private_memory, local_memory, *stored_in_buffer;
    unsigned *declared_depth; /* by variable */
    argument_set last_stored; /* what the pointer that was stored last may point into */
    bool has_grown;
};

/* The IFs, BLOCKs and LOOPs around a node, innermost first. */
struct nesting {
    const struct ir_node *node;
    const struct nesting *outer;
    unsigned depth;
};

static struct inputs join_inputs(struct inputs a, struct inputs b) {
    return (struct inputs){a.arguments | b.arguments, a.memory || b.memory, a.ids || b.ids};
}

static struct sources join(struct sources a, struct sources b) {
    return (struct sources){join_inputs(a.inputs, b.inputs), a.pointees | b.pointees,
                            a.in_argument_block || b.in_argument_block};
}

static struct sources inputs_only(struct sources sources) {
    return (struct sources){.inputs = sources.inputs};
}

static void grow(struct finder *finder, struct sources *cell, struct sources more) {
    struct sources old = *cell, all = join(old, more);
    finder->has_grown |= all.inputs.arguments != old.inputs.arguments ||
                         all.inputs.memory != old.inputs.memory ||
                         all.inputs.ids != old.inputs.ids || all.pointees != old.pointees ||
                         all.in_argument_block != old.in_argument_block;
    *cell = all;
}

struct sources sources_of(const struct dependences *dependences, const struct ir_node *node) {
    return !node || ir_is_constant(node) ? (struct sources){0} : dependences->of_node[node->id];
}

/* The parameters that have bytes of the argument block from `first` up to `end`. */
static argument_set parameters_at(const struct finder *finder, uint64_t first, uint64_t end) {
    const struct kernel_signature *signature = finder->analysis->signature;
    argument_set found = 0;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const struct kernel_parameter *parameter = &signature->parameters[i];
        if (parameter->offset < end && first < parameter->offset + parameter->size)
            found |= argument_bit(i);
    }
    return found;
}

/* What steers the constructs that are nested deeper than `depth`. */
static struct sources steering(const struct finder *finder, const struct nesting *nesting,
                               unsigned depth) {
    struct sources all = {0};
    for (; nesting->depth > depth; nesting = nesting->outer)
        all = join(all, sources_of(finder->dependences, nesting->node));
    return all;
}

/* Memory */

bool may_touch(const struct kernel_analysis *analysis, const struct ir_node *node,
               size_t parameter) {
    const struct kernel_parameter *candidate = &analysis->signature->parameters[parameter];
    bool is_call = node->opcode == IR_HOST_CALL;
    const struct ir_node *holder = is_call ? node : node->operands[IR_BASE];
    bool is_suitable =
        is_call ? candidate->access ==
                      (node->function->writes_pixels ? ACCESS_WRITE_ONLY : ACCESS_READ_ONLY)
                : candidate->kind == PARAMETER_BUFFER && candidate->space == node->access.space;
    return is_suitable &&
           (sources_of(analysis->dependences, holder).pointees & argument_bit(parameter));
}

/* Stores `stored` in the cell, and returns what may be loaded from it. */
static struct sources exchange(struct finder *finder, struct sources *cell, struct sources stored) {
    grow(finder, cell, stored);
    return join(*cell, (struct sources){.inputs.memory = true});
}

static struct sources access_buffers(struct finder *finder, const struct ir_node *node,
                                     struct inputs position, struct sources stored) {
    /* An address that went through a buffer may be any. */
    struct sources loaded = {.inputs.memory = true,
                             .pointees = ir_type_size(node->type) == 8 ? UINT64_MAX : 0};
    for (size_t i = 0; i < finder->analysis->signature->parameter_count; i++) {
        if (!may_touch(finder->analysis, node, i))
            continue;
        struct argument_facts *facts = &finder->arguments[i];
        facts->is_read |= node->opcode != IR_STORE;
        facts->is_written |= node->opcode != IR_LOAD;
        facts->is_shared |= node->opcode == IR_ATOMIC || node->access.is_volatile;
        facts->position = join_inputs(facts->position, position);
        loaded = join(loaded, exchange(finder, &finder->stored_in_buffer[i], inputs_only(stored)));
        loaded.inputs.arguments |= argument_bit(i);
    }
    loaded.inputs.ids |= node->opcode == IR_ATOMIC;
    return loaded;
}

static struct sources load_argument(const struct finder *finder, const struct ir_node *load) {
    uint64_t offset;
    bool is_placed = constant_place(load->operands[IR_BASE], &offset);
    return (struct sources){
        .inputs.arguments = is_placed ? parameters_at(finder, offset, offset + load->access.size)
                                      : parameters_at(finder, 0, UINT64_MAX)};
}

static struct sources access_memory(struct finder *finder, const struct ir_node *node,
                                    const struct nesting *nesting) {
    struct sources address = sources_of(finder->dependences, node->operands[IR_BASE]);
    struct sources result = inputs_only(address), stored = {0};
    if (node->opcode != IR_LOAD)
        stored = join(join(result, steering(finder, nesting, 0)),
                      join(sources_of(finder->dependences, node->operands[IR_VALUE]),
                           sources_of(finder->dependences, node->operands[IR_EXPECTED])));
    if (node->opcode == IR_STORE && node->operands[IR_VALUE]->type == IR_POINTER)
        finder->last_stored = stored.pointees;
    if (address.in_argument_block)
        return join(result, load_argument(finder, node));
    switch (node->access.space) {
    case SPACE_PRIVATE: return join(result, exchange(finder, &finder->private_memory, stored));
    case SPACE_LOCAL: return join(result, exchange(finder, &finder->local_memory, stored));
    default: return join(result, access_buffers(finder, node, address.inputs, stored));
    }
}

/* An image function stores the image in a private request just before the call, which leaves the
 * pixel there. */
static struct sources call_host(struct finder *finder, const struct ir_node *node) {
    struct sources request = {finder->private_memory.inputs,
                              node->function->find_pixels ? finder->last_stored : 0, false};
    const struct kernel_signature *signature = finder->analysis->signature;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        if (!may_touch(finder->analysis, node, i))
            continue;
        bool is_read = signature->parameters[i].access == ACCESS_READ_ONLY;
        finder->arguments[i] = (struct argument_facts){is_read, !is_read, false, request.inputs};
        grow(finder, &finder->private_memory,
             (struct sources){.inputs.arguments = argument_bit(i)});
    }
    return request;
}

/* Nodes */

static struct sources address_of(const struct finder *finder, const struct ir_object *object) {
    if (object->kind == IR_BUFFER_ARGUMENT)
        return (struct sources){.pointees =
                                    parameters_at(finder, object->offset, object->offset + 1)};
    return (struct sources){.in_argument_block = object->kind == IR_ARGUMENT_BLOCK};
}

static struct sources compute(const struct finder *finder, const struct ir_node *node) {
    struct sources all = {0};
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        struct sources operand = sources_of(finder->dependences, node->operands[i]);
        bool is_no_address =
            (node->opcode == IR_OFFSET && i == 1) || (node->operands[i]->type == IR_BOOL);
        all = join(all, is_no_address ? inputs_only(operand) : operand);
    }
    return all;
}

static void assign(struct finder *finder, const struct ir_node *set,
                   const struct nesting *nesting) {
    uint32_t id = set->variable->id;
    struct sources value = compute(finder, set);
    /* The number of turns does not change what a loop carries in any one of them. */
    if (!set->variable->is_carried)
        value = join(value, steering(finder, nesting, finder->declared_depth[id]));
    grow(finder, &finder->dependences->of_variable[id], value);
}

/* What leads to a BREAK also steers each construct that it leaves. */
static void leave(struct finder *finder, const struct ir_node *target,
                  const struct nesting *nesting) {
    struct sources conditions = {0};
    for (; nesting->node; nesting = nesting->outer) {
        conditions = join(conditions, sources_of(finder->dependences, nesting->node));
        grow(finder, &finder->dependences->of_node[nesting->node->id], conditions);
        if (nesting->node == target)
            return;
    }
}

static struct sources visit(struct finder *finder, const struct ir_node *node,
                            const struct nesting *nesting) {
    if (ir_has(node, IR_ACCESSES))
        return access_memory(finder, node, nesting);
    switch (node->opcode) {
    case IR_ADDRESS: return address_of(finder, node->object);
    case IR_QUERY:
        return (struct sources){.inputs.ids = node->query.kind <= IR_GROUP_ID ||
                                              node->query.kind == IR_PE_ID};
    case IR_GET: return finder->dependences->of_variable[node->variable->id];
    case IR_HOST_CALL: return call_host(finder, node);
    case IR_SET: assign(finder, node, nesting); break;
    case IR_BREAK: leave(finder, node->target, nesting); break;
    case IR_DECLARE:
        if (node->variable)
            finder->declared_depth[node->variable->id] = nesting->depth;
        break;
    default: return compute(finder, node);
    }
    return (struct sources){0};
}

static void visit_list(struct finder *finder, const struct ir_list *list,
                       const struct nesting *nesting) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        struct sources *sources = &finder->dependences->of_node[node->id];
        grow(finder, sources, visit(finder, node, nesting));
        if (!ir_has(node, IR_NESTS))
            continue;
        finder->analysis->control = join_inputs(finder->analysis->control, sources->inputs);
        struct nesting inner = {node, nesting, nesting->depth + 1};
        visit_list(finder, &node->body, &inner);
        visit_list(finder, &node->otherwise, &inner);
    }
}

const struct kernel_analysis *find_dependences(const struct ir_kernel *kernel,
                                               const struct kernel_signature *signature) {
    struct arena *arena = kernel->arena;
    size_t count = signature->parameter_count;
    struct finder finder = {
        .analysis = ARENA_NEW(arena, struct kernel_analysis),
        .dependences = ARENA_NEW(arena, struct dependences),
        .arguments = arena_array(arena, count, sizeof(struct argument_facts)),
        .stored_in_buffer = arena_array(arena, count, sizeof(struct sources)),
        .declared_depth = TABLE(kernel, variable_count, unsigned),
    };
    *finder.dependences = (struct dependences){TABLE(kernel, node_count, struct sources),
                                               TABLE(kernel, variable_count, struct sources)};
    *finder.analysis = (struct kernel_analysis){.signature = signature,
                                                .arguments = finder.arguments,
                                                .kernel = kernel,
                                                .dependences = finder.dependences};
    do {
        finder.has_grown = false;
        visit_list(&finder, &kernel->body, &(struct nesting){0});
    } while (finder.has_grown);
    return finder.analysis;
}
