#include "compiler/analysis/affine.h"

#include "compiler/ir/fold.h"

#include <string.h>

enum { LARGEST_DISPLACEMENT = 1 << 24 };

static void add_term(struct affine *sum, struct ir_node *value, uint32_t factor) {
    struct term *term = sum->terms, *end = term + sum->term_count;
    while (term < end && term->value->id < value->id)
        term++;
    if (term == end || term->value != value) {
        memmove(term + 1, term, (size_t)(end - term) * sizeof *term);
        *term = (struct term){value, 0};
        sum->term_count++;
    }
    term->factor += factor;
}

/* Adds node * factor. Each split of a sum may make one more term. */
static void take_apart(struct affine *sum, struct ir_node *node, uint32_t factor,
                       unsigned *splits_left) {
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    if (ir_is_constant(node)) {
        sum->constant += (uint32_t)node->bits * factor;
    } else if (ir_has_immediate(node, IR_MULTIPLY)) {
        take_apart(sum, a, factor * (uint32_t)b->bits, splits_left);
    } else if (ir_has_immediate(node, IR_SHIFT_LEFT)) {
        take_apart(sum, a, factor << b->bits, splits_left);
    } else if ((node->opcode == IR_ADD || node->opcode == IR_SUBTRACT) && *splits_left > 0) {
        --*splits_left;
        take_apart(sum, a, factor, splits_left);
        take_apart(sum, b, node->opcode == IR_ADD ? factor : 0 - factor, splits_left);
    } else {
        add_term(sum, node, factor);
    }
}

struct affine affine_of(struct ir_node *offset) {
    struct affine sum;
    sum.constant = sum.term_count = 0;
    if (offset)
        take_apart(&sum, offset, 1, &(unsigned){MOST_TERMS - 1});
    return sum;
}

/* Adds b - a to `difference`, if that is a constant. */
static bool add_difference(struct ir_node *a, struct ir_node *b, uint32_t scale,
                           uint32_t *difference) {
    if (a == b)
        return true;
    struct affine x = affine_of(a), y = affine_of(b);
    *difference += (y.constant - x.constant) * scale;
    for (unsigned i = 0; i < x.term_count && x.term_count == y.term_count; i++)
        if (x.terms[i].value != y.terms[i].value || x.terms[i].factor != y.terms[i].factor)
            return false;
    return x.term_count == y.term_count;
}

static const struct ir_node *base_of(const struct ir_node *access, uint32_t *displacement) {
    const struct ir_node *base = access->operands[IR_BASE];
    bool is_displaced = ir_has_immediate(base, IR_OFFSET) &&
                        base->operands[1]->bits + LARGEST_DISPLACEMENT <= 2 * LARGEST_DISPLACEMENT;
    *displacement = is_displaced ? (uint32_t)base->operands[1]->bits : 0;
    return is_displaced ? base->operands[0] : base;
}

bool find_distance(const struct ir_node *a, const struct ir_node *b, int32_t *bytes) {
    uint32_t start, difference;
    if (base_of(a, &start) != base_of(b, &difference) || a->access.stride != b->access.stride ||
        !a->operands[IR_VARYING_OFFSET] != !b->operands[IR_VARYING_OFFSET] ||
        !add_difference(a->operands[IR_UNIFORM_OFFSET], b->operands[IR_UNIFORM_OFFSET], 1,
                        &difference) ||
        !add_difference(a->operands[IR_VARYING_OFFSET], b->operands[IR_VARYING_OFFSET],
                        a->access.per_lane ? (uint32_t)a->access.stride : 1, &difference))
        return false;
    *bytes = (int32_t)(difference - start);
    return true;
}
