/* The intermediate representation: one kernel, as a tree of lists.
 *
 * - The kernel's own list has the DECLAREs of static variables, and then FUNCTIONs: the entry, and
 *   those that are not inlined, each after all its callers. Only the kernel's own has barriers.
 *   Functions share objects and static variables, but no values.
 * - All values are scalars. Vectors are split, and char and short live in an I32, extended
 *   according to their signedness.
 * - A node is its own result and is assigned once. It may be used later in its list, and in lists
 *   nested there. Constants are in no list and may be used anywhere.
 * - A value leaves a list only through a variable. A variable's one DECLARE must come before all
 *   its GETs and SETs in the same sense.
 * - Control is IF, BLOCK, LOOP and BREAK. `continue`, `return`, `switch` and `goto` are all built
 *   from these. A BREAK is the last node of its list. */
#ifndef MANYCL_COMPILER_IR_IR_H
#define MANYCL_COMPILER_IR_IR_H

#include "abi/kernel.h"
#include "common/arena.h"
#include "compiler/ir/signature.h"

struct source_position {
    const char *file; /* lives as long as the program */
    uint32_t line;
    unsigned column : 31;
    bool is_priced : 1; /* in the body of a built-in that counts as a PRICE instead */
};

enum ir_type { IR_VOID, IR_BOOL, IR_I32, IR_I64, IR_F32, IR_F64, IR_POINTER, IR_TYPE_COUNT };

enum ir_opcode {
#define OPCODE(name, text, operand_count, traits) IR_##name,
#include "compiler/ir/opcodes.def"
#undef OPCODE
    IR_OPCODE_COUNT
};

enum ir_trait {
    IR_PURE = 1 << 0,     /* the result depends on the operands alone */
    IR_COMMUTES = 1 << 1, /* the two operands may be swapped */
    IR_COMPARES = 1 << 2,
    IR_LIBRARY = 1 << 3,  /* a mathematical function: expanded, or else a call to SLEEF */
    IR_ACCESSES = 1 << 4, /* a load, store or atomic */
    IR_EFFECT = 1 << 5,   /* needed even if its result is not */
    IR_NESTS = 1 << 6,    /* has node->body */
    IR_SHOWS = 1 << 7,    /* serves only a debugger */
};

/* The operands of memory accesses and host calls. Those not needed are NULL. The address is
 *
 *     base + (uniform offset + access.stride * (varying offset, or else the lane's number))
 *
 * where the part in brackets wraps at 32 bits and is signed. The front end gives only a base.
 * Until coalescing, the whole offset is in the varying one and the stride is ignored. */
enum ir_access_operand {
    IR_BASE,
    IR_VALUE,
    IR_EXPECTED, /* what compare-and-exchange must find */
    IR_UNIFORM_OFFSET,
    IR_VARYING_OFFSET,
    IR_MASK,
    IR_MAX_OPERANDS
};

/* The operands of a COPY. Its access gives an element's size, and the space of the destination,
 * which is global or local. The source is in the other. As lowered, its event may be 0 for a new
 * one, and is also its result. */
enum ir_copy_operand {
    IR_COPY_DESTINATION,
    IR_COPY_SOURCE,
    IR_COPY_COUNT,  /* of elements, an I64 */
    IR_COPY_STRIDE, /* elements from one to the next in global memory, an I64 */
    IR_COPY_EVENT,  /* an I64 */
};

struct ir_opcode_info {
    const char *name;
    unsigned operand_count, traits;
};

extern const struct ir_opcode_info ir_opcodes[IR_OPCODE_COUNT];

enum ir_query_kind {
    /* What counted code asks: where its counters go, or in dimension 1, how many went there before.
     */
    IR_COUNTER_PLACE,
    /* What kernels ask. */
    IR_GLOBAL_ID,
    IR_LOCAL_ID,
    IR_GROUP_ID,
    IR_GLOBAL_SIZE,
    IR_LOCAL_SIZE,
    IR_GROUP_COUNT,
    IR_GLOBAL_OFFSET,
    IR_DIMENSIONS,
    IR_PE_ID,
    IR_ENQUEUED_SIZE, /* until fit_groups, after which it is what IR_LOCAL_SIZE means */
    /* What the loops around a kernel ask. */
    IR_FIRST_GROUP,
    IR_END_GROUP,
    IR_CHUNK,             /* its number among those of the work-group that are under way at once */
    IR_LOCAL_MEMORY_SIZE, /* of a PE */
    IR_QUERY_COUNT
};

struct ir_query {
    enum ir_query_kind kind;
    unsigned dimension; /* 0 to 2 */
};

/* Where struct kernel_launch has a size or offset that kernels ask for. */
size_t launch_offset_of(struct ir_query query);

enum ir_object_kind {
    IR_PRIVATE_VARIABLE,  /* one for each work-item; the passes place it */
    IR_LOCAL_VARIABLE,    /* `offset` is its place in local memory */
    IR_CONSTANT_VARIABLE, /* `offset` is its place in the program's constant data */
    IR_BUFFER_ARGUMENT,   /* `offset` is where the argument block has its address; images too */
    IR_LOCAL_ARGUMENT,    /* `offset` is where the argument block has its offset */
    IR_ARGUMENT_BLOCK,    /* read in SPACE_CONSTANT; `offset` and `size` may name a part */
    IR_GROUP_VARIABLE, /* of the library: like a local one, but the passes put it in the scratch */
    IR_SCRATCH,        /* made by the passes; `offset` is its place in the PE's scratch */
    IR_PE_CONTEXT,     /* made by the passes */
};

/* A named piece of memory. */
struct ir_object {
    enum ir_object_kind kind;
    const char *name;
    uint32_t id;
    uint32_t parameter;               /* the number of a buffer or local argument */
    uint64_t size, alignment, offset; /* the size is 0 for arguments */
    const unsigned char *bytes;       /* a constant variable's value, unless it holds an address */
};

struct ir_variable {
    const char *name; /* may be NULL */
    uint32_t id;
    enum ir_type type;
    bool is_carried; /* read only at the top of one loop, and set just before it and at its end */
    bool is_wide;    /* after coalescing: it has a value for each lane */
    /* It takes a value into or out of a function. It is set just before the call or the return, for
     * all lanes, and is read just after. No function is recursive, so one place serves. */
    bool is_static, is_result;
};

/* Each gives the old value. */
enum ir_atomic_kind {
    IR_ATOMIC_ADD,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_COMPARE_EXCHANGE,
    IR_ATOMIC_MINIMUM,
    IR_ATOMIC_MAXIMUM,
    IR_ATOMIC_MINIMUM_UNSIGNED,
    IR_ATOMIC_MAXIMUM_UNSIGNED,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
};

enum { IR_MOST_FIELDS = 4 };

/* Whether each work-item steps through its own elements in a loop: see passes/simd/walks.c. */
enum ir_walk_kind { IR_DOES_NOT_WALK, IR_WALKS_ALONE, IR_WALKS_IN_RECORDS };

struct ir_access {
    enum address_space space;
    uint8_t size; /* bytes. Below 4 it is an I32: loads extend with zeros and stores truncate. */
    bool is_volatile;
    uint8_t region; /* 0 if it is unknown: see analysis/aliasing.h */
    uint8_t atomic; /* an enum ir_atomic_kind */
    bool per_lane;  /* after coalescing: done for each active lane, not once */
    int32_t stride; /* after coalescing: see ir_access_operand */
    uint8_t walk;   /* an enum ir_walk_kind */
    /* With a varying offset: within each pack, the address is known to go up by this much. */
    bool has_pack_step;
    int16_t pack_step;
    /* Last of all, loads or stores of one record are put side by side, with the same address, and
     * numbered. Each is then for the element at size * field from there. */
    uint8_t field, field_count;

    /* For checked mode, from the front end. The parts of a whole vector follow each other, with
     * only pure nodes between. A load or store that has no parts is the compiler's own. */
    uint8_t part, part_count;
    uint8_t alignment; /* that the source promises for the address of part 0 */
    bool is_padded;    /* a vector of three that takes the room of four */
    bool is_raw;       /* a word of a copy, which may hold padding */

    bool is_atomic; /* a load or store that the source makes with an atomic function */

    bool is_async; /* for instrumentation: an asynchronous copy makes it, and not the kernel */
};

enum ir_fence_kind {
    IR_FENCE_FULL,
    IR_FENCE_ACQUIRE_RELEASE, /* a later load may pass an earlier store */
    IR_FENCE_WITHIN_PE,       /* only compilers have to keep the order */
};

struct ir_fence {
    enum ir_fence_kind kind;
    bool is_implied; /* by an atomic load or store, and not one that the source asks for */
};

struct check_pixels;

/* A C function in this library that a work-item calls with the address of a private request,
 * which holds its inputs and receives its results. */
struct ir_host_function {
    const char *name; /* a C identifier, unique among host functions */
    kernel_host_function *call;
    /* For checked mode, of an image function: see abi/check.h. */
    void (*find_pixels)(const void *request, struct check_pixels *pixels);
    bool writes_pixels, has_real_coordinates;
};

struct ir_list {
    struct ir_node *first, *last;
};

struct ir_node {
    struct ir_node *next;
    enum ir_opcode opcode;
    enum ir_type type;
    uint32_t id;            /* by order of creation; passes index their tables with it */
    bool is_wide;           /* after coalescing: it has a value for each lane */
    unsigned function : 24; /* the number of a FUNCTION, or of the one that a CALL runs */
    uint64_t bound;         /* an integer, taken as unsigned, is never above this */
    struct source_position position;
    struct ir_node *operands[IR_MAX_OPERANDS];
    union {
        uint64_t bits;   /* CONSTANT, extended with zeros */
        unsigned fences; /* BARRIER: its CLK_ flags, for checked mode */
        bool is_relaxed; /* a function of floats: it may be computed as native_ ones are */
        struct ir_fence fence;
        struct ir_query query;
        struct {
            struct ir_access access;
            const struct ir_host_function *host_function;
        };
        struct ir_node *target;
        struct shown_scope *scope;
        struct {
            const struct shown_variable *variable;
            uint64_t amount;
        } shown;
        struct {
            struct ir_variable *variable;
            struct ir_object *object;
        };
        struct {
            struct ir_list body, otherwise;
        };
    };
};

struct ir_kernel {
    struct arena *arena;   /* owns the kernel and all its parts */
    struct arena *scratch; /* for tables, which last until the current pass ends */
    const struct kernel_signature *signature;
    struct ir_list body;
    struct ir_node_block *blocks, *spare_blocks; /* the memory of nodes */
    bool flushes_denormals, has_copy_marks;
    uint64_t constant_data_size;
    uint32_t node_count, variable_count, object_count;
    uint32_t function_count; /* above every function's number; the entry's is 0 */
};

static inline bool ir_has(const struct ir_node *node, enum ir_trait trait) {
    return (ir_opcodes[node->opcode].traits & trait) != 0;
}

static inline bool ir_is_constant(const struct ir_node *node) {
    return node->opcode == IR_CONSTANT;
}

static inline bool ir_names_variable(const struct ir_node *node) {
    return node->opcode == IR_GET || node->opcode == IR_SET ||
           (node->opcode == IR_DECLARE && node->variable);
}

static inline bool ir_is_explicit_fence(const struct ir_node *node) {
    return node->opcode == IR_FENCE && !node->fence.is_implied;
}

/* Equal constants are not always one node. Either may be NULL. */
static inline bool ir_same_value(const struct ir_node *a, const struct ir_node *b) {
    return a == b || (a && b && ir_is_constant(a) && ir_is_constant(b) && a->type == b->type &&
                      a->bits == b->bits);
}

static inline bool ir_is_integer(enum ir_type type) {
    return type == IR_I32 || type == IR_I64;
}

static inline bool ir_is_float(enum ir_type type) {
    return type == IR_F32 || type == IR_F64;
}

/* Bytes in a value. A BOOL takes four, like the lanes that it masks. */
static inline unsigned ir_type_size(enum ir_type type) {
    return type == IR_I64 || type == IR_F64 || type == IR_POINTER ? 8 : 4;
}

static inline uint64_t ir_all_ones(enum ir_type type) {
    if (type == IR_BOOL)
        return 1;
    return ir_type_size(type) == 4 ? UINT32_MAX : UINT64_MAX;
}

/* An integer constant's value, taken as signed. */
static inline int64_t ir_signed_value(const struct ir_node *constant) {
    return constant->type == IR_I32 ? (int32_t)constant->bits : (int64_t)constant->bits;
}

/* Calls `visit` on each node, outer before inner. It may change a node but not unlink it. */
void ir_walk(const struct ir_list *list, void (*visit)(struct ir_node *node, void *state),
             void *state);

/* The FUNCTION that a work-item starts in. The others follow it. */
struct ir_node *ir_entry(const struct ir_kernel *kernel);

/* A copy that shares nothing with the original, and has the same ids. */
struct ir_kernel *ir_clone(const struct ir_kernel *kernel, struct arena *arena,
                           struct arena *scratch);

/* Kernels that differ nearly always differ in this. */
uint64_t ir_hash(const struct ir_kernel *kernel);

const char *ir_type_name(enum ir_type type);

/* Appends the kernel in readable form. */
void ir_print(const struct ir_kernel *kernel, struct text *output);

/* Returns NULL if the rules above hold, and otherwise what is wrong. */
const char *ir_validate(const struct ir_kernel *kernel);

#endif
