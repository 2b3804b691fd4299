/* Gives accesses through generic pointers a named address space.
 *
 * Pointers are flat addresses, so where provenance leaves one space the access is only relabelled.
 * Any other plain load or store may stay generic, and then aliases everything. But an atomic must
 * know its space, and so must the checker and the counters. For them it becomes a branch with an
 * access for each space that it may be in, chosen by where the address lies. */
#include "compiler/analysis/provenance.h"
#include "compiler/passes/passes.h"

enum { MOST_PARTS = 16 };

struct resolver {
    const struct provenance *provenance;
    uint8_t *spaces; /* by node: those of its pointer */
    bool is_instrumented, keeps_vectors_whole, has_changed;
    struct ir_node parts[MOST_PARTS]; /* of the vector that is being accessed */
    struct ir_variable *results[MOST_PARTS];
};

static bool is_test(const struct ir_node *node) {
    return node->opcode == IR_IS_LOCAL || node->opcode == IR_IS_PRIVATE;
}

static bool is_generic(const struct ir_node *node) {
    return ir_has(node, IR_ACCESSES) && node->access.space == SPACE_GENERIC;
}

static void find_generic(struct ir_node *node, void *found) {
    *(bool *)found |= is_generic(node) || is_test(node);
}

/* A null pointer is in no space, and is taken for a global one. */
static void note_spaces(struct ir_node *node, void *state) {
    struct resolver *resolver = state;
    if (!is_generic(node) && !is_test(node))
        return;
    uint8_t spaces = pointees_of(resolver->provenance, node->operands[IR_BASE]).spaces;
    resolver->spaces[node->id] = spaces ? spaces : 1U << SPACE_GLOBAL;
}

static struct ir_node *name_space(struct ir_builder *builder, struct ir_node *node, void *state) {
    struct resolver *resolver = state;
    unsigned spaces = is_generic(node) || is_test(node) ? resolver->spaces[node->id] : 0;
    if (is_generic(node) && is_power_of_two(spaces)) {
        node->access.space = (enum address_space)__builtin_ctz(spaces);
        resolver->has_changed = true;
    }
    unsigned asked = 1U << (node->opcode == IR_IS_LOCAL ? SPACE_LOCAL : SPACE_PRIVATE);
    if (!is_test(node) || (spaces != asked && (spaces & asked)))
        return node;
    resolver->has_changed = true;
    return ir_constant(builder, IR_BOOL, spaces == asked);
}

static void access_in(struct ir_builder *builder, const struct resolver *resolver, unsigned count,
                      enum address_space space) {
    for (unsigned i = 0; i < count; i++) {
        struct ir_node part = resolver->parts[i];
        part.access.space = space;
        struct ir_node *result = ir_build(builder, &part);
        if (part.type != IR_VOID)
            ir_set(builder, resolver->results[i], result);
    }
}

/* Makes the first `count` of the parts, in whichever space they are. */
static void branch_on_space(struct ir_builder *builder, struct resolver *resolver, unsigned count,
                            unsigned spaces) {
    struct ir_list *outer = builder->list;
    const struct ir_node *first = &resolver->parts[0];
    for (unsigned i = 0; i < count && first->type != IR_VOID; i++)
        resolver->results[i] = ir_define(builder, NULL, ir_constant(builder, first->type, 0));
    while (!is_power_of_two(spaces)) {
        enum address_space space = spaces >> SPACE_LOCAL & 1 ? SPACE_LOCAL : SPACE_PRIVATE;
        struct ir_node test = {.opcode = space == SPACE_LOCAL ? IR_IS_LOCAL : IR_IS_PRIVATE,
                               .type = IR_BOOL,
                               .operands = {first->operands[IR_BASE]}};
        struct ir_node *branch = ir_if(builder, ir_build(builder, &test));
        builder->list = &branch->body;
        access_in(builder, resolver, count, space);
        builder->list = &branch->otherwise;
        spaces &= ~(1U << space);
    }
    access_in(builder, resolver, count, (enum address_space)__builtin_ctz(spaces));
    builder->list = outer;
}

/* A whole vector is loaded at its first part, and stored at its last. */
static struct ir_node *dispatch(struct ir_builder *builder, struct ir_node *node, void *state) {
    struct resolver *resolver = state;
    struct ir_node *named = name_space(builder, node, resolver);
    if (!is_generic(named) || (!resolver->is_instrumented && node->opcode != IR_ATOMIC))
        return named;
    resolver->has_changed = true;
    bool is_whole = resolver->keeps_vectors_whole && node->access.part_count > 1;
    unsigned part = is_whole ? node->access.part : 0,
             count = is_whole ? node->access.part_count : 1;
    resolver->parts[part] = *node;
    for (unsigned i = 1; i < count && node->opcode == IR_LOAD && part == 0; i++) {
        resolver->parts[i] = *node;
        resolver->parts[i].access.part = (uint8_t)i;
        resolver->parts[i].operands[IR_BASE] = ir_immediate(
            builder, IR_OFFSET, node->operands[IR_BASE], (uint64_t)i * node->access.size);
    }
    if (part == (node->opcode == IR_LOAD ? 0 : count - 1))
        branch_on_space(builder, resolver, count, resolver->spaces[node->id]);
    return node->type == IR_VOID ? NULL : ir_get(builder, resolver->results[part]);
}

static void resolve(struct ir_kernel *kernel, struct pass_context *context, rewrite_rule *rule) {
    bool is_needed = false;
    ir_walk(&kernel->body, find_generic, &is_needed);
    if (!is_needed)
        return;
    struct provenance provenance = find_provenance(kernel);
    struct resolver resolver = {&provenance, TABLE(kernel, node_count, uint8_t),
                                .is_instrumented =
                                    context->conditions & (INSTRUMENT_CHECKS | INSTRUMENT_COUNTS),
                                .keeps_vectors_whole = context->conditions & INSTRUMENT_CHECKS};
    ir_walk(&kernel->body, note_spaces, &resolver);
    rewrite_list(kernel, &kernel->body, rule, &resolver);
    context->conditions |= resolver.has_changed ? IF_CHANGED : 0;
}

void infer_spaces(struct ir_kernel *kernel, struct pass_context *context) {
    resolve(kernel, context, name_space);
}

void dispatch_spaces(struct ir_kernel *kernel, struct pass_context *context) {
    resolve(kernel, context, dispatch);
}

/* Local memory and the scratch are each one stretch. A pointer may be just past its object, and no
 * buffer starts there, since the first has a margin and the second is given one. */
static struct ir_node *compare_address(struct ir_builder *builder, struct ir_node *node,
                                       void *state) {
    const uint64_t *scratch_size = state;
    if (!is_test(node))
        return node;
    bool is_local = node->opcode == IR_IS_LOCAL;
    struct ir_object *memory = ir_new_object(
        builder->kernel, (struct ir_object){.kind = is_local ? IR_LOCAL_VARIABLE : IR_SCRATCH,
                                            .name = is_local ? "local" : "private"});
    struct ir_node *start =
        ir_convert(builder, IR_REINTERPRET, IR_I64, ir_address(builder, memory));
    struct ir_node *size = is_local ? ir_query(builder, IR_LOCAL_MEMORY_SIZE, 0)
                                    : ir_constant(builder, IR_I64, *scratch_size);
    struct ir_node *address = ir_convert(builder, IR_REINTERPRET, IR_I64, node->operands[0]);
    enum ir_type type = builder->kernel->signature->has_32_bit_pointers ? IR_I32 : IR_I64;
    struct ir_node *offset =
        ir_convert(builder, IR_CONVERT, type, ir_binary(builder, IR_SUBTRACT, address, start));
    return ir_binary(builder, IR_LESS_EQUAL_UNSIGNED, offset,
                     ir_convert(builder, IR_CONVERT, type, size));
}

void expand_space_tests(struct ir_kernel *kernel, struct pass_context *context) {
    struct scratch_layout *layout = &context->layout;
    uint64_t size = layout->common_size + layout->chunk_count * layout->private_size;
    if (contains_opcode(&kernel->body, IR_IS_PRIVATE))
        layout->private_size += KERNEL_MEMORY_ALIGNMENT;
    rewrite_list(kernel, &kernel->body, compare_address, &size);
}
