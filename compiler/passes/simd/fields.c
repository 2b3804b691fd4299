/* Joins accesses to neighbouring fields, such as the components of a vector or a struct's members.
 *
 * Alone, each is a strided access or a gather. Together, bytes and shorts become one wider element,
 * and up to 16 bytes of larger fields become a run that the back ends load or store as one record
 * for each lane, and transpose. Only what the kernel itself accesses is touched. */
#include "compiler/analysis/affine.h"
#include "compiler/passes/passes.h"

#include <stdlib.h>

enum { RECORD_SIZE = 4 * IR_MOST_FIELDS };
enum { WINDOW = 96 }; /* nodes to look ahead */

struct group {
    struct ir_node *members[IR_MOST_FIELDS]; /* by address */
    struct ir_node *results[IR_MOST_FIELDS];
    unsigned count, seen;
};

struct joiner {
    struct arena *arena;
    struct group **groups; /* by access */
    bool has_groups, has_three_bytes;
};

/* The bytes from one lane's element to the next, as far as that is known. Records that overlap are
 * better taken a field at a time, and a gather by element may well find its lanes contiguous. */
static unsigned spacing(const struct ir_node *node) {
    if (node->access.has_pack_step)
        return (unsigned)abs(node->access.pack_step);
    if (node->access.walk)
        return RECORD_SIZE;
    /* The smallest factor in the offset. A product is taken to choose a row. */
    uint64_t factor = node->operands[IR_VARYING_OFFSET] ? RECORD_SIZE : 1;
    struct affine offset = affine_of(node->operands[IR_VARYING_OFFSET]);
    for (unsigned i = 0; i < offset.term_count; i++)
        if (offset.terms[i].value->is_wide && offset.terms[i].value->opcode != IR_MULTIPLY)
            factor = smaller_of(factor, (uint64_t)llabs((int32_t)offset.terms[i].factor));
    return (unsigned)abs(node->access.stride) * (unsigned)factor;
}

static bool is_candidate(const struct ir_node *node) {
    if ((node->opcode != IR_LOAD && node->opcode != IR_STORE) || !node->access.per_lane)
        return false;
    return !node->access.is_volatile && !node->operands[IR_BASE]->is_wide &&
           spacing(node) > node->access.size;
}

/* How many elements `other` lies after `access`, or 0 if they are not fields of one record. */
static int32_t distance(const struct ir_node *access, const struct ir_node *other) {
    if (other->opcode != access->opcode || !is_candidate(other) ||
        other->access.size != access->access.size ||
        other->operands[IR_MASK] != access->operands[IR_MASK] ||
        other->operands[IR_VARYING_OFFSET] != access->operands[IR_VARYING_OFFSET])
        return 0;
    int32_t bytes = 0;
    bool is_same_record = find_distance(access, other, &bytes) && bytes % access->access.size == 0;
    return is_same_record ? bytes / access->access.size : 0;
}

/* Loads move up to the group's first member, and stores down to its last. */
static bool blocks_motion(const struct ir_node *access, const struct ir_node *node) {
    return ir_has(node, IR_EFFECT) || ir_has(node, IR_NESTS) ||
           (access->opcode == IR_STORE && node->opcode == IR_LOAD &&
            (node->access.space == access->access.space || node->access.space == SPACE_GENERIC ||
             access->access.space == SPACE_GENERIC));
}

static void form_group(struct ir_node *access, void *state) {
    struct joiner *joiner = state;
    if (!is_candidate(access) || joiner->groups[access->id])
        return;
    enum { CENTRE = IR_MOST_FIELDS - 1 };
    struct ir_node *nearby[2 * CENTRE + 1] = {[CENTRE] = access}, *node = access->next;
    for (unsigned i = 0; node && i < WINDOW; i++, node = node->next) {
        int32_t fields = distance(access, node);
        if (fields >= -CENTRE && fields <= CENTRE && !nearby[CENTRE + fields] &&
            !joiner->groups[node->id])
            nearby[CENTRE + fields] = node;
        else if (blocks_motion(access, node))
            break;
    }
    unsigned size = access->access.size;
    unsigned most = (unsigned)smaller_of(size >= 4 ? RECORD_SIZE : 4, spacing(access)) / size;
    unsigned first = CENTRE, count = 1;
    for (; count < most && first + count < COUNT_OF(nearby) && nearby[first + count]; count++)
        continue;
    for (; count < most && first > 0 && nearby[first - 1]; count++)
        first--;
    if (size == 1 && count == 3 && !joiner->has_three_bytes) {
        first += first + 2 == CENTRE;
        count = 2;
    }
    if (count < 2)
        return;
    joiner->has_groups = true;
    struct group *group = ARENA_NEW(joiner->arena, struct group);
    for (; group->count < count; group->count++) {
        group->members[group->count] = nearby[first + group->count];
        joiner->groups[nearby[first + group->count]->id] = group;
    }
}

/* `member`'s access moved to the group's lowest address. Its operands are known to be in scope. */
static struct ir_node at_start(struct ir_builder *builder, const struct ir_node *member,
                               unsigned field) {
    struct ir_node access = *member;
    unsigned moved = access.operands[IR_UNIFORM_OFFSET] ? IR_UNIFORM_OFFSET : IR_BASE;
    access.operands[moved] =
        ir_immediate(builder, moved == IR_BASE ? IR_OFFSET : IR_ADD, access.operands[moved],
                     0 - (uint64_t)field * access.access.size);
    return access;
}

static void build_record(struct ir_builder *builder, struct group *group, struct ir_node access) {
    access.access.field_count = (uint8_t)group->count;
    for (unsigned i = 0; i < group->count; i++) {
        access.access.field = (uint8_t)i;
        access.type = group->members[i]->type;
        access.operands[IR_VALUE] = group->members[i]->operands[IR_VALUE];
        group->results[i] = ir_build(builder, &access);
    }
}

static void build_wider_element(struct ir_builder *builder, struct group *group,
                                struct ir_node access) {
    unsigned bits = access.access.size * 8U;
    uint64_t element_mask = (1U << bits) - 1;
    access.access.size = (uint8_t)(access.access.size * group->count);
    if (access.opcode == IR_LOAD) {
        struct ir_node *whole = ir_build(builder, &access);
        for (unsigned i = 0; i < group->count; i++)
            group->results[i] = ir_immediate(
                builder, IR_AND, ir_immediate(builder, IR_SHIFT_RIGHT_UNSIGNED, whole, i * bits),
                element_mask);
        return;
    }
    struct ir_node *whole = ir_constant(builder, IR_I32, 0);
    for (unsigned i = 0; i < group->count; i++) {
        struct ir_node *part = group->members[i]->operands[IR_VALUE];
        if (i + 1 < group->count)
            part = ir_immediate(builder, IR_AND, part, element_mask);
        whole =
            ir_binary(builder, IR_OR, whole, ir_immediate(builder, IR_SHIFT_LEFT, part, i * bits));
    }
    access.operands[IR_VALUE] = whole;
    ir_build(builder, &access);
}

static struct ir_node *replace_member(struct ir_builder *builder, struct ir_node *node,
                                      void *state) {
    const struct joiner *joiner = state;
    struct group *group = joiner->groups[node->id];
    if (!group)
        return node;
    unsigned field = 0;
    while (group->members[field] != node)
        field++;
    group->seen++;
    if (group->seen == (node->opcode == IR_LOAD ? 1 : group->count))
        (node->access.size >= 4 ? build_record : build_wider_element)(
            builder, group, at_start(builder, node, field));
    return group->results[field];
}

void join_fields(struct ir_kernel *kernel, struct pass_context *context) {
    struct joiner joiner = {kernel->scratch, TABLE(kernel, node_count, struct group *), false,
                            context->is_for_generator};
    ir_walk(&kernel->body, form_group, &joiner);
    if (!joiner.has_groups)
        return;
    rewrite_list(kernel, &kernel->body, replace_member, &joiner);
    remove_dead_code(kernel);
    mark_wide_values(kernel, context);
}
