/* Splits private arrays and structs into variables, one for each piece that is accessed. */
#include "compiler/analysis/loops.h"
#include "compiler/passes/passes.h"

enum { LARGEST_PROMOTED = 2048 };

/* A variable is copied at each exit from a construct that sets it, which memory is not. */
enum { FREE_COPIES = 1024, COPIES_PER_ACCESS = 8 };

struct piece {
    uint64_t offset;
    unsigned size;
    enum ir_type type;
    struct ir_variable *variable;
    uint32_t last_store; /* its id */
};

struct candidate {
    bool is_refused;
    uint32_t declaration; /* its id */
    uint64_t accesses, copies;
    struct piece **pieces; /* by byte: the piece that covers it */
};

struct promoter {
    struct ir_kernel *kernel;
    struct candidate *candidates;
    struct contents **contents;
    uint32_t function; /* the id of the one being examined */
    bool has_promoted;
};

struct nesting {
    const struct ir_node *node;
    const struct nesting *outer;
};

static struct ir_object *private_place(const struct ir_node *pointer, uint64_t *offset) {
    struct ir_object *object = pointer ? constant_place(pointer, offset) : NULL;
    return object && object->kind == IR_PRIVATE_VARIABLE ? object : NULL;
}

static bool is_plain_access(const struct ir_node *node) {
    return (node->opcode == IR_LOAD || node->opcode == IR_STORE) && !node->access.is_volatile;
}

/* Returns false if the access overlaps another only in part. */
static bool add_piece(struct promoter *promoter, const struct ir_object *object, uint64_t offset,
                      const struct ir_node *access) {
    struct arena *arena = promoter->kernel->scratch;
    struct candidate *candidate = &promoter->candidates[object->id];
    unsigned size = access->access.size;
    if (object->size > LARGEST_PROMOTED || offset > object->size || size > object->size - offset)
        return false;
    if (!candidate->pieces)
        candidate->pieces = arena_array(arena, object->size, sizeof(struct piece *));
    struct piece *piece = candidate->pieces[offset];
    if (piece)
        return piece->offset == offset && piece->size == size;
    piece = ARENA_NEW(arena, struct piece);
    const struct ir_node *value = access->opcode == IR_LOAD ? access : access->operands[IR_VALUE];
    *piece = (struct piece){offset, size, value->type, NULL, 0};
    for (unsigned i = 0; i < size; i++) {
        if (candidate->pieces[offset + i])
            return false;
        candidate->pieces[offset + i] = piece;
    }
    return true;
}

static void count_copies(const struct promoter *promoter, struct candidate *candidate,
                         struct piece *piece, const struct ir_node *store,
                         const struct nesting *nesting) {
    uint64_t counted = larger_of(piece->last_store, candidate->declaration);
    for (; nesting && nesting->node->id > counted; nesting = nesting->outer)
        candidate->copies += promoter->contents[nesting->node->id]->own_exits;
    piece->last_store = store->id;
}

static void examine_uses(struct promoter *promoter, const struct ir_node *node,
                         const struct nesting *nesting) {
    if (node->opcode == IR_FUNCTION)
        promoter->function = node->id;
    if (node->opcode == IR_DECLARE && node->object)
        promoter->candidates[node->object->id].declaration = node->id;
    if (node->opcode == IR_OFFSET && ir_is_constant(node->operands[1]))
        return;
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        uint64_t offset;
        const struct ir_object *object = private_place(node->operands[i], &offset);
        if (!object)
            continue;
        struct candidate *candidate = &promoter->candidates[object->id];
        candidate->accesses++;
        bool is_foreign = candidate->declaration < promoter->function;
        if (is_foreign || i != IR_BASE || !is_plain_access(node) ||
            !add_piece(promoter, object, offset, node))
            candidate->is_refused = true;
        else if (node->opcode == IR_STORE)
            count_copies(promoter, candidate, candidate->pieces[offset], node, nesting);
    }
}

static void examine_list(struct promoter *promoter, const struct ir_list *list,
                         const struct nesting *nesting) {
    for (const struct ir_node *node = list->first; node; node = node->next) {
        examine_uses(promoter, node, nesting);
        if (ir_has(node, IR_NESTS)) {
            examine_list(promoter, &node->body, &(struct nesting){node, nesting});
            examine_list(promoter, &node->otherwise, &(struct nesting){node, nesting});
        }
    }
}

static struct piece **pieces_of(const struct promoter *promoter, const struct ir_object *object) {
    const struct candidate *candidate = object ? &promoter->candidates[object->id] : NULL;
    if (!candidate || candidate->is_refused ||
        candidate->copies > FREE_COPIES + COPIES_PER_ACCESS * candidate->accesses)
        return NULL;
    return candidate->pieces;
}

static struct ir_node *reinterpret(struct ir_builder *builder, enum ir_type type,
                                   struct ir_node *value) {
    if (value->type != type && ir_type_size(type) == 8)
        value = ir_convert(builder, IR_REINTERPRET, IR_I64, value);
    return ir_convert(builder, IR_REINTERPRET, type, value);
}

static void declare_pieces(struct ir_builder *builder, const struct ir_object *object,
                           struct piece *const *pieces) {
    for (uint64_t offset = 0; offset < object->size; offset++) {
        struct piece *piece = pieces[offset];
        if (!piece || piece->offset != offset)
            continue;
        piece->variable = ir_new_variable(builder->kernel, piece->type, object->name);
        ir_declare(builder, piece->variable);
    }
}

static struct ir_node *replace_access(struct ir_builder *builder, struct ir_node *node,
                                      void *state) {
    struct promoter *promoter = state;
    if (node->opcode == IR_DECLARE && pieces_of(promoter, node->object)) {
        declare_pieces(builder, node->object, pieces_of(promoter, node->object));
        promoter->has_promoted = true;
        return NULL;
    }
    uint64_t offset = 0;
    struct piece **pieces =
        is_plain_access(node) ? pieces_of(promoter, private_place(node->operands[IR_BASE], &offset))
                              : NULL;
    if (!pieces)
        return node;
    const struct piece *piece = pieces[offset];
    if (node->opcode == IR_LOAD)
        return reinterpret(builder, node->type, ir_get(builder, piece->variable));
    struct ir_node *value = reinterpret(builder, piece->type, node->operands[IR_VALUE]);
    if (piece->size < 4)
        value = ir_immediate(builder, IR_AND, value, (1U << 8 * piece->size) - 1);
    ir_set(builder, piece->variable, value);
    return NULL;
}

void promote_private_objects(struct ir_kernel *kernel, struct pass_context *context) {
    if (!has_private_objects(kernel))
        return;
    struct promoter promoter = {kernel, TABLE(kernel, object_count, struct candidate),
                                .contents = find_loops(kernel).contents};
    examine_list(&promoter, &kernel->body, NULL);
    rewrite_list(kernel, &kernel->body, replace_access, &promoter);
    context->conditions |= promoter.has_promoted ? IF_CHANGED : 0;
}

static void find_private_object(struct ir_node *node, void *found) {
    *(bool *)found |= private_object(node) != NULL;
}

bool has_private_objects(const struct ir_kernel *kernel) {
    bool found = false;
    ir_walk(&kernel->body, find_private_object, &found);
    return found;
}
