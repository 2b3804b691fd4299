/* A value lives from its node to its last use, or to the end of any loop that it is used in but
 * not computed in. Places are then handed out in one pass, as in linear-scan register allocation.
 */
#include "compiler/backend/storage.h"

#include "compiler/ir/forms.h"
#include "compiler/ir/rewrite.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { CACHE_LINE = 64, SIZE_CLASSES = 3, DEEPEST_EXPRESSION = 8 };

/* A variable with more accesses than this is copied without asking whether it need be. */
enum { MOST_EXAMINED_ACCESSES = 256 };

/* What is known of each position. The counts are of the nodes before it. */
struct position {
    const struct ir_node *node;
    const struct ir_list *list;
    uint32_t last_inside; /* of a construct */
    uint32_t effects, sets, breaks, wide_nodes;
    uint32_t use_count, inline_depth;
    const struct ir_node *earlier_access; /* the GET or SET of the same variable before it */
};

struct planner {
    const struct ir_kernel *kernel;
    struct storage storage;
    struct position *positions;
    const struct ir_node **last_access; /* by variable */
    const struct ir_node **loops;       /* those that enclose the current node, outermost first */
    size_t loop_count;
    const struct ir_node *resumable;
};

static uint32_t note_positions(struct planner *planner, const struct ir_list *list, uint32_t last) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        struct position *here = &planner->positions[node->id], *next = here + 1;
        here->node = node;
        here->list = list;
        next->effects = here->effects + ir_has(node, IR_EFFECT);
        next->sets = here->sets + (node->opcode == IR_SET || ir_has(node, IR_NESTS));
        next->breaks = here->breaks + (node->opcode == IR_BREAK);
        next->wide_nodes = here->wide_nodes + (node->is_wide || ir_has(node, IR_NESTS));
        if (node->opcode == IR_RESUMABLE)
            planner->resumable = node;
        uint32_t *barriers = &planner->storage.barriers_before[node->id];
        barriers[1] = barriers[0] + (node->opcode == IR_BARRIER && planner->resumable);
        last = node->id;
        if (ir_has(node, IR_NESTS))
            last = note_positions(planner, &node->otherwise,
                                  note_positions(planner, &node->body, last));
        here->last_inside = last;
    }
    return last;
}

static struct slot *new_slot(const struct planner *planner, const struct ir_node *node) {
    struct slot *slot = ARENA_NEW(planner->kernel->scratch, struct slot);
    *slot = (struct slot){.node = node, .start = node->id, .end = node->id};
    snprintf(slot->name, sizeof slot->name, "v%" PRIu32, node->id);
    return slot;
}

static void note_use(const struct planner *planner, struct slot *slot, uint32_t position) {
    for (size_t i = planner->loop_count; i > 0 && planner->loops[i - 1]->id > slot->start; i--)
        position = planner->positions[planner->loops[i - 1]->id].last_inside + 1;
    slot->end = (uint32_t)larger_of(slot->end, position);
}

static void find_lifetimes(struct planner *planner, const struct ir_list *list) {
    struct storage *storage = &planner->storage;
    for (const struct ir_node *node = list->first; node; node = node->next) {
        for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
            const struct ir_node *operand = node->operands[i];
            if (!operand || ir_is_constant(operand))
                continue;
            note_use(planner, storage->of_node[operand->id], node->id);
            planner->positions[operand->id].use_count++;
        }
        if (node->type != IR_VOID)
            storage->of_node[node->id] = new_slot(planner, node);
        if (node->opcode == IR_DECLARE)
            storage->of_variable[node->variable->id] = new_slot(planner, node);
        if (node->opcode == IR_GET || node->opcode == IR_SET) {
            note_use(planner, storage->of_variable[node->variable->id], node->id);
            planner->positions[node->id].earlier_access = planner->last_access[node->variable->id];
            planner->last_access[node->variable->id] = node;
        }
        if (!ir_has(node, IR_NESTS))
            continue;
        size_t loop_count = planner->loop_count;
        if (node->opcode == IR_LOOP)
            planner->loops[planner->loop_count++] = node;
        find_lifetimes(planner, &node->body);
        find_lifetimes(planner, &node->otherwise);
        planner->loop_count = loop_count;
    }
}

static void share_slot(struct planner *planner, const struct ir_node *node, struct slot *shared) {
    const struct slot *own = planner->storage.of_node[node->id];
    shared->start = (uint32_t)smaller_of(shared->start, own->start);
    shared->end = (uint32_t)larger_of(shared->end, own->end);
    planner->storage.of_node[node->id] = shared;
}

/* `ends` has each value's own last use, from before any slot was shared. */
static bool disturbs(const struct planner *planner, const uint32_t *ends,
                     const struct ir_node *value, const struct ir_node *access,
                     const struct ir_node *set) {
    if (access == set || access == value)
        return false;
    if (access->opcode == IR_SET && access->id > value->id)
        return access->id < ends[value->id];
    if (!set || access->id > set->id)
        return false;
    /* What an earlier access read or wrote may lie in the variable itself, and still be needed. */
    const struct ir_node *held = access->opcode == IR_SET ? access->operands[0] : access;
    bool is_in_place =
        !ir_is_constant(held) &&
        planner->storage.of_node[held->id] == planner->storage.of_variable[access->variable->id];
    return access->id > value->id || (is_in_place && ends[held->id] > value->id);
}

/* Whether the variable's slot can hold `value` for all its life: a GET, or the operand of `set`. */
static bool fits_in_variable(const struct planner *planner, const uint32_t *ends,
                             const struct ir_variable *variable, const struct ir_node *value,
                             const struct ir_node *set) {
    unsigned count = variable->is_static ? MOST_EXAMINED_ACCESSES : 0;
    for (const struct ir_node *access = planner->last_access[variable->id]; access;
         access = planner->positions[access->id].earlier_access)
        if (++count > MOST_EXAMINED_ACCESSES || disturbs(planner, ends, value, access, set))
            return false;
    return true;
}

static void compute_in_variable(struct planner *planner, const uint32_t *ends,
                                const struct ir_node *set) {
    const struct ir_node *value = set->operands[0];
    if (!value->is_wide || value->opcode == IR_GET)
        return;
    const struct position *from = &planner->positions[value->id],
                          *to = &planner->positions[set->id];
    const struct slot *own = planner->storage.of_node[value->id];
    /* After a break in between, the old value may still be read, unless the loop carries it. */
    if (own->node != value || own->area != AREA_NONE || own->is_view || from->list != to->list ||
        (from->breaks != to->breaks && !set->variable->is_carried))
        return;
    if (fits_in_variable(planner, ends, set->variable, value, set))
        share_slot(planner, value, planner->storage.of_variable[set->variable->id]);
}

/* Whether `value` could just as well be computed where `user` is. */
static bool nothing_changes(const struct planner *planner, const struct ir_node *value,
                            const struct ir_node *user) {
    const struct position *from = &planner->positions[value->id],
                          *to = &planner->positions[user->id];
    return from->list == to->list && from->effects == to->effects && from->sets == to->sets;
}

static bool repeats_operands(const struct ir_node *node) {
    const struct ir_form *form = ir_form_of(node);
    if (!form || form->style != FORM_STYLE_PLAIN)
        return false;
    unsigned mentions = 0;
    for (const char *at = ir_next_operand(form->expression, form->expression); *at;
         at = ir_next_operand(form->expression, at + 1))
        mentions++;
    return mentions > ir_opcodes[node->opcode].operand_count;
}

/* libtcc keeps every variable in memory, but an expression in registers. */
static void inline_operands(struct planner *planner, const struct ir_node *user) {
    if (user->is_wide || user->opcode == IR_RESUMABLE || repeats_operands(user))
        return;
    uint32_t *depth = &planner->positions[user->id].inline_depth;
    for (unsigned i = 0; i < ir_opcodes[user->opcode].operand_count; i++) {
        const struct ir_node *value = user->operands[i];
        if (!value || ir_is_constant(value) || value->is_wide)
            continue;
        const struct position *position = &planner->positions[value->id];
        bool is_simple =
            ir_form_of(value) || (value->opcode == IR_LOAD && !value->access.is_volatile);
        if (!is_simple || position->use_count != 1 ||
            position->inline_depth == DEEPEST_EXPRESSION || !nothing_changes(planner, value, user))
            continue;
        planner->storage.of_node[value->id]->area = AREA_INLINE;
        *depth = (uint32_t)larger_of(*depth, position->inline_depth + 1);
    }
}

static void use_memory_in_place(struct planner *planner, const struct ir_node *access) {
    const struct position *positions = planner->positions;
    if (access->opcode == IR_LOAD) {
        struct slot *slot = planner->storage.of_node[access->id];
        if (positions[slot->end].effects != positions[access->id].effects)
            return;
        if (access->operands[IR_MASK])
            slot->is_view = true;
        else
            slot->area = AREA_LOADED;
        return;
    }
    const struct ir_node *value = access->operands[IR_VALUE];
    if (!access->operands[IR_MASK] && value->is_wide && ir_has(value, IR_PURE) &&
        positions[value->id].use_count == 1 &&
        positions[value->id + 1].wide_nodes == positions[access->id].wide_nodes &&
        nothing_changes(planner, value, access))
        planner->storage.of_node[value->id]->area = AREA_STORED;
}

static void avoid_copies(struct planner *planner) {
    uint32_t count = planner->kernel->node_count;
    uint32_t *ends = TABLE(planner->kernel, node_count, uint32_t);
    for (uint32_t id = 0; id < count; id++)
        ends[id] = planner->storage.of_node[id] ? planner->storage.of_node[id]->end : id;
    for (uint32_t id = 0; id < count; id++) {
        const struct ir_node *node = planner->positions[id].node;
        if ((node->opcode == IR_LOAD || node->opcode == IR_STORE) && is_block(node))
            use_memory_in_place(planner, node);
        inline_operands(planner, node);
        /* A pointer must stay put for as long as lanes loaded in place through it are used. */
        if (node->opcode == IR_GET && (node->is_wide || node->type != IR_POINTER) &&
            fits_in_variable(planner, ends, node->variable, node, NULL))
            share_slot(planner, node, planner->storage.of_variable[node->variable->id]);
    }
    for (uint32_t id = 0; id < count; id++)
        if (planner->positions[id].node->opcode == IR_SET)
            compute_in_variable(planner, ends, planner->positions[id].node);
}

/* A slot waiting for its position, or a place waiting for a new slot. */
struct waiting {
    struct slot *slot;
    struct waiting *next;
};

static void push(struct arena *arena, struct waiting **list, struct slot *slot) {
    struct waiting *entry = ARENA_NEW(arena, struct waiting);
    *entry = (struct waiting){slot, *list};
    *list = entry;
}

/* 0 for a scalar, else the number of 32-bit words in a lane. */
static unsigned size_class(const struct slot *slot) {
    const struct ir_node *node = slot->node;
    if (node->opcode == IR_DECLARE)
        return node->variable->is_wide ? ir_type_size(node->variable->type) / 4 : 0;
    return node->is_wide ? ir_type_size(node->type) / 4 : 0;
}

static void choose_area(struct planner *planner, struct slot *slot, bool lanes_in_memory) {
    const uint32_t *barriers = planner->storage.barriers_before;
    if (slot->area != AREA_NONE)
        return;
    if (slot->node->opcode == IR_DECLARE && slot->node->variable->is_static) {
        slot->area = AREA_STATIC;
        slot->end = planner->kernel->node_count;
    } else if (planner->resumable && slot->start > planner->resumable->id &&
               barriers[slot->end] > barriers[slot->start]) {
        slot->area = AREA_FRAME;
    } else if (lanes_in_memory && size_class(slot) > 0) {
        slot->area = AREA_SHARED;
    }
    if (size_class(slot) == 0)
        planner->storage.variable_size += ir_type_size(slot_type(slot));
}

static void take_place(struct storage *storage, struct slot *slot, struct waiting **vacant,
                       unsigned lanes) {
    if (*vacant) {
        slot->offset = (*vacant)->slot->offset;
        *vacant = (*vacant)->next;
        return;
    }
    uint64_t *used = slot->area == AREA_FRAME ? &storage->frame_size : &storage->shared_size;
    uint64_t size = size_class(slot) ? size_class(slot) * 4U * lanes : 8;
    slot->offset = round_up(*used, smaller_of(size & (0 - size), CACHE_LINE));
    *used = slot->offset + size;
}

static void assign_places(struct planner *planner, unsigned lanes, bool lanes_in_memory) {
    struct arena *arena = planner->kernel->scratch;
    struct storage *storage = &planner->storage;
    uint32_t count = planner->kernel->node_count;
    struct waiting **starting = arena_array(arena, count + 2, sizeof(struct waiting *));
    struct waiting **ending = arena_array(arena, count + 2, sizeof(struct waiting *));
    for (uint32_t id = 0; id < count; id++) {
        const struct ir_node *node = planner->positions[id].node;
        struct slot *slot = node->opcode == IR_DECLARE ? storage->of_variable[node->variable->id]
                                                       : storage->of_node[id];
        if (!slot || slot->node != node)
            continue;
        choose_area(planner, slot, lanes_in_memory);
        if (slot->area == AREA_SHARED || slot->area == AREA_STATIC || slot->area == AREA_FRAME) {
            push(arena, &starting[slot->start], slot);
            push(arena, &ending[larger_of(slot->end, slot->start + 1)], slot);
        }
    }
    struct slot **last_in_frame = &storage->in_frame;
    struct waiting *vacant[2][SIZE_CLASSES] = {{0}};
    uint64_t *starts = TABLE(planner->kernel, function_count, uint64_t), most_shared = 0;
    for (uint32_t id = 0; id < count; id++) {
        for (const struct waiting *entry = ending[id]; entry; entry = entry->next)
            push(arena, &vacant[entry->slot->area == AREA_FRAME][size_class(entry->slot)],
                 entry->slot);
        /* A function's places come after those that any of its callers has in use. */
        const struct ir_node *node = planner->positions[id].node;
        most_shared = larger_of(most_shared, storage->shared_size);
        if (node->opcode == IR_CALL)
            starts[node->function] = larger_of(starts[node->function], storage->shared_size);
        if (node->opcode == IR_FUNCTION && node->function != 0) {
            memset(vacant, 0, sizeof vacant);
            storage->shared_size = starts[node->function];
        }
        for (const struct waiting *entry = starting[id]; entry; entry = entry->next) {
            bool is_in_frame = entry->slot->area == AREA_FRAME;
            take_place(storage, entry->slot, &vacant[is_in_frame][size_class(entry->slot)], lanes);
            if (is_in_frame) {
                *last_in_frame = entry->slot;
                last_in_frame = &entry->slot->next;
            }
        }
    }
    storage->frame_size = round_up(storage->frame_size, CACHE_LINE);
    storage->shared_size = round_up(larger_of(most_shared, storage->shared_size), CACHE_LINE);
}

struct storage plan_storage(const struct ir_kernel *kernel, unsigned lanes, bool lanes_in_memory) {
    size_t position_count = kernel->node_count + 1;
    struct planner planner = {
        .kernel = kernel,
        .storage = {.of_node = TABLE(kernel, node_count, struct slot *),
                    .of_variable = TABLE(kernel, variable_count, struct slot *),
                    .frame_size = FRAME_HEADER_SIZE,
                    .barriers_before =
                        arena_array(kernel->scratch, position_count, sizeof(uint32_t))},
        .positions = arena_array(kernel->scratch, position_count, sizeof(struct position)),
        .last_access = TABLE(kernel, variable_count, const struct ir_node *),
        .loops = TABLE(kernel, node_count, const struct ir_node *),
    };
    note_positions(&planner, &kernel->body, 0);
    find_lifetimes(&planner, &kernel->body);
    if (lanes_in_memory)
        avoid_copies(&planner);
    assign_places(&planner, lanes, lanes_in_memory);
    return planner.storage;
}
