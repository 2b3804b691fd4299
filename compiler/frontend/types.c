/* Makes, measures, compares and spells types. */
#include "compiler/frontend/types.h"

#include <inttypes.h>
#include <string.h>

enum { WIDTH_COUNT = 6 };
static const unsigned widths[WIDTH_COUNT] = {1, 2, 3, 4, 8, 16};
static const char *const width_suffixes[WIDTH_COUNT] = {"", "2", "3", "4", "8", "16"};

#define BASIC(name, count)                                                                         \
    { .kind = TYPE_BASIC, .element = ELEMENT_##name, .width = (count) }
#define SCALAR(name) [ELEMENT_##name] = {BASIC(name, 1)}
#define VECTORS(name)                                                                              \
    [ELEMENT_##name] = {BASIC(name, 1), BASIC(name, 2), BASIC(name, 3),                            \
                        BASIC(name, 4), BASIC(name, 8), BASIC(name, 16)}

static const struct type basic_types[ELEMENT_OTHER][WIDTH_COUNT] = {
    SCALAR(VOID),     SCALAR(BOOL),           VECTORS(CHAR),
    VECTORS(UCHAR),   VECTORS(SHORT),         VECTORS(USHORT),
    VECTORS(INT),     VECTORS(UINT),          VECTORS(LONG),
    VECTORS(ULONG),   VECTORS(HALF),          VECTORS(FLOAT),
    VECTORS(DOUBLE),  SCALAR(SAMPLER),        SCALAR(EVENT),
    SCALAR(IMAGE_1D), SCALAR(IMAGE_1D_ARRAY), SCALAR(IMAGE_1D_BUFFER),
    SCALAR(IMAGE_2D), SCALAR(IMAGE_2D_ARRAY), SCALAR(IMAGE_3D),
};

#define NAMED(text, name, ...)                                                                     \
    { .element = ELEMENT_##name, .width = 1, .alias = (text), __VA_ARGS__ }
#define FIXED(text, name, ...)                                                                     \
    { NAMED(text, name, __VA_ARGS__), NAMED(text, name, __VA_ARGS__) }
#define POINTER_SIZED(text, sign, ...)                                                             \
    {                                                                                              \
        NAMED(text, sign##INT, .is_pointer_sized = true, __VA_ARGS__),                             \
            NAMED(text, sign##LONG, .is_pointer_sized = true, __VA_ARGS__)                         \
    }

/* The other types that have names, with pointers of 4 bytes and of 8. */
static const struct {
    unsigned version;
    struct type types[2];
} named_types[] = {
    {100, POINTER_SIZED("size_t", U, )},
    {100, POINTER_SIZED("ptrdiff_t", , )},
    {100, POINTER_SIZED("intptr_t", , )},
    {100, POINTER_SIZED("uintptr_t", U, )},
    {100, FIXED("cl_mem_fence_flags", UINT, )},
    {100, FIXED("_Bool", BOOL, )},
    {200, FIXED("memory_order", INT, )},
    {200, FIXED("memory_scope", INT, )},
    {200, FIXED("atomic_int", INT, .is_atomic = true)},
    {200, FIXED("atomic_uint", UINT, .is_atomic = true)},
    {200, FIXED("atomic_long", LONG, .is_atomic = true)},
    {200, FIXED("atomic_ulong", ULONG, .is_atomic = true)},
    {200, FIXED("atomic_float", FLOAT, .is_atomic = true)},
    {200, FIXED("atomic_double", DOUBLE, .is_atomic = true)},
    {200, FIXED("atomic_flag", INT, .is_atomic = true)},
    {200, POINTER_SIZED("atomic_size_t", U, .is_atomic = true)},
    {200, POINTER_SIZED("atomic_ptrdiff_t", , .is_atomic = true)},
    {200, POINTER_SIZED("atomic_intptr_t", , .is_atomic = true)},
    {200, POINTER_SIZED("atomic_uintptr_t", U, .is_atomic = true)},
};

static size_t width_index(uint64_t width) {
    size_t index = 0;
    while (index < WIDTH_COUNT && widths[index] != width)
        index++;
    return index;
}

const struct type *basic_type(enum element_kind element, unsigned width) {
    return &basic_types[element][width_index(width)];
}

const struct type *scalar_of(enum element_kind element) {
    return basic_types[element];
}

bool is_vector_width(uint64_t width) {
    return width > 1 && width_index(width) < WIDTH_COUNT;
}

static bool is_new_in_1_2(enum element_kind element) {
    return element >= ELEMENT_IMAGE_1D && element != ELEMENT_IMAGE_2D &&
           element != ELEMENT_IMAGE_3D;
}

const struct type *find_builtin_type(const char *name, struct builtin_scope scope) {
    for (enum element_kind element = ELEMENT_VOID; element < ELEMENT_OTHER; element++) {
        const char *base = builtin_elements[element].name;
        if (*base != *name || (scope.language_version < 120 && is_new_in_1_2(element)) ||
            strncmp(base, name, strlen(base)) != 0)
            continue;
        for (size_t i = 0; i < WIDTH_COUNT && basic_types[element][i].width; i++)
            if (!strcmp(name + strlen(base), width_suffixes[i]))
                return &basic_types[element][i];
    }
    for (size_t i = 0; i < COUNT_OF(named_types); i++)
        if (scope.language_version >= named_types[i].version &&
            !strcmp(name, named_types[i].types->alias))
            return &named_types[i].types[scope.pointer_size == 8];
    return NULL;
}

struct type *copy_type(struct arena *arena, const struct type *type) {
    struct type *copy = ARENA_NEW(arena, struct type);
    *copy = *type;
    return copy;
}

static struct type *derived_type(struct arena *arena, enum type_kind kind,
                                 const struct type *target) {
    return copy_type(arena, &(struct type){.kind = kind,
                                           .element = ELEMENT_OTHER,
                                           .width = 1,
                                           .depth = target->depth + 1,
                                           .target = target});
}

const struct type *pointer_type(struct arena *arena, const struct type *target, unsigned size) {
    struct type *type = derived_type(arena, TYPE_POINTER, target);
    type->pointer_size = (uint8_t)size;
    return type;
}

const struct type *array_type(struct arena *arena, const struct type *element, uint64_t count) {
    struct type *type = derived_type(arena, TYPE_ARRAY, element);
    type->qualifiers = element->qualifiers;
    type->count = count;
    return type;
}

const struct type *requalified_type(struct arena *arena, const struct type *type,
                                    struct qualifiers qualifiers) {
    if (!memcmp(&qualifiers, &type->qualifiers, sizeof qualifiers))
        return type;
    struct type *copy = copy_type(arena, type);
    copy->qualifiers = qualifiers;
    if (type->kind == TYPE_ARRAY)
        copy->target = requalified_type(arena, type->target, qualifiers);
    return copy;
}

const struct type *qualified_type(struct arena *arena, const struct type *type,
                                  struct qualifiers qualifiers) {
    struct qualifiers old = type->qualifiers;
    struct qualifiers merged = {qualifiers.space ? qualifiers.space : old.space,
                                qualifiers.access ? qualifiers.access : old.access,
                                qualifiers.is_const || old.is_const,
                                qualifiers.is_volatile || old.is_volatile,
                                qualifiers.is_restrict || old.is_restrict,
                                qualifiers.is_private || old.is_private};
    return requalified_type(arena, type, merged);
}

const struct type *unqualified_type(struct arena *arena, const struct type *type) {
    struct qualifiers kept = {.access = type->qualifiers.access};
    if (!memcmp(&kept, &type->qualifiers, sizeof kept) && !type->is_atomic)
        return type;
    if (type->kind == TYPE_BASIC && !kept.access)
        return basic_type(type->element, type->width);
    struct type *copy = copy_type(arena, type);
    copy->qualifiers = kept;
    return copy;
}

const struct type *innermost_type(const struct type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    return type;
}

bool is_complete(const struct type *type) {
    if (type->kind == TYPE_RECORD)
        return type->record->is_complete;
    return !is_void(type) && !type->is_unsized && type->kind != TYPE_FUNCTION;
}

unsigned element_size(const struct type *type) {
    return is_pointer(type) ? type->pointer_size : builtin_elements[type->element].bits / 8;
}

uint64_t size_of_type(const struct type *type) {
    /* A typedef can align an element to more than its size. */
    if (type->kind == TYPE_ARRAY)
        return round_up(type->count * size_of_type(type->target), alignment_of_type(type->target));
    if (type->kind == TYPE_RECORD)
        return type->record->size;
    return (uint64_t)element_size(type) * padded_width(type);
}

uint64_t alignment_of_type(const struct type *type) {
    if (type->alignment)
        return type->alignment;
    if (type->kind == TYPE_ARRAY)
        return alignment_of_type(type->target);
    return type->kind == TYPE_RECORD ? larger_of(type->record->alignment, 1) : size_of_type(type);
}

unsigned type_depth(const struct type *type) {
    const struct type *inner = innermost_type(type);
    return type->depth + (inner->kind == TYPE_RECORD ? inner->record->depth : 0);
}

/* An empty array or record counts as one, so that the count also bounds the work of visiting. */
uint64_t scalar_count(const struct type *type) {
    uint64_t count = type->kind == TYPE_RECORD ? type->record->scalar_count : type->width;
    if (type->kind == TYPE_ARRAY)
        count = smaller_of(type->count, UINT32_MAX) * scalar_count(type->target);
    return larger_of(smaller_of(count, UINT32_MAX), 1);
}

bool depends_on_device(const struct type *type) {
    type = innermost_type(type);
    if (type->kind == TYPE_RECORD)
        return type->record->depends_on_device;
    return type->is_pointer_sized || type->element == ELEMENT_BOOL ||
           type->element == ELEMENT_EVENT;
}

static bool records_link(const struct record *a, const struct record *b) {
    if (!a->is_complete || !b->is_complete)
        return a->is_union == b->is_union;
    return a->is_union == b->is_union && a->size == b->size && a->member_count == b->member_count;
}

static bool types_match(const struct type *a, const struct type *b, bool across_units) {
    if (a->kind != b->kind || a->element != b->element || a->width != b->width)
        return false;
    switch (a->kind) {
    case TYPE_BASIC: return access_of(a) == access_of(b) && a->is_atomic == b->is_atomic;
    case TYPE_RECORD:
        return a->record == b->record || (across_units && records_link(a->record, b->record));
    case TYPE_POINTER:
        if (a->target->qualifiers.space != b->target->qualifiers.space)
            return false;
        break;
    case TYPE_ARRAY:
        if (a->count != b->count && !a->is_unsized && !b->is_unsized)
            return false;
        break;
    case TYPE_FUNCTION:
        if (a->count != b->count)
            return false;
        for (size_t i = 0; i < a->count; i++)
            if (!types_match(a->parameters[i].type, b->parameters[i].type, across_units))
                return false;
        break;
    }
    return types_match(a->target, b->target, across_units);
}

bool types_equal(const struct type *a, const struct type *b) {
    return a == b || types_match(a, b, false);
}

bool types_link(const struct type *a, const struct type *b) {
    return types_match(a, b, true);
}

static void spell_qualifiers(struct text *text, struct qualifiers qualifiers) {
    if (qualifiers.space)
        text_format(text, "%s ", address_space_name(qualifiers.space));
    if (qualifiers.access > ACCESS_READ_ONLY)
        text_format(text, "%s ", image_access_name(qualifiers.access));
    text_add(text, qualifiers.is_const ? "const " : "");
    text_add(text, qualifiers.is_volatile ? "volatile " : "");
}

static void spell_type(struct text *text, const struct type *type, bool with_qualifiers) {
    if (with_qualifiers && (type->alias || !type->target))
        spell_qualifiers(text, type->qualifiers);
    if (type->alias) {
        text_add(text, type->alias);
    } else if (type->kind == TYPE_BASIC) {
        text_add(text, builtin_elements[type->element].name);
        if (is_vector(type))
            text_format(text, "%u", type->width);
    } else if (type->kind == TYPE_RECORD) {
        text_format(text, "%s %s", type->record->is_union ? "union" : "struct",
                    type->record->tag ? type->record->tag : "(unnamed)");
    } else if (type->kind == TYPE_ARRAY) {
        spell_type(text, innermost_type(type), with_qualifiers);
        for (; type->kind == TYPE_ARRAY; type = type->target)
            text_format(text, "[%.0" PRIu64 "]", type->count);
    } else if (type->target) {
        spell_type(text, type->target, with_qualifiers);
        text_add(text, is_pointer(type) ? "*" : "()");
    }
}

const char *describe_type(struct arena *arena, const struct type *type) {
    struct text text = {.arena = arena};
    spell_type(&text, type, true);
    return text.data;
}

const char *bare_type_name(struct arena *arena, const struct type *type) {
    struct text text = {.arena = arena};
    spell_type(&text, type, false);
    return text.data;
}
