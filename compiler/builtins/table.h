/* The tables of built-ins: what a row says, and what the files of the families share.
 *
 * A row stands for the overloads that its signature has for each of its elements and widths. Rows
 * with the same name are adjacent, and form one overload set. Names that start with two
 * underscores are helpers, seen only by the OpenCL C in library/, unless they are clang's. */
#ifndef MANYCL_COMPILER_BUILTINS_TABLE_H
#define MANYCL_COMPILER_BUILTINS_TABLE_H

#include "compiler/builtins/builtins.h"

/* The least and the greatest value of an integer element. */
int64_t builtin_lowest(const struct element_info *integer);
uint64_t builtin_highest(const struct element_info *integer);

/* The type as OpenCL C spells it. */
void builtin_add_type(struct text *text, struct builtin_type type);
const char *builtin_rounding_name(enum rounding rounding);

#define ONLY(name) (1U << ELEMENT_##name)
enum element_set {
    INTS = ONLY(INT) | ONLY(UINT),
    LONGS = ONLY(LONG) | ONLY(ULONG),
    NARROW_INTEGERS = ONLY(CHAR) | ONLY(UCHAR) | ONLY(SHORT) | ONLY(USHORT),
    INTEGERS = NARROW_INTEGERS | INTS | LONGS,
    SIGNED_INTEGERS = ONLY(CHAR) | ONLY(SHORT) | ONLY(INT) | ONLY(LONG),
    REALS = ONLY(FLOAT) | ONLY(DOUBLE),
    NUMBERS = INTEGERS | REALS,
    LAYERED_IMAGES = ONLY(IMAGE_1D_ARRAY) | ONLY(IMAGE_2D_ARRAY),
    TALL_IMAGES = ONLY(IMAGE_2D) | ONLY(IMAGE_2D_ARRAY) | ONLY(IMAGE_3D),
    SAMPLED_IMAGES = ONLY(IMAGE_1D) | LAYERED_IMAGES | TALL_IMAGES,
    IMAGES = SAMPLED_IMAGES | ONLY(IMAGE_1D_BUFFER),
    NOT_GENERIC = ONLY(VOID),
};

enum row_trait {
    /* Bit n says that there is an overload of width n. */
    SCALAR = 1 << 1,
    CROSS_WIDTHS = 1 << 3 | 1 << 4,
    GEOMETRIC_WIDTHS = SCALAR | 1 << 2 | CROSS_WIDTHS,
    SHUFFLE_WIDTHS = 1 << 2 | 1 << 4 | 1 << 8 | 1 << 16,
    VECTORS = SHUFFLE_WIDTHS | 1 << 3,
    ANY_WIDTH = SCALAR | VECTORS,

    BY_COMPONENT = 1 << 17,
    COMPONENTWISE = ANY_WIDTH | BY_COMPONENT,
    SINCE_1_2 = 1 << 18,
    SINCE_2_0 = 1 << 23,
    FOLDABLE = 1 << 24,

    /* What follows the row's name in a call, in this order. */
    NAMES_ELEMENT = 1 << 19,
    NAMES_WIDTH = 1 << 20,
    NAMES_SATURATION = 1 << 21,
    NAMES_ROUNDING = 1 << 22,
};

#define CLANG_PREFIX "__builtin_"

/* The places in a signature. slots.def says what each stands for. */
enum slot {
    END_OF_SIGNATURE,
#define SLOT(name, ...) name,
#include "compiler/builtins/slots.def"
#undef SLOT
    SLOT_COUNT
};

#define UNARY                                                                                      \
    { GEN, GEN }
#define BINARY                                                                                     \
    { GEN, GEN, GEN }
#define TERNARY                                                                                    \
    { GEN, GEN, GEN, GEN }

/* One call of a primitive, on scalars. */
struct primitive {
    struct ir_builder *builder;
    const struct builtin_overload *overload;
    const struct element_info *element; /* of the gentype */
    struct ir_node *const *arguments;
    int operation; /* from the row */
};

struct builtin {
    const char *name; /* NULL ends a table */
    unsigned elements, traits;
    uint8_t signature[1 + BUILTIN_MAX_PARAMETERS]; /* the result, then the parameters */
    /* The lowering: a primitive if `emit` is set, and otherwise a function in library/. */
    int operation;
    struct ir_node *(*emit)(const struct primitive *call);
    const struct ir_host_function *host; /* what `emit` calls, if anything */
    const char *source;                  /* the function's name, if it is not the row's */
    const char *relaxed; /* the row that serves floats under relaxed maths, if it is another */
};

#define EMIT(function) .emit = (function)
#define EMIT_WITH(function, detail) .emit = (function), .operation = (detail)
#define OPERATION(opcode) EMIT_WITH(builtin_emit_operation, IR_##opcode)
#define SOURCE .source = NULL
#define SOURCE_OF(function) .source = (function)

extern const struct builtin builtin_work_item_table[], builtin_math_table[],
    builtin_integer_table[], builtin_common_table[], builtin_relational_table[],
    builtin_conversion_table[], builtin_memory_table[], builtin_atomic_table[],
    builtin_image_table[], builtin_bit_table[], builtin_clang_table[],
    builtin_ordered_atomic_table[], builtin_work_group_table[];

/* All of the above, then NULL. */
extern const struct builtin *const builtin_tables[];

/* Applies the row's opcode to the arguments. */
struct ir_node *builtin_emit_operation(const struct primitive *call);

/* An atomic operation on what the first argument points to. Floats go as their bits. */
struct ir_node *builtin_atomic(const struct primitive *call, enum ir_atomic_kind kind,
                               struct ir_node *value, struct ir_node *expected);
/* The row's kind of atomic, and a subtraction, with the second argument. */
struct ir_node *builtin_emit_atomic_update(const struct primitive *call);
struct ir_node *builtin_emit_atomic_subtraction(const struct primitive *call);

/* MINIMUM or MAXIMUM, in the variant that suits the element. */
struct ir_node *builtin_extremum(struct ir_builder *builder, const struct element_info *element,
                                 enum ir_opcode opcode, struct ir_node *a, struct ir_node *b);

#endif
