/* Runs code for a device with 32-bit pointers on the host.
 *
 * The front end keeps such a pointer in 64 bits, and cuts it to 32 where it is stored, compared or
 * cast. One that is made from 32 bits needs the upper half of the window's address again. */
#include "compiler/passes/passes.h"

static bool makes_pointer(const struct ir_node *node) {
    return node->opcode == IR_REINTERPRET && node->type == IR_POINTER;
}

static struct ir_node *add_upper_half(struct ir_builder *builder, struct ir_node *node,
                                      void *state) {
    const struct pass_context *context = state;
    if (makes_pointer(node) && node->operands[0]->bound <= UINT32_MAX)
        node->operands[0] = ir_immediate(builder, IR_OR, node->operands[0], context->window);
    return node;
}

void move_into_window(struct ir_kernel *kernel, struct pass_context *context) {
    rewrite_list(kernel, &kernel->body, add_upper_half, context);
}

static bool has_constant(const struct ir_node *node, enum ir_opcode opcode, uint64_t bits) {
    return node->opcode == opcode && ir_is_constant(node->operands[1]) &&
           node->operands[1]->bits == bits;
}

/* Whether the node leaves the low 32 bits of its operand as they are. */
static bool keeps_low_half(const struct ir_node *node, uint64_t window) {
    bool converts = node->opcode == IR_CONVERT || node->opcode == IR_CONVERT_UNSIGNED;
    return (converts && ir_is_integer(node->operands[0]->type)) ||
           has_constant(node, IR_OR, window) || has_constant(node, IR_AND, UINT32_MAX);
}

static struct ir_node *find_original(struct ir_builder *builder, struct ir_node *node,
                                     void *state) {
    (void)builder;
    const struct pass_context *context = state;
    if (!makes_pointer(node))
        return node;
    const struct ir_node *bits = node->operands[0];
    while (keeps_low_half(bits, context->window))
        bits = bits->operands[0];
    bool was_pointer = bits->opcode == IR_REINTERPRET && bits->operands[0]->type == IR_POINTER;
    return was_pointer ? bits->operands[0] : node;
}

/* A pointer in a struct that has become variables is still cut and put together again, which hides
 * its object from the other passes. */
void restore_pointers(struct ir_kernel *kernel, struct pass_context *context) {
    rewrite_list(kernel, &kernel->body, find_original, context);
}
