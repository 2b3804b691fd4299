/* The built-in functions of OpenCL C, as the front end sees them.
 *
 * The front end asks which overload a call means. The answer is either a primitive, which becomes
 * IR at once, or the OpenCL C source of that one overload, which the front end parses and inlines
 * like any function. So only what a kernel uses costs build time, and every built-in is coalesced
 * by the same passes as the kernel around it. Nothing here has state. */
#ifndef MANYCL_COMPILER_BUILTINS_BUILTINS_H
#define MANYCL_COMPILER_BUILTINS_BUILTINS_H

#include "compiler/ir/builder.h"

enum { BUILTIN_MAX_PARAMETERS = 6 };

/* size_t is a uint or a ulong, as the pointer size says, and an enum is an int. */
enum element_kind {
    ELEMENT_VOID,
    ELEMENT_BOOL,
    ELEMENT_CHAR,
    ELEMENT_UCHAR,
    ELEMENT_SHORT,
    ELEMENT_USHORT,
    ELEMENT_INT,
    ELEMENT_UINT,
    ELEMENT_LONG,
    ELEMENT_ULONG,
    ELEMENT_HALF,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_SAMPLER,  /* an I32 of KERNEL_SAMPLER_ bits; casts to and from uint in the library */
    ELEMENT_EVENT,    /* an I64; casts to and from ulong in the library */
    ELEMENT_IMAGE_1D, /* a POINTER to a struct kernel_image; casts to a global pointer there */
    ELEMENT_IMAGE_1D_ARRAY,
    ELEMENT_IMAGE_1D_BUFFER,
    ELEMENT_IMAGE_2D,
    ELEMENT_IMAGE_2D_ARRAY,
    ELEMENT_IMAGE_3D,
    ELEMENT_OTHER, /* a struct, or a pointer as the target of a pointer: no overload takes it */
};

struct element_info {
    const char *name;
    unsigned bits;  /* in memory; a handle has the same for every pointer size */
    bool is_signed; /* of an integer */
    enum ir_type type;
    enum element_kind signed_element, unsigned_element; /* the integers of the same size */
    enum element_kind wider;                            /* the integer of twice the size */
    unsigned dimensions, coordinates;                   /* of an image */
};

extern const struct element_info builtin_elements[ELEMENT_OTHER + 1];

/* Truncates an I32 to a char or short and extends it again. Other elements pass unchanged. */
struct ir_node *builtin_narrow(struct ir_builder *builder, const struct element_info *element,
                               struct ir_node *value);

/* A scalar or vector, or a pointer to one. */
struct builtin_type {
    enum element_kind element;
    unsigned width; /* 1 for a scalar */
    bool is_pointer;
    enum address_space space;   /* of a pointer's target */
    bool is_const, is_volatile; /* of a pointer's target */
    enum image_access access;   /* of an image */
};

/* What the calling code was compiled with. */
struct builtin_scope {
    unsigned language_version; /* 100, 110, 120, 200 or 300 */
    bool in_library;           /* a built-in's own source, which also sees the __ helpers */
    unsigned pointer_size;     /* 4 or 8 */
    bool relaxes_maths;
};

enum rounding { ROUND_DEFAULT, ROUND_TO_EVEN, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN };

/* Which member of a generic built-in was chosen. It matters only inside this folder. */
struct builtin_choice {
    enum element_kind element;       /* of the specification's gentype */
    enum element_kind named_element; /* the target of a conversion */
    enum element_kind size_element;  /* what size_t is */
    unsigned width, source_width;    /* only a shuffle has the second */
    enum address_space space;        /* of the first pointer */
    enum rounding rounding;
    bool saturates;
};

struct builtin_overload {
    const struct builtin *builtin;
    struct builtin_choice choice;
    /* The front end converts each argument to its parameter's type, as in any call. */
    struct builtin_type result, parameters[BUILTIN_MAX_PARAMETERS];
    unsigned parameter_count;
    /* Applied to each component in turn, with scalar arguments repeated. The source or primitive
     * then takes and gives scalars. */
    bool by_component;
    bool is_foldable; /* it may stand in a constant expression */
    /* NULL for a primitive. Otherwise the name of the function that builtin_source defines: the
     * same for all overloads that share that source, and different for all others. */
    const char *function_name;
};

/* NULL if there is no such built-in. Not found here, since they are syntax: as_type, vec_step
 * and printf. */
const struct builtin *builtin_find(const char *name, struct builtin_scope scope);

/* For a name such as __builtin_sqrtf: the built-in that serves it, or NULL. `element` becomes what
 * its arguments are converted to, which is ELEMENT_VOID if they stay as they are. */
const char *builtin_for_c_maths(const char *name, enum element_kind *element);

/* Whether that or builtin_find knows the name as one of clang's. */
bool builtin_is_clangs(const char *name);

/* Chooses the overload for these arguments. Returns NULL, or why none fits. `name` is the one
 * that found `builtin`: a row may stand for a family, such as convert_int4_sat_rte. */
const char *builtin_resolve(struct arena *arena, const struct builtin *builtin, const char *name,
                            struct builtin_scope scope, const struct builtin_type *arguments,
                            size_t argument_count, struct builtin_overload *overload);

/* One function definition in OpenCL C 1.2, perhaps after directives and struct definitions. It is
 * compiled in a scope of its own: it sees the predefined macros and all built-ins, but no macro,
 * pragma, option or name of the program, and it is never contracted. */
const char *builtin_source(struct arena *arena, const char *name,
                           const struct builtin_overload *overload);

bool builtin_is_barrier(const struct builtin *builtin);

/* Whether it counts as a price of its own, and not as the operations that it is lowered to. */
bool builtin_has_price(const struct builtin *builtin);
/* The bits of a PRICE node for so many of its components. The first has what is done only once. */
uint64_t builtin_price(const struct builtin_overload *overload, unsigned components, bool is_first);

/* Builds a primitive from scalar arguments. Returns NULL if it has no result. */
struct ir_node *builtin_emit(struct ir_builder *builder, const struct builtin_overload *overload,
                             struct ir_node *const *arguments);

/* a / b for floats under relaxed maths: a times the reciprocal of b. That is always so, since
 * whether the reciprocal is then shared or hoisted depends on how the kernel is run. */
struct ir_node *builtin_relaxed_division(struct ir_builder *builder, struct ir_node *a,
                                         struct ir_node *b);

/* printf. Its request is a struct printf_request followed by the arguments. */
extern const struct ir_host_function builtin_printf;

struct printf_request {
    const char *format;
    int32_t result;
    uint32_t argument_count;
};

/* Followed by `width` words of 8 bytes: integers extended to 64 bits according to their
 * signedness, floats converted to double, pointers as they are. */
struct printf_argument {
    uint8_t element; /* an enum element_kind */
    uint8_t width;
    uint8_t is_pointer;
    uint8_t padding[5];
};

#endif
