/* What the parts of the emitter share. emit.c prints control, emit_scalars.c the values that are
 * the same in all lanes, and a lane style the rest. Strings returned are in the arena. */
#ifndef MANYCL_COMPILER_BACKEND_EMITTER_H
#define MANYCL_COMPILER_BACKEND_EMITTER_H

#include "compiler/backend/emit.h"
#include "compiler/backend/storage.h"

struct emitter;

struct lane_style {
    /* A wide node, the DECLARE of a wide variable, or an ANY or ALL of wide lanes. */
    void (*emit)(struct emitter *emitter, const struct ir_node *node);
    /* The load or store of a record's first field, with those that follow it. */
    void (*emit_record)(struct emitter *emitter, const struct ir_node *first);
    /* Copy wide lanes to and from their place in the frame. NULL if they live there anyway. */
    void (*save)(struct emitter *emitter, const struct slot *slot);
    void (*restore)(struct emitter *emitter, const struct slot *slot);
};

extern const struct lane_style routine_calls, inline_packs;

struct emitter {
    struct arena *arena;
    enum dialect dialect;
    const struct lane_style *style;
    const struct target *target;
    unsigned lanes;
    struct storage storage;
    const struct ir_node **reaches; /* see reach.h */
    uint64_t spare_size;            /* bytes that the lane style has taken after the shared area */
    struct text definitions, body;
    size_t line_count, branch_count;
    unsigned indent;
    bool marks_lines;
    bool flushes_in_software;        /* for PEs that have no mode in which denormals are zero */
    const struct shown_scope *scope; /* the innermost whose block is open */
    bool has_source_types;
    const char *marked_file;         /* that the last #line named */
    struct source_position position; /* of the node being printed */
    uint32_t barrier_count;          /* of those that suspend a chunk */
    struct import *imports;
    size_t import_count;
    size_t bulky_accesses; /* of packs, other than contiguous ones */
    bool has_pack_form[FORM_COUNT];
};

void emit_line(struct emitter *emitter, const char *format, ...) PRINTF_LIKE(2, 3);

/* The name of an import, or NULL if it is not one yet. */
const char *find_import(const struct emitter *emitter, lane_function *address);
const char *add_import(struct emitter *emitter, struct import import);
const char *import_helper(struct emitter *emitter, enum lane_helper helper);
const char *import_host_function(struct emitter *emitter, const struct ir_host_function *function);

/* As in forms.def, where a pointer is a u64. */
const char *lane_type(enum ir_type type);
const char *scalar_type(enum ir_type type);

/* A scalar value or constant. */
const char *scalar(struct emitter *emitter, const struct ir_node *node);
/* The same, with a pointer as a number. */
const char *scalar_as_lane(struct emitter *emitter, const struct ir_node *node);

void emit_scalar(struct emitter *emitter, const struct ir_node *node);

/* The type, to go before a new value's name. Nothing if gather_values has declared it. */
static inline const char *declarator(const struct emitter *emitter, enum ir_type type) {
    return emitter->marks_lines ? "" : scalar_type(type);
}

/* emit_source_view.c */
/* Declares all of a function's values at its start. */
void gather_values(struct emitter *emitter, const struct ir_node *function);
void emit_source_view(struct emitter *emitter, const struct ir_node *node);
/* Ends the blocks of the scopes that do not enclose `kept`. */
void close_scopes(struct emitter *emitter, const struct shown_scope *kept);

/* A node that only gives its operand another type, which leaves lanes as they are. */
static inline bool changes_no_bits(const struct ir_node *node) {
    return node->opcode == IR_REINTERPRET &&
           (node->type == IR_POINTER || node->operands[0]->type == IR_POINTER);
}

#endif
