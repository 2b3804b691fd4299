/* The types of OpenCL C. A type never changes once made, except that a record can be completed. */
#ifndef MANYCL_COMPILER_FRONTEND_TYPES_H
#define MANYCL_COMPILER_FRONTEND_TYPES_H

#include "compiler/builtins/builtins.h"
#include "compiler/frontend/diagnostics.h"

enum { MAX_VECTOR_WIDTH = 16 };

enum type_kind {
    TYPE_BASIC, /* `width` of `element`: void, a scalar, a vector or an opaque handle */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD,
    TYPE_FUNCTION,
};

struct qualifiers {
    uint8_t space;  /* an enum address_space */
    uint8_t access; /* an enum image_access */
    bool is_const, is_volatile, is_restrict;
    bool is_private; /* it was said to be, so that a pointer to it is not generic */
};

/* A member of a record, or a parameter of a function. */
struct member {
    const char *name; /* NULL if it has none */
    const struct type *type;
    struct location at;
    uint64_t offset, alignment;
};

struct record {
    const char *tag; /* may be NULL */
    bool is_union, is_complete, has_definition;
    bool has_const_member;
    bool depends_on_device; /* it holds a type that a host cannot pass: bool, size_t and so on */
    struct member *members;
    size_t member_count;
    uint64_t size, alignment, scalar_count;
    unsigned depth;
};

struct type {
    enum type_kind kind;
    enum element_kind element;    /* ELEMENT_OTHER unless the type is basic */
    unsigned width;               /* 1 unless it is a vector */
    struct qualifiers qualifiers; /* an array has those of its elements */
    bool is_pointer_sized;        /* size_t, ptrdiff_t, intptr_t or uintptr_t */
    bool is_unsigned_enum;        /* none of its values is negative, though it may be an int */
    bool is_gnu_vector;           /* made by vector_size, so a cast to it keeps the bits */
    bool is_atomic;               /* atomic_int and the like */
    bool is_unsized;              /* an array declared with [] */
    uint8_t pointer_size;         /* of a pointer: 4 or 8 */
    unsigned depth;               /* of the types within it */
    uint64_t alignment;           /* from an attribute; 0 for the natural one */
    const char *alias;            /* the typedef or enum that named it, or NULL */
    const struct type *target;    /* what is pointed to, held or returned */
    uint64_t count;               /* of elements or parameters */
    struct record *record;
    const struct member *parameters;
};

/* `width` must be valid. */
const struct type *basic_type(enum element_kind element, unsigned width);
const struct type *scalar_of(enum element_kind element);
bool is_vector_width(uint64_t width);

/* The type that a word such as uint4, size_t or image2d_t names, or NULL. */
const struct type *find_builtin_type(const char *name, struct builtin_scope scope);

const struct type *pointer_type(struct arena *arena, const struct type *target, unsigned size);
const struct type *array_type(struct arena *arena, const struct type *element, uint64_t count);
struct type *copy_type(struct arena *arena, const struct type *type);

/* The first replaces the qualifiers that the type has, and the second adds to them. */
const struct type *requalified_type(struct arena *arena, const struct type *type,
                                    struct qualifiers qualifiers);
const struct type *qualified_type(struct arena *arena, const struct type *type,
                                  struct qualifiers qualifiers);
/* The type of a value read from an object. An image keeps its access. */
const struct type *unqualified_type(struct arena *arena, const struct type *type);

/* What an array holds, through all its dimensions. Any other type is its own. */
const struct type *innermost_type(const struct type *type);

bool is_complete(const struct type *type);
uint64_t size_of_type(const struct type *type);
uint64_t alignment_of_type(const struct type *type);
unsigned type_depth(const struct type *type);
/* Of a scalar or pointer, or of one component of a vector. */
unsigned element_size(const struct type *type);
/* How many loads it takes to read all of it. */
uint64_t scalar_count(const struct type *type);
bool depends_on_device(const struct type *type);

/* Both ignore the outermost qualifiers. Records of different units match by their layout. */
bool types_equal(const struct type *a, const struct type *b);
bool types_link(const struct type *a, const struct type *b);

/* As a message shows it, and as CL_KERNEL_ARG_TYPE_NAME does: without qualifiers. */
const char *describe_type(struct arena *arena, const struct type *type);
const char *bare_type_name(struct arena *arena, const struct type *type);

static inline bool is_void(const struct type *type) {
    return type->element == ELEMENT_VOID;
}

static inline bool is_pointer(const struct type *type) {
    return type->kind == TYPE_POINTER;
}

static inline bool is_aggregate(const struct type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

static inline bool is_vector(const struct type *type) {
    return type->width > 1;
}

static inline bool is_image(const struct type *type) {
    return type->element >= ELEMENT_IMAGE_1D && type->element <= ELEMENT_IMAGE_3D;
}

static inline bool is_opaque(const struct type *type) {
    return type->element >= ELEMENT_SAMPLER && type->element <= ELEMENT_IMAGE_3D;
}

/* These four hold for vectors too. */
static inline bool is_integer(const struct type *type) {
    return type->element >= ELEMENT_BOOL && type->element <= ELEMENT_ULONG;
}

static inline bool is_floating(const struct type *type) {
    return type->element == ELEMENT_FLOAT || type->element == ELEMENT_DOUBLE;
}

static inline bool is_arithmetic(const struct type *type) {
    return is_integer(type) || is_floating(type);
}

static inline bool is_signed(const struct type *type) {
    return builtin_elements[type->element].is_signed;
}

static inline bool is_scalar_integer(const struct type *type) {
    return is_integer(type) && !is_vector(type);
}

/* An image without a qualifier is read-only. */
static inline enum image_access access_of(const struct type *image) {
    return image->qualifiers.access ? image->qualifiers.access : ACCESS_READ_ONLY;
}

/* Whether a pointer to `inner` converts to a pointer to `outer` without a cast. */
static inline bool space_encloses(const struct type *outer, const struct type *inner) {
    enum address_space space = inner->qualifiers.space;
    return outer->qualifiers.space == space ||
           (outer->qualifiers.space == SPACE_GENERIC && space != SPACE_CONSTANT);
}

static inline bool spaces_overlap(const struct type *a, const struct type *b) {
    return space_encloses(a, b) || space_encloses(b, a);
}

/* A vector of three takes the space of four. */
static inline unsigned padded_width(const struct type *type) {
    return type->width == 3 ? 4 : type->width;
}

#endif
