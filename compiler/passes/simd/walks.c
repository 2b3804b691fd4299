/* Loops in which each work-item walks its own stretch of memory, as in a row-by-row dot product.
 *
 * Across lanes each load is a gather. But one work-item's next few elements lie side by side, so if
 * the loop is counted and all lanes iterate alike, a copy that takes four iterations at once goes
 * before it, and join_fields then loads them as one record. Otherwise the loads are marked, and the
 * cost model may decline. */
#include "compiler/analysis/loops.h"
#include "compiler/analysis/shapes.h"
#include "compiler/passes/passes.h"

enum { LARGEST_BODY = 120 };

struct walk_finder {
    struct shapes shapes;
    struct loops loops;
    const struct ir_node *loop;
    unsigned iterations; /* to take at once: enough to fill a record; 0 if nothing walks */
    struct ir_node **copies;
    bool has_unrolled;
};

static void mark_walk(struct ir_node *node, void *state) {
    struct walk_finder *finder = state;
    struct ir_node *offset = node->operands[IR_VARYING_OFFSET];
    if (!offset || node->opcode == IR_ATOMIC || node->access.space == SPACE_PRIVATE)
        return;
    struct shape shape = shape_of(&finder->shapes, offset);
    uint32_t advance = 0;
    if ((!shape.is_varying && shape.stride <= node->access.size && shape.stride >= 0) ||
        !find_advance(&finder->loops, finder->loop, offset, &advance) ||
        advance != node->access.size)
        return;
    node->access.walk = IR_WALKS_ALONE;
    finder->iterations =
        (unsigned)larger_of(finder->iterations, node->access.size == 8 ? 2 : IR_MOST_FIELDS);
}

/* The loop's one IF, if it is `if (!(counter < limit)) break` and all else is straight-line. */
static struct ir_node *counted_exit(const struct walk_finder *finder) {
    struct ir_node *exit = NULL;
    size_t size = 0;
    for (struct ir_node *node = finder->loop->body.first; node; node = node->next, size++) {
        bool has_no_effect = ir_has(node, IR_PURE) || node->opcode == IR_GET;
        if (node->opcode == IR_IF && !exit)
            exit = node;
        else if (exit ? ir_has(node, IR_NESTS) || node->opcode == IR_BARRIER ||
                            node->opcode == IR_BREAK || node->opcode == IR_DECLARE
                      : !has_no_effect)
            return NULL;
    }
    bool is_counted =
        exit && !exit->otherwise.first && counted_test(&finder->loops, finder->loop, exit);
    return is_counted && size <= LARGEST_BODY ? exit : NULL;
}

static struct ir_node *copy_of(const struct walk_finder *finder, struct ir_node *node) {
    return !node || ir_is_constant(node) || node->id < finder->loop->id ? node
                                                                        : finder->copies[node->id];
}

static void copy_iteration(struct walk_finder *finder, struct ir_builder *builder,
                           const struct ir_node *exit, struct ir_node *leaving) {
    for (const struct ir_node *old = finder->loop->body.first; old; old = old->next) {
        builder->position = old->position;
        if (old != exit) {
            struct ir_node node = *old;
            for (unsigned i = 0; i < IR_MAX_OPERANDS; i++)
                node.operands[i] = copy_of(finder, old->operands[i]);
            if (ir_has(old, IR_ACCESSES) && old->access.walk)
                node.access.walk = IR_WALKS_IN_RECORDS;
            finder->copies[old->id] = ir_build(builder, &node);
        } else if (leaving) {
            struct ir_node *test = exit->operands[0]->operands[0];
            struct ir_node *left =
                ir_binary(builder, IR_SUBTRACT, copy_of(finder, test->operands[1]),
                          copy_of(finder, test->operands[0]));
            struct ir_node *too_few =
                ir_immediate(builder, IR_LESS_UNSIGNED, left, finder->iterations);
            ir_break_if(builder,
                        ir_binary(builder, IR_OR, copy_of(finder, exit->operands[0]), too_few),
                        leaving);
        }
    }
}

static void mark_remainder(struct ir_node *node, void *state) {
    (void)state;
    if (ir_has(node, IR_ACCESSES) && node->access.walk)
        node->access.walk = IR_WALKS_IN_RECORDS;
}

static struct ir_node *examine_loop(struct ir_builder *builder, struct ir_node *loop, void *state) {
    struct walk_finder *finder = state;
    if (loop->opcode != IR_LOOP || finder->loops.contents[loop->id]->has_loop)
        return loop;
    finder->loop = loop;
    finder->iterations = 0;
    ir_walk(&loop->body, mark_walk, finder);
    /* Records are only fast with all lanes on. */
    bool is_worth_it = finder->iterations && !finder->shapes.flow[loop->id].is_divergent;
    const struct ir_node *exit = is_worth_it ? counted_exit(finder) : NULL;
    if (!exit)
        return loop;
    struct ir_node *unrolled = ir_statement(builder, IR_LOOP);
    builder->list = &unrolled->body;
    for (unsigned iteration = 0; iteration < finder->iterations; iteration++)
        copy_iteration(finder, builder, exit, iteration == 0 ? unrolled : NULL);
    ir_walk(&loop->body, mark_remainder, NULL);
    finder->has_unrolled = true;
    return loop;
}

void unroll_walks(struct ir_kernel *kernel, struct pass_context *context) {
    struct walk_finder finder = {
        .shapes = find_shapes(kernel, LANES_IN_ROW),
        .loops = find_loops(kernel),
        .copies = TABLE(kernel, node_count, struct ir_node *),
    };
    rewrite_list(kernel, &kernel->body, examine_loop, &finder);
    context->conditions |= finder.has_unrolled ? IF_CHANGED : 0;
}
