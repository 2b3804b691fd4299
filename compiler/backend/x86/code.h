/* One function as a list of x86-64 instructions on any number of virtual registers. Selection makes
 * it, allocation gives each register a place, and encoding turns it into bytes. */
#ifndef MANYCL_COMPILER_BACKEND_X86_CODE_H
#define MANYCL_COMPILER_BACKEND_X86_CODE_H

#include "common/arena.h"
#include "common/dictionary.h"

/* Where an instruction's operands go. Only b may be in memory. */
enum shape {
    SHAPE_RM,       /* result = op b */
    SHAPE_RVM,      /* result = a op b, with c as a fourth register if there is one */
    SHAPE_VM,       /* result = op b, where the result takes VEX's own field */
    SHAPE_MR,       /* the memory b, or else the result, = a; c is a mask */
    SHAPE_FMA,      /* result = a * b + c */
    SHAPE_GATHER,   /* result = the memory b, whose index is a vector, under the mask c */
    SHAPE_TWO,      /* result = a op b, by way of a move */
    SHAPE_IN_PLACE, /* result = op a, likewise */
    SHAPE_RAX_RDX,  /* result = the quotient, or the high product, of a and b */
    SHAPE_COMPARE,  /* the flags = a op b */
    SHAPE_SET,      /* result = whether the condition holds */
};

enum trait {
    VEX = 1 << 0,
    WHOLE_REGISTER = 1 << 1, /* 256 bits */
    SETS_W = 1 << 2,
    IMMEDIATE_8 = 1 << 3,
    IMMEDIATE_32 = 1 << 4,
    COMMUTES = 1 << 5,
    CONDITIONAL = 1 << 6, /* the condition is added to the opcode */
    NO_MEMORY = 1 << 7,
    BYTE_REGISTER = 1 << 8,
};

enum operation {
    X_NOTHING,
#define INSTRUCTION(name, ...) X_##name,
#include "compiler/backend/x86/instructions.def"
#undef INSTRUCTION
    X_MOVE,    /* result = a, in either class */
    X_DECLARE, /* the result's life starts here */
    X_BARRIER, /* what lives across this is kept in the chunk's frame */
    /* The immediate of these is a label. */
    X_LABEL,
    X_JUMP,
    X_JUMP_IF,
    X_SET_RESUME, /* stores its address in the frame */
    X_CALL,       /* or, if there is a b, the function at that address: see STACK_ARGUMENTS */
    X_RESUME,
};

struct encoding {
    const char *mnemonic;
    uint8_t shape, prefix, map, opcode, digit;
    uint16_t traits;
};

extern const struct encoding x86_encodings[X_MOVE];

/* As the processor numbers them. The lowest bit inverts one. */
enum condition { BELOW = 2, EQUAL = 4, NOT_EQUAL, BELOW_OR_EQUAL, LESS = 12, LESS_OR_EQUAL = 14 };

/* A virtual register's number, or one of these. */
typedef uint32_t operand;
enum { NONE, MEMORY, IMMEDIATE, STACK_POINTER, FRAME_POINTER, FIRST_REGISTER };

struct address {
    operand base, index;
    int32_t displacement;
    uint8_t shift; /* of the index */
};

struct instruction {
    uint8_t operation;
    uint8_t condition; /* of a call: how many arguments it has */
    uint8_t section;   /* code that seldom runs is put after the rest */
    bool is_wide;
    float frequency;
    operand result, a, b, c;
    struct address address; /* if b is MEMORY */
    int32_t immediate;
};

enum { SECTION_COUNT = 4 };

enum home { UNDECIDED_HOME, IN_REGISTER, ON_STACK, IN_FRAME, IN_POOL };

enum { READ_OPERANDS = 5 };

static inline operand *read_operand(struct instruction *at, unsigned index) {
    operand *const operands[READ_OPERANDS] = {&at->a, &at->b, &at->c, &at->address.base,
                                              &at->address.index};
    return operands[index];
}

/* A position is twice an instruction's index to read, and one more to write. Both ends count. */
struct segment {
    uint32_t start, end;
};

struct virtual_register {
    bool is_vector;
    uint8_t home, number;           /* the number of its real register, if it has one */
    int32_t offset;                 /* in any other home */
    operand merged_into, partner;   /* it would like its partner's register */
    const struct segment *segments; /* where it is live, in order */
    uint32_t segment_count, use_count;
    float weight, frequency; /* of all its mentions, and of the most frequent */
};

/* A function's part of the stack. Calls take their arguments from here, and leave their result. */
enum {
    VECTOR_SIZE = 32,
    MOST_REGISTERS_IN_VALUE = 16,
    STACK_ARGUMENTS = 0, /* the seventh and later */
    STACK_REGISTER_ARGUMENTS = 32,
    STACK_RESULT = 80,
    STACK_CALLER = 88,
    STACK_LAUNCH = 96,
    STACK_PE = 104,
    STACK_SAVED_GENERAL = 128,
    STACK_SAVED_VECTORS = 256,
    STACK_BUFFERS = 768, /* for lanes that go by way of memory */
    BUFFER_SIZE = MOST_REGISTERS_IN_VALUE * VECTOR_SIZE,
    BUFFER_COUNT = 5,
    STACK_SPILLS = STACK_BUFFERS + BUFFER_COUNT * BUFFER_SIZE,
};

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9 };
/* A bit for each general register, and then for each vector register. */
typedef uint32_t register_set;
enum { CALLEE_SAVED = 1 << RBX | 1 << RBP | 0xf000 };

struct function_code {
    struct arena *arena;
    struct instruction *instructions;
    size_t count;
    struct virtual_register *registers;
    size_t register_count;
    uint32_t first_label;
    size_t resumable; /* the index of the instruction that multiplies by the frame's size, or 0 */

    /* From allocation. */
    register_set *occupied; /* by position */
    register_set used;
    uint64_t stack_size, frame_size;
};

/* liveness.c. The first needs the use counts, and the second sorts the segments that it takes. */
void find_liveness(struct function_code *code, size_t label_count);
void set_segments(struct arena *arena, struct virtual_register *value, struct segment *segments,
                  size_t count);

/* Removes what is not needed, and gives each register a home. Two of each class stay free, for the
 * encoder to reach the values that are in memory. */
void allocate_registers(struct function_code *code, size_t label_count);

/* The bytes of all a kernel's functions. Its first labels are theirs. */
struct assembly {
    struct text bytes;
    struct dictionary pool; /* constants of VECTOR_SIZE bytes */
    struct text pool_bytes;
    uint32_t *labels; /* where each is */
    size_t label_count;
    struct reference {
        uint32_t at, end; /* of the distance, and of its instruction */
        uint32_t target;  /* a label, or an offset in the pool */
        bool is_in_pool;
    } * references;
    size_t reference_count;
};

void encode_function(struct assembly *assembly, const struct function_code *code, uint32_t label);
/* Appends the pool, and fills in the references. */
void finish_assembly(struct assembly *assembly);

#endif
