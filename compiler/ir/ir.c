#include "compiler/ir/ir.h"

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
