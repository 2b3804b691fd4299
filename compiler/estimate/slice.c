/* Marks what the addresses need, from a work list. A needed load needs every store that may reach
 * its object. A loop that holds nothing needed is left out, however long it would run. */
#include "compiler/estimate/slice.h"

#include "compiler/analysis/provenance.h"
#include "compiler/frontend/lower/lower.h"
#include "compiler/ir/operation_kind.h"
#include "compiler/ir/rewrite.h"
#include "compiler/passes/pass_list.h"
#include "compiler/program/job.h"
#include "compiler/program/parts.h"

#include <stdlib.h>

struct derived_slice {
    struct derived derived;
    const struct program *program;
    size_t kernel_index;
    struct address_slice slice;
};

enum { SPACE_COUNT = SPACE_GENERIC + 1 };

struct slicer {
    struct address_slice *slice;
    struct slice_node *nodes;
    struct ir_object **roots;
    struct provenance provenance;
    struct ir_node **parents; /* by node */
    /* Chains of the BREAKs to each construct, the SETs of each variable, the CALLs of each
     * function, and all that store. */
    struct ir_node **breaks, **sets, **calls, *stores, **chained;
    bool *is_loaded; /* by object */
    bool loads_some[SPACE_COUNT], loads_any[SPACE_COUNT];
    struct ir_node **work;
    size_t work_count;
};

static void need(struct slicer *slicer, struct ir_node *node) {
    if (!node || ir_is_constant(node) || slicer->nodes[node->id].is_needed)
        return;
    slicer->nodes[node->id].is_needed = true;
    slicer->work[slicer->work_count++] = node;
}

static void need_chain(struct slicer *slicer, struct ir_node **chain) {
    for (; *chain; *chain = slicer->chained[(*chain)->id])
        need(slicer, *chain);
}

static void chain(struct slicer *slicer, struct ir_node **first, struct ir_node *node) {
    slicer->chained[node->id] = *first;
    *first = node;
}

static const struct ir_object *object_of(const struct slicer *slicer,
                                         const struct ir_node *access) {
    return root_of(&slicer->provenance, access->operands[IR_BASE]);
}

static bool may_reach_buffer(const struct slicer *slicer, const struct ir_node *access) {
    const struct ir_object *root = object_of(slicer, access);
    if (!root)
        return access->access.space == SPACE_GLOBAL || access->access.space == SPACE_CONSTANT;
    return root->kind == IR_BUFFER_ARGUMENT &&
           slicer->slice->signature->parameters[root->parameter].kind == PARAMETER_BUFFER;
}

static bool is_image_call(const struct ir_node *node) {
    return node->opcode == IR_HOST_CALL && node->host_function->find_pixels;
}

/* Surveying */

static bool is_later_part(const struct slicer *slicer, const struct ir_node *first,
                          const struct ir_node *node) {
    return first->opcode == node->opcode && first->access.size == node->access.size &&
           first->access.part_count == node->access.part_count &&
           node->access.part >=
               first->access.part + slicer->nodes[first->id].span / node->access.size &&
           object_of(slicer, first) == object_of(slicer, node);
}

/* Returns the first part of the access's vector. */
static const struct ir_node *add_touch(struct slicer *slicer, const struct ir_node *first,
                                       const struct ir_node *node) {
    if (!first || !is_later_part(slicer, first, node)) {
        first = node;
        need(slicer, node->operands[IR_BASE]);
        need(slicer, slicer->parents[node->id]);
    }
    struct slice_node *touch = &slicer->nodes[first->id];
    touch->is_touch = true;
    touch->span = (uint8_t)((node->access.part - first->access.part + 1) * node->access.size);
    touch->bytes += node->opcode == IR_ATOMIC ? sizeof(int32_t) : node->access.size;
    return first;
}

static void survey_node(struct slicer *slicer, struct ir_node *node) {
    struct operation_counts counts = {0};
    ir_count_operations(node, counts.of);
    for (unsigned kind = 0; kind < OPERATION_KIND_COUNT; kind++)
        slicer->nodes[node->id].operations += (uint8_t)counts.of[kind];
    switch (node->opcode) {
    case IR_BREAK: chain(slicer, &slicer->breaks[node->target->id], node); break;
    case IR_SET: chain(slicer, &slicer->sets[node->variable->id], node); break;
    case IR_CALL: chain(slicer, &slicer->calls[node->function], node); break;
    case IR_STORE:
    case IR_ATOMIC: chain(slicer, &slicer->stores, node); break;
    case IR_COPY:
    case IR_WAIT: need(slicer, node); break;
    case IR_IF:
    case IR_LOOP:
    case IR_FUNCTION:
        if (slicer->slice->has_copies && !node->position.is_priced)
            need(slicer, node);
        break;
    default:
        if (is_image_call(node)) {
            slicer->roots[node->id] = root_of(&slicer->provenance, node);
            need(slicer, node);
        }
    }
}

static void survey(struct slicer *slicer, const struct ir_list *list, struct ir_node *parent) {
    const struct ir_node *vector = NULL;
    for (struct ir_node *node = list->first; node; node = node->next) {
        slicer->parents[node->id] = parent;
        survey_node(slicer, node);
        if (ir_has(node, IR_ACCESSES) && !node->access.is_async && may_reach_buffer(slicer, node))
            vector = add_touch(slicer, vector, node);
        if (ir_has(node, IR_NESTS)) {
            survey(slicer, &node->body, node);
            survey(slicer, &node->otherwise, node);
        }
    }
}

/* Following */

static void note_load(struct slicer *slicer, const struct ir_node *load, enum address_space space) {
    const struct ir_object *root = object_of(slicer, load);
    *(root ? &slicer->is_loaded[root->id] : &slicer->loads_any[space]) = true;
    slicer->loads_some[space] = true;
}

static void follow(struct slicer *slicer, const struct ir_node *node) {
    need(slicer, slicer->parents[node->id]);
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++)
        need(slicer, node->operands[i]);
    need_chain(slicer, &slicer->breaks[node->id]);
    if (node->opcode == IR_GET)
        need_chain(slicer, &slicer->sets[node->variable->id]);
    if (node->opcode == IR_FUNCTION)
        need_chain(slicer, &slicer->calls[node->function]);
    if (is_image_call(node)) {
        note_load(slicer, node, SPACE_PRIVATE);
        slicer->slice->reads_buffers = true;
    }
    if (node->opcode == IR_LOAD || node->opcode == IR_ATOMIC) {
        note_load(slicer, node, node->access.space);
        slicer->slice->reads_buffers |= may_reach_buffer(slicer, node);
    }
}

static void need_stores(struct slicer *slicer) {
    for (struct ir_node *store = slicer->stores; store; store = slicer->chained[store->id]) {
        const struct ir_object *root = object_of(slicer, store);
        enum address_space space = store->access.space;
        if (root ? slicer->is_loaded[root->id] || slicer->loads_any[space]
                 : slicer->loads_some[space])
            need(slicer, store);
    }
}

static void make_slice(struct arena *arena, void *state) {
    struct derived_slice *made = state;
    struct arena *lasting = &made->derived.arena;
    struct ir_kernel *lowered = lower_kernel(arena, &made->program->linkage, made->kernel_index);
    settle_source(lowered, &(struct pass_context){target_find(ISA_PORTABLE),
                                                  .conditions = INSTRUMENT_COUNTS | IF_UNCOUNTED |
                                                                IF_OPTIMISED});
    struct ir_kernel *kernel = ir_clone(lowered, lasting, lowered->scratch);
    kernel->scratch = lowered->scratch;
    struct slicer slicer = {
        .slice = &made->slice,
        .nodes = arena_array(lasting, kernel->node_count, sizeof(struct slice_node)),
        .roots = arena_array(lasting, kernel->node_count, sizeof(struct ir_object *)),
        .provenance = find_provenance(kernel),
        .parents = TABLE(kernel, node_count, struct ir_node *),
        .breaks = TABLE(kernel, node_count, struct ir_node *),
        .sets = TABLE(kernel, variable_count, struct ir_node *),
        .calls = TABLE(kernel, function_count, struct ir_node *),
        .chained = TABLE(kernel, node_count, struct ir_node *),
        .is_loaded = TABLE(kernel, object_count, bool),
        .work = TABLE(kernel, node_count, struct ir_node *),
    };
    made->slice.signature = kernel->signature;
    made->slice.kernel = kernel;
    made->slice.nodes = slicer.nodes;
    made->slice.roots = slicer.roots;
    made->slice.has_copies = contains_opcode(&kernel->body, IR_COPY);
    survey(&slicer, &kernel->body, NULL);
    while (slicer.work_count > 0) {
        while (slicer.work_count > 0)
            follow(&slicer, slicer.work[--slicer.work_count]);
        need_stores(&slicer);
    }
    kernel->scratch = NULL;
}

/* Threads that race here each add a copy, which does no harm. */
struct address_slice *slice_kernel(const struct program *executable, size_t kernel_index) {
    struct kernel_record *record = &executable->records[kernel_index];
    for (struct derived *derived = record->derived; derived; derived = derived->next)
        if (derived->kind == DERIVED_SLICE)
            return &((struct derived_slice *)derived)->slice;
    struct derived_slice *made = executable->set_plan ? NULL : calloc(1, sizeof *made);
    if (!made)
        return NULL;
    made->derived.kind = DERIVED_SLICE;
    made->program = executable;
    made->kernel_index = kernel_index;
    if (run_job(make_slice, made, &made->derived.arena, NULL) != JOB_DONE) {
        destroy_derived(&made->derived);
        return NULL;
    }
    keep_derived(record, &made->derived);
    return &made->slice;
}
