/* What the parts of add_checks share. See abi/check.h for the code that they make. */
#ifndef MANYCL_COMPILER_PASSES_INSTRUMENT_INSTRUMENTER_H
#define MANYCL_COMPILER_PASSES_INSTRUMENT_INSTRUMENTER_H

#include "abi/check.h"
#include "compiler/analysis/provenance.h"
#include "compiler/ir/rewrite.h"

#define ITEM_FIELD(field) offsetof(struct check_item, field)

struct object_facts {
    uint32_t number; /* in the map, or 0 so far */
    bool escapes;    /* a pointer whose object is not known here may reach it */
    bool is_request; /* a host function reads it */
    bool holds_origins;
    uint8_t granule;           /* the bytes that one of its origins stands for */
    struct ir_object *origins; /* if it holds any */
};

/* A second value that goes with some values, and a second variable with some variables. */
struct companions {
    struct ir_node **of_node;
    struct ir_variable **of_variable;
};

struct instrumenter {
    struct ir_kernel *kernel;
    struct ir_builder *builder;
    struct check_map *map;
    struct arena *map_arena;
    struct ir_object *item; /* the work-item's struct check_item */
    struct provenance provenance;
    struct object_facts *facts;  /* by object */
    struct ir_object **escapees; /* the private objects that escape */
    size_t escapee_count;

    struct companions objects; /* the object's number, for pointers without a root */
    struct companions origins;
    bool *node_has_origin, *variable_has_origin, has_changed;

    bool *is_in_loop; /* by node */
    bool needs_end, has_fence, has_compare_exchange;
    /* Of the access whose parts are going by. */
    struct ir_node *address, *is_good, *is_made;
};

static inline bool is_source_access(const struct ir_node *node) {
    return node->opcode == IR_ATOMIC || (ir_has(node, IR_ACCESSES) && node->access.part_count > 0);
}

static inline struct ir_object *root_object(const struct instrumenter *instrumenter,
                                            const struct ir_node *pointer) {
    return root_of(&instrumenter->provenance, pointer);
}

/* check_sites.c */
uint32_t number_object(struct instrumenter *instrumenter, const struct ir_object *object);
struct ir_node *item_field(struct instrumenter *instrumenter, uint64_t offset);
void store_private(struct instrumenter *instrumenter, struct ir_node *address,
                   struct ir_node *value);
struct ir_node *load_private(struct instrumenter *instrumenter, enum ir_type type,
                             struct ir_node *address);
/* Adds a site at the builder's position, and calls the checker for it. */
void call_checker(struct instrumenter *instrumenter, struct check_site site);

/* check_pointers.c */
/* For ir_walk, with the instrumenter as its state. */
void find_escapes(struct ir_node *node, void *state);
/* An I32, which may be CHECK_UNKNOWN_OBJECT. */
struct ir_node *object_number_of(struct instrumenter *instrumenter, const struct ir_node *pointer);
/* Of a pointer that has a root: an I64. */
struct ir_node *offset_in_root(struct instrumenter *instrumenter, struct ir_node *pointer);
/* For a node that is not an access. */
void follow_pointer(struct instrumenter *instrumenter, struct ir_node *node);
void tag_stored_pointer(struct instrumenter *instrumenter, struct ir_node *store);
/* May build the load, and turn the node into the last step after it. */
void untag_loaded_pointer(struct instrumenter *instrumenter, struct ir_node *load);

/* check_origins.c */
/* It needs the escapes. */
void find_values_with_origins(struct instrumenter *instrumenter);
/* For a node that is not an access. */
void follow_origin(struct instrumenter *instrumenter, struct ir_node *node);
/* Has the checker told if the value, which may be NULL, comes from unwritten memory. */
void check_use(struct instrumenter *instrumenter, const struct ir_node *value);
/* For one part of an access: before the checker is called for a store, and after for a load. */
void move_origin(struct instrumenter *instrumenter, struct ir_node *access);

#endif
