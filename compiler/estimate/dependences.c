/* Inputs only ever grow, so the kernel is walked until none does. Values flow through operands and
 * variables, through memory, and from a condition to whatever is assigned under it. Private memory
 * counts as one cell, and so does local memory; each buffer is a cell of its own. */
#include "compiler/estimate/dependences.h"

#include "compiler/analysis/fixed_point.h"

struct finder {
    struct kernel_analysis *analysis;
    struct dependences *dependences;
    struct argument_facts *arguments;
    struct inputs private_memory, local_memory, *stored_in_buffer;
    unsigned *declared_depth; /* by variable */
    bool has_grown;
};

/* The IFs, BLOCKs and LOOPs around a node, innermost first. */
struct nesting {
    const struct ir_node *node;
    const struct nesting *outer;
    unsigned depth;
};

static struct inputs join(struct inputs a, struct inputs b) {
    return (struct inputs){a.arguments | b.arguments, a.memory || b.memory, a.ids || b.ids};
}

static void grow(struct finder *finder, struct inputs *cell, struct inputs more) {
    struct inputs old = *cell, all = join(old, more);
    finder->has_grown |=
        all.arguments != old.arguments || all.memory != old.memory || all.ids != old.ids;
    *cell = all;
}

struct inputs inputs_of(const struct dependences *dependences, const struct ir_node *node) {
    return !node || ir_is_constant(node) ? (struct inputs){0} : dependences->of_node[node->id];
}

bool reads_argument(const struct dependences *dependences, const struct ir_node *access) {
    const struct ir_object *root = root_of(&dependences->provenance, access->operands[IR_BASE]);
    return root && root->kind == IR_ARGUMENT_BLOCK;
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
static struct inputs steering(const struct finder *finder, const struct nesting *nesting,
                              unsigned depth) {
    struct inputs all = {0};
    for (; nesting->depth > depth; nesting = nesting->outer)
        all = join(all, inputs_of(finder->dependences, nesting->node));
    return all;
}

/* Memory */

bool may_touch(const struct kernel_analysis *analysis, const struct ir_node *node,
               size_t parameter) {
    const struct kernel_parameter *candidate = &analysis->signature->parameters[parameter];
    bool is_call = node->opcode == IR_HOST_CALL;
    const struct ir_node *holder = is_call ? node : node->operands[IR_BASE];
    bool is_suitable =
        is_call ? candidate->access == ACCESS_READ_WRITE ||
                      candidate->access == (node->host_function->writes_pixels ? ACCESS_WRITE_ONLY
                                                                               : ACCESS_READ_ONLY)
                : candidate->kind == PARAMETER_BUFFER && candidate->space == node->access.space;
    return is_suitable && (pointees_of(&analysis->dependences->provenance, holder).buffers &
                           argument_bit(parameter));
}

/* Stores `stored` in the cell, and returns what may be loaded from it. */
static struct inputs exchange(struct finder *finder, struct inputs *cell, struct inputs stored) {
    grow(finder, cell, stored);
    return join(*cell, (struct inputs){.memory = true});
}

static struct inputs access_buffers(struct finder *finder, const struct ir_node *node,
                                    struct inputs position, struct inputs stored) {
    struct inputs loaded = {.memory = true};
    finder->analysis->writes_without_root |=
        node->opcode != IR_LOAD &&
        !root_of(&finder->dependences->provenance, node->operands[IR_BASE]);
    for (size_t i = 0; i < finder->analysis->signature->parameter_count; i++) {
        if (!may_touch(finder->analysis, node, i))
            continue;
        struct argument_facts *facts = &finder->arguments[i];
        facts->is_read |= node->opcode != IR_STORE;
        facts->is_written |= node->opcode != IR_LOAD;
        facts->is_shared |= node->opcode == IR_ATOMIC || node->access.is_volatile;
        facts->position = join(facts->position, position);
        loaded = join(loaded, exchange(finder, &finder->stored_in_buffer[i], stored));
        loaded.arguments |= argument_bit(i);
    }
    loaded.ids |= node->opcode == IR_ATOMIC;
    return loaded;
}

static struct inputs load_argument(const struct finder *finder, const struct ir_node *load) {
    uint64_t offset;
    bool is_placed = constant_place(load->operands[IR_BASE], &offset);
    return (struct inputs){.arguments =
                               is_placed ? parameters_at(finder, offset, offset + load->access.size)
                                         : parameters_at(finder, 0, UINT64_MAX)};
}

static struct inputs access_memory(struct finder *finder, const struct ir_node *node,
                                   const struct nesting *nesting) {
    struct inputs result = inputs_of(finder->dependences, node->operands[IR_BASE]), stored = {0};
    if (node->opcode != IR_LOAD)
        stored = join(join(result, steering(finder, nesting, 0)),
                      join(inputs_of(finder->dependences, node->operands[IR_VALUE]),
                           inputs_of(finder->dependences, node->operands[IR_EXPECTED])));
    if (reads_argument(finder->dependences, node))
        return join(result, load_argument(finder, node));
    switch (node->access.space) {
    case SPACE_PRIVATE: return join(result, exchange(finder, &finder->private_memory, stored));
    case SPACE_LOCAL: return join(result, exchange(finder, &finder->local_memory, stored));
    default: return join(result, access_buffers(finder, node, result, stored));
    }
}

/* An image function stores the image in a private request just before the call, which leaves the
 * pixel there. */
static struct inputs call_host(struct finder *finder, const struct ir_node *node) {
    struct inputs request = finder->private_memory;
    const struct kernel_signature *signature = finder->analysis->signature;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        if (!may_touch(finder->analysis, node, i))
            continue;
        bool is_read = signature->parameters[i].access == ACCESS_READ_ONLY;
        finder->arguments[i] = (struct argument_facts){is_read, !is_read, false, request};
        grow(finder, &finder->private_memory, (struct inputs){.arguments = argument_bit(i)});
    }
    return request;
}

/* Nodes */

static struct inputs compute(const struct finder *finder, const struct ir_node *node) {
    struct inputs all = {0};
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        all = join(all, inputs_of(finder->dependences, node->operands[i]));
    return all;
}

static void assign(struct finder *finder, const struct ir_node *set,
                   const struct nesting *nesting) {
    uint32_t id = set->variable->id;
    struct inputs value = compute(finder, set);
    /* The number of iterations does not change what a loop carries in any one of them. */
    if (!set->variable->is_carried)
        value = join(value, steering(finder, nesting, finder->declared_depth[id]));
    grow(finder, &finder->dependences->of_variable[id], value);
}

/* What leads to a BREAK also steers each construct that it leaves. */
static void leave(struct finder *finder, const struct ir_node *target,
                  const struct nesting *nesting) {
    struct inputs conditions = {0};
    for (; nesting->node; nesting = nesting->outer) {
        conditions = join(conditions, inputs_of(finder->dependences, nesting->node));
        grow(finder, &finder->dependences->of_node[nesting->node->id], conditions);
        if (nesting->node == target)
            return;
    }
}

static struct inputs visit(struct finder *finder, const struct ir_node *node,
                           const struct nesting *nesting) {
    if (ir_has(node, IR_ACCESSES))
        return access_memory(finder, node, nesting);
    switch (node->opcode) {
    case IR_QUERY:
        return (struct inputs){.ids =
                                   node->query.kind <= IR_GROUP_ID || node->query.kind == IR_PE_ID};
    case IR_GET: return finder->dependences->of_variable[node->variable->id];
    case IR_HOST_CALL: return call_host(finder, node);
    case IR_SET: assign(finder, node, nesting); break;
    case IR_CALL:
        grow(finder,
             &finder->dependences->of_node[finder->dependences->functions[node->function]->id],
             steering(finder, nesting, 0));
        break;
    case IR_BREAK: leave(finder, node->target, nesting); break;
    case IR_DECLARE:
        if (node->variable)
            finder->declared_depth[node->variable->id] = nesting->depth;
        break;
    default: return compute(finder, node);
    }
    return (struct inputs){0};
}

static void visit_list(struct finder *finder, const struct ir_list *list,
                       const struct nesting *nesting) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        struct inputs *sources = &finder->dependences->of_node[node->id];
        grow(finder, sources, visit(finder, node, nesting));
        if (!ir_has(node, IR_NESTS))
            continue;
        finder->analysis->control = join(finder->analysis->control, *sources);
        struct nesting inner = {node, nesting, nesting->depth + 1};
        visit_list(finder, &node->body, &inner);
        visit_list(finder, &node->otherwise, &inner);
    }
}

static void walk(void *state) {
    struct finder *finder = state;
    visit_list(finder, &finder->analysis->kernel->body, &(struct nesting){0});
}

static void assume_the_worst(struct finder *finder) {
    const struct inputs all = {UINT64_MAX, true, true};
    for (uint32_t id = 0; id < finder->analysis->kernel->node_count; id++)
        finder->dependences->of_node[id] = all;
    walk(finder);
}

const struct kernel_analysis *find_dependences(const struct ir_kernel *kernel) {
    struct arena *arena = kernel->arena;
    const struct kernel_signature *signature = kernel->signature;
    size_t count = signature->parameter_count;
    struct finder finder = {
        .analysis = ARENA_NEW(arena, struct kernel_analysis),
        .dependences = ARENA_NEW(arena, struct dependences),
        .arguments = arena_array(arena, count, sizeof(struct argument_facts)),
        .stored_in_buffer = arena_array(arena, count, sizeof(struct inputs)),
        .declared_depth = TABLE(kernel, variable_count, unsigned),
    };
    *finder.dependences = (struct dependences){
        TABLE(kernel, node_count, struct inputs), TABLE(kernel, variable_count, struct inputs),
        find_provenance(kernel), TABLE(kernel, function_count, const struct ir_node *)};
    for (const struct ir_node *node = ir_entry(kernel); node; node = node->next)
        finder.dependences->functions[node->function] = node;
    *finder.analysis = (struct kernel_analysis){.signature = signature,
                                                .arguments = finder.arguments,
                                                .kernel = kernel,
                                                .dependences = finder.dependences};
    if (!reach_fixed_point(kernel, walk, &finder, &finder.has_grown))
        assume_the_worst(&finder);
    return finder.analysis;
}
