#include "compiler/ir/ir.h"

#include "common/hash.h"

const struct ir_opcode_info ir_opcodes[IR_OPCODE_COUNT] = {
#define OPCODE(name, text, operand_count, traits) {text, operand_count, traits},
#include "compiler/ir/opcodes.def"
#undef OPCODE
};

const char *ir_type_name(enum ir_type type) {
    static const char *const names[] = {"void", "bool", "i32", "i64", "f32", "f64", "pointer"};
    return names[type];
}

void ir_walk(const struct ir_list *list, void (*visit)(struct ir_node *node, void *state),
             void *state) {
    for (struct ir_node *node = list->first; node; node = node->next) {
        visit(node, state);
        if (ir_has(node, IR_NESTS)) {
            ir_walk(&node->body, visit, state);
            ir_walk(&node->otherwise, visit, state);
        }
    }
}

struct ir_node *ir_entry(const struct ir_kernel *kernel) {
    struct ir_node *node = kernel->body.first;
    while (node->opcode != IR_FUNCTION)
        node = node->next;
    return node;
}

static void hash_node(struct ir_node *node, void *state) {
    uint64_t *hash = state;
    *hash = hash_word(*hash, node->opcode << 8U | node->type);
    if (node->opcode == IR_ADDRESS)
        *hash = hash_bytes(*hash + node->object->offset, node->object->bytes,
                           node->object->bytes ? smaller_of(node->object->size, 256) : 0);
    if (ir_has(node, IR_ACCESSES))
        *hash = hash_word(*hash, node->access.region << 8U | node->access.size);
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        const struct ir_node *operand = node->operands[i];
        if (operand)
            *hash = hash_word(*hash, ir_is_constant(operand) ? ~operand->bits : operand->id);
    }
}

uint64_t ir_hash(const struct ir_kernel *kernel) {
    uint64_t hash = kernel->flushes_denormals;
    ir_walk(&kernel->body, hash_node, &hash);
    return hash;
}

size_t launch_offset_of(struct ir_query query) {
    static const size_t fields[IR_QUERY_COUNT] = {
        [IR_GLOBAL_SIZE] = offsetof(struct kernel_launch, global_size),
        [IR_LOCAL_SIZE] = offsetof(struct kernel_launch, local_size),
        [IR_LOCAL_MEMORY_SIZE] = offsetof(struct kernel_launch, local_memory_size),
        [IR_GROUP_COUNT] = offsetof(struct kernel_launch, group_count),
        [IR_GLOBAL_OFFSET] = offsetof(struct kernel_launch, global_offset),
    };
    return fields[query.kind] + query.dimension * sizeof(uint64_t);
}
