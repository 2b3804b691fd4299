/* Walks each function, selects instructions for its control flow, variables and calls, and hands
 * the other nodes on. */
#include "compiler/backend/x86/select.h"
#include "compiler/ir/limits.h"
#include "compiler/ir/rewrite.h"

/* A guess at how often a loop's body runs, which only has to put inner loops first. */
enum { LOOP_WEIGHT = 8 };
static const float highest_frequency = 1e9F;

static void select_list(struct selector *selector, const struct ir_list *list);

/* Values */

static void define_general(struct selector *selector, const struct ir_node *node, operand value) {
    struct selected *selected = &selector->nodes[node->id];
    selected->general = value;
    if (selected->has_wide_user && !selected->vector)
        selected->vector = splat(selector, node->type, value);
}

static void select_pure(struct selector *selector, const struct ir_node *node) {
    struct selected *selected = &selector->nodes[node->id];
    if (node->opcode == IR_LANE) {
        selected->vector = lane_numbers(selector, 0, 1);
        for (unsigned pack = 1; pack < selector->packs; pack++)
            lane_numbers(selector, pack * PACK, 1);
        return;
    }
    operand value = node->is_wide ? NONE : select_scalar(selector, node);
    if (!value)
        select_form(selector, node);
    if (node->is_wide || ir_is_float(node->type))
        return;
    if (!value)
        value = general(selector, is_long(node->type) ? X_VMOVQ_OUT : X_VMOVD_OUT, false,
                        selected->vector, NONE);
    if (selected->vector && node->type == IR_BOOL)
        value = general_by(selector, X_AND, false, value, 1);
    define_general(selector, node, value);
}

static void load_scalar(struct selector *selector, const struct ir_node *node,
                        struct address address, unsigned size) {
    if (size >= 4 && node->type != IR_BOOL)
        selector->nodes[node->id].vector =
            load_vector(selector, size == 8 ? X_VBROADCASTSD : X_VBROADCASTSS, NONE, address, 0);
    if (!ir_is_float(node->type))
        define_general(selector, node,
                       load_general(selector,
                                    size == 1   ? X_MOVZX_8
                                    : size == 2 ? X_MOVZX_16
                                                : X_MOV,
                                    size == 8, address));
}

static void store_scalar(struct selector *selector, const struct ir_node *value,
                         struct address address, unsigned size) {
    if (ir_is_float(value->type))
        store_from(selector, size == 8 ? X_VMOVQ_OUT : X_VMOVD_OUT, false, address,
                   vector_of(selector, value, 0), 0);
    else
        store_from(selector,
                   size == 1   ? X_STORE_8
                   : size == 2 ? X_STORE_16
                               : X_STORE,
                   size == 8, address, general_of(selector, value), 0);
}

static void select_scalar_access(struct selector *selector, const struct ir_node *node) {
    struct address address = address_mode(selector, node->operands[IR_BASE]);
    if (node->opcode == IR_STORE)
        store_scalar(selector, node->operands[IR_VALUE], address, node->access.size);
    else if (node->access.is_volatile && ir_is_integer(node->type) &&
             node->access.size >= 4) /* only once */
        define_general(selector, node,
                       load_general(selector, X_MOV, node->access.size == 8, address));
    else
        load_scalar(selector, node, address, node->access.size);
}

/* Variables */

static void access_static(struct selector *selector, const struct ir_node *node) {
    const struct ir_variable *variable = node->variable;
    const struct generation *generation = selector->generation;
    struct address address = {
        selector->scratch,
        .displacement =
            (int32_t)(generation->shared + generation->storage->of_variable[variable->id]->offset)};
    unsigned count = register_count(selector, variable->type, true);
    if (!variable->is_wide) {
        (node->opcode == IR_GET ? load_scalar : store_scalar)(
            selector, node->opcode == IR_GET ? node : node->operands[0], address,
            ir_type_size(variable->type));
        return;
    }
    operand first = selector->nodes[node->id].vector = new_registers(selector, true, count);
    for (unsigned i = 0; i < count; i++, address.displacement += VECTOR_SIZE) {
        if (node->opcode == IR_GET)
            add(selector, (struct instruction){X_VLOAD, .result = first + i, NONE, MEMORY,
                                               .address = address});
        else
            store_from(selector, X_VSTORE, false, address,
                       vector_of(selector, node->operands[0], i), 0);
    }
}

/* After simplify, nothing sets a variable while what was read from it is still needed, except the
 * SETs at the end of a loop. So a GET is the variable's own registers. */
static void access_variable(struct selector *selector, const struct ir_node *node) {
    const struct ir_variable *variable = node->variable;
    struct selected *own = &selector->variables[variable->id];
    bool is_vector = variable->is_wide || ir_is_float(variable->type);
    unsigned count = register_count(selector, variable->type, variable->is_wide);
    const struct ir_node *value = node->operands[0];
    if (node->opcode == IR_DECLARE)
        own->vector = new_registers(selector, is_vector, count);
    bool is_copied = selector->nodes[node->id].must_be_copied;
    operand first = is_copied ? new_registers(selector, is_vector, count) : own->vector;
    for (unsigned i = 0; i < count; i++) {
        if (node->opcode == IR_DECLARE && !variable->is_carried)
            add(selector, (struct instruction){X_DECLARE, .result = first + i});
        if (is_copied)
            move(selector, first + i, own->vector + i);
        if (node->opcode == IR_SET)
            move(selector, first + i,
                 is_vector ? vector_of(selector, value, i) : general_of(selector, value));
    }
    if (node->opcode == IR_GET && is_vector)
        selector->nodes[node->id].vector = first;
    else if (node->opcode == IR_GET)
        define_general(selector, node, first);
}

/* Calls */

static void call_helper(struct selector *selector, enum lane_helper helper,
                        const operand *arguments, unsigned count) {
    call(selector, selector->generation->target->helpers[helper], 0, arguments, count);
}

static void select_atomic(struct selector *selector, const struct ir_node *node) {
    struct ir_node *const *operands = node->operands;
    const struct ir_node *expected =
        operands[IR_EXPECTED] ? operands[IR_EXPECTED] : operands[IR_VALUE];
    operand kind = constant(selector, false, node->access.atomic);
    operand is_local = constant(selector, false, node->access.space == SPACE_LOCAL);
    if (!node->is_wide) {
        operand arguments[] = {kind, is_local, general_of(selector, operands[IR_BASE]),
                               general_of(selector, operands[IR_VALUE]),
                               general_of(selector, expected)};
        call_helper(selector, HELPER_atomic_once_32 + is_long(node->type), arguments,
                    COUNT_OF(arguments));
        load_scalar(selector, node, on_stack(STACK_RESULT), ir_type_size(node->type));
        return;
    }
    operand arguments[8] = {buffer_address(selector, 0), kind, is_local};
    const struct ir_node *passed[] = {operands[IR_BASE], operands[IR_VALUE], operands[IR_EXPECTED],
                                      operands[IR_MASK]};
    for (unsigned i = 0; i < COUNT_OF(passed); i++)
        arguments[3 + i] =
            i == 2 && !passed[i] ? arguments[4] : pass_in_buffer(selector, passed[i], i + 1);
    arguments[7] = constant(selector, false, selector->generation->lanes);
    call_helper(selector, HELPER_atomic_32 + is_long(node->type), arguments, COUNT_OF(arguments));
    take_from_buffer(selector, node, 0);
}

static void select_call(struct selector *selector, const struct ir_node *node) {
    operand launch = load_general(selector, X_MOV, true, on_stack(STACK_LAUNCH));
    if (node->opcode == IR_CALL) {
        call(selector, NULL, node->function,
             (operand[]){launch, load_general(selector, X_MOV, true, on_stack(STACK_PE))}, 2);
        return;
    }
    lane_function *function = (lane_function *)node->host_function->call;
    if (!node->is_wide) {
        call(selector, function, 0,
             (operand[]){launch, general_of(selector, node->operands[IR_BASE])}, 2);
        return;
    }
    operand arguments[5] = {constant(selector, false, (uintptr_t)function), launch};
    arguments[2] = pass_in_buffer(selector, node->operands[IR_BASE], 0);
    arguments[3] = pass_in_buffer(selector, node->operands[IR_MASK], 1);
    arguments[4] = constant(selector, false, selector->generation->lanes);
    call_helper(selector, HELPER_call, arguments, COUNT_OF(arguments));
}

/* Control */

static void select_weighted(struct selector *selector, const struct ir_list *list, float weight) {
    float outer = selector->frequency;
    selector->frequency = outer * weight < highest_frequency ? outer * weight : outer;
    select_list(selector, list);
    selector->frequency = outer;
}

static void select_if(struct selector *selector, const struct ir_node *node) {
    unsigned holds = test(selector, node->operands[0], node);
    const struct ir_node *first = node->body.first;
    if (first && first->opcode == IR_BREAK && !node->otherwise.first) {
        jump_if(selector, holds, selector->nodes[first->target->id].label);
        return;
    }
    /* An exit is seldom taken, and so is the masked copy of a path without masks. */
    bool leaves = ir_ends_in_break(&node->body);
    uint32_t other = new_label(selector);
    jump_if(selector, leaves ? holds : holds ^ 1, other);
    if (leaves || node->operands[0]->opcode == IR_ALL) {
        select_list(selector, leaves ? &node->otherwise : &node->body);
        struct detour detour = begin_detour(selector, other);
        select_list(selector, leaves ? &node->body : &node->otherwise);
        end_detour(selector, detour);
        return;
    }
    uint32_t end = new_label(selector);
    select_weighted(selector, &node->body, 0.75F);
    if (node->otherwise.first)
        mark(selector, X_JUMP, end);
    mark(selector, X_LABEL, other);
    select_weighted(selector, &node->otherwise, 0.5F);
    mark(selector, X_LABEL, end);
}

static void select_block_or_loop(struct selector *selector, const struct ir_node *node) {
    uint32_t end = selector->nodes[node->id].label = new_label(selector);
    if (node->opcode == IR_BLOCK) {
        select_list(selector, &node->body);
    } else {
        uint32_t top = new_label(selector);
        mark(selector, X_LABEL, top);
        select_weighted(selector, &node->body, LOOP_WEIGHT);
        mark(selector, X_JUMP, top);
    }
    mark(selector, X_LABEL, end);
}

/* A barrier leaves the address to go on from in the chunk's frame. */
static void select_resumable(struct selector *selector, const struct ir_node *node) {
    operand stopped = general(selector, X_MOVE, true, constant(selector, false, 1), NONE);
    operand chunk = general(selector, X_MOV, false, NONE, general_of(selector, node->operands[0]));
    selector->code.resumable = selector->code.count;
    struct address frame = {selector->scratch, general_by(selector, X_IMUL_BY, true, chunk, 0),
                            .displacement = (int32_t)selector->generation->frames};
    add(selector, (struct instruction){X_LEA, .is_wide = true, .result = FRAME_POINTER, NONE,
                                       MEMORY, .address = frame});
    uint32_t top = new_label(selector), finished = new_label(selector);
    selector->stopped = new_label(selector);
    jump_if(selector, test(selector, node->operands[1], node), top);
    mark(selector, X_RESUME, 0);
    mark(selector, X_LABEL, top);
    select_list(selector, &node->body);
    mark(selector, X_SET_RESUME, finished);
    mark(selector, X_LABEL, finished);
    move(selector, stopped, constant(selector, false, 0));
    mark(selector, X_LABEL, selector->stopped);
    define_general(selector, node, stopped);
}

static void select_barrier(struct selector *selector) {
    if (!selector->stopped)
        return;
    uint32_t resume = new_label(selector);
    mark(selector, X_SET_RESUME, resume);
    mark(selector, X_BARRIER, 0);
    mark(selector, X_JUMP, selector->stopped);
    mark(selector, X_LABEL, resume);
}

static void select_node(struct selector *selector, const struct ir_node *node) {
    switch (node->opcode) {
    case IR_LOAD:
    case IR_STORE:
        if (node->access.field == 0)
            (node->is_wide ? select_wide_access : select_scalar_access)(selector, node);
        break;
    case IR_ATOMIC: select_atomic(selector, node); break;
    case IR_HOST_CALL:
    case IR_CALL: select_call(selector, node); break;
    case IR_FENCE:
        if (node->fence.kind == IR_FENCE_FULL) /* x86 keeps all other orders */
            call_helper(selector, HELPER_fence, NULL, 0);
        break;
    case IR_BARRIER: select_barrier(selector); break;
    case IR_IF: select_if(selector, node); break;
    case IR_BLOCK:
    case IR_LOOP: select_block_or_loop(selector, node); break;
    case IR_BREAK: mark(selector, X_JUMP, selector->nodes[node->target->id].label); break;
    case IR_RESUMABLE: select_resumable(selector, node); break;
    default: select_pure(selector, node);
    }
}

static void select_list(struct selector *selector, const struct ir_list *list) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        selector->list = selector->nodes[node->id].list = list;
        if (ir_has(node, IR_SHOWS))
            continue;
        if (!ir_names_variable(node))
            select_node(selector, node);
        else if (node->variable->is_static)
            access_static(selector, node);
        else
            access_variable(selector, node);
    }
}

/* Functions */

static void note_uses(struct ir_node *node, void *state) {
    struct selector *selector = state;
    if (node->opcode == IR_DECLARE)
        selector->variables[node->variable->id].label = node->id;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        const struct ir_node *used = node->operands[i];
        if (!used || ir_is_constant(used))
            continue;
        struct selected *selected = &selector->nodes[used->id];
        selected->has_wide_user |= node->is_wide || ir_is_float(node->type);
        /* At the end of a loop, its own variable may have been set already. */
        selected->must_be_copied |= node->opcode == IR_SET && node->variable->is_carried &&
                                    used->opcode == IR_GET && used->variable->is_carried &&
                                    selector->variables[node->variable->id].label < used->id;
    }
}

static void select_function(struct selector *selector, const struct ir_node *function,
                            struct arena *arena) {
    struct function_code *code = &selector->code;
    *code = (struct function_code){.arena = arena,
                                   .first_label = (uint32_t)selector->assembly->label_count};
    new_registers(selector, false, FIRST_REGISTER);
    code->registers[STACK_POINTER] = (struct virtual_register){.home = IN_REGISTER, RSP};
    code->registers[FRAME_POINTER] = (struct virtual_register){.home = IN_REGISTER, RBP};
    selector->frequency = 1;
    selector->stopped = 0;
    mark(selector, X_NOTHING, 0); /* so that no life starts at position 0 */
    struct address scratch = {load_general(selector, X_MOV, true, on_stack(STACK_PE)),
                              .displacement = offsetof(struct pe_context, scratch)};
    selector->scratch = load_general(selector, X_MOV, true, scratch);
    select_list(selector, &function->body);
}

struct text generate_x86(const struct generation *generation, uint64_t *frame_size) {
    const struct ir_kernel *kernel = generation->kernel;
    struct assembly assembly = {.bytes.arena = kernel->arena, .pool_bytes.arena = kernel->arena};
    struct selector selector = {generation, &assembly,
                                .nodes = TABLE(kernel, node_count, struct selected),
                                .variables = TABLE(kernel, variable_count, struct selected),
                                .packs = (unsigned)divide_rounding_up(generation->lanes, PACK)};
    while (assembly.label_count < kernel->function_count)
        new_label(&selector);
    ir_walk(&kernel->body, note_uses, &selector);
    uint64_t stack_size = 0;
    for (const struct ir_node *function = kernel->body.first; function; function = function->next) {
        select_function(&selector, function, arena_scratch(kernel->scratch));
        allocate_registers(&selector.code, assembly.label_count);
        stack_size += selector.code.stack_size - STACK_SPILLS;
        enforce_limit(kernel->arena, LIMIT_STACK_SIZE, stack_size);
        *frame_size = larger_of(*frame_size, selector.code.frame_size);
        encode_function(&assembly, &selector.code, function->function);
    }
    finish_assembly(&assembly);
    return assembly.bytes;
}
