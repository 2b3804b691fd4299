/* Members, components, subscripts, addresses, and what may be written. */
#include "compiler/frontend/check/check.h"

#include "compiler/frontend/literals.h"

#include <string.h>

/* The expression that a place is part of: a variable, a dereference, or some value. */
static struct expression *whole_of(struct expression *place) {
    while (place->kind == EXPRESSION_MEMBER || place->kind == EXPRESSION_ELEMENT ||
           place->kind == EXPRESSION_SWIZZLE)
        place = place->left;
    return place;
}

static struct variable *variable_of(struct expression *place) {
    struct expression *whole = whole_of(place);
    bool is_variable = whole->kind == EXPRESSION_VARIABLE || whole->kind == EXPRESSION_LITERAL;
    return is_variable ? whole->variable : NULL;
}

static const struct type *part_type(struct checker *checker, const struct type *part,
                                    const struct type *whole) {
    return qualified_type(checker->arena, part, whole->qualifiers);
}

const struct member *find_member(const struct record *record, const char *name) {
    for (size_t i = 0; i < record->member_count; i++) {
        const struct member *member = &record->members[i];
        if (member->name ? member->name == name : !!find_member(member->type->record, name))
            return member;
    }
    return NULL;
}

struct expression *select_components(struct checker *checker, struct expression *vector,
                                     const uint8_t *components, unsigned count,
                                     struct location at) {
    const struct type *type = basic_type(vector->type->element, count);
    if (vector->kind == EXPRESSION_VARIABLE && vector->variable->known_value && !checker->function)
        vector = check_value(checker, vector);
    struct expression *selection =
        is_place(vector) ? new_expression(checker, EXPRESSION_SWIZZLE,
                                          part_type(checker, type, vector->type), at, vector, NULL)
                         : new_expression(checker, EXPRESSION_SHUFFLE, type, at, vector, NULL);
    selection->components =
        (const uint8_t *)arena_copy_string(checker->arena, (const char *)components, count);
    return selection;
}

/* Each of these returns the count of components, or 0 if the name is not of its form. */
static unsigned read_half_selector(const char *name, const struct type *type, uint8_t *components) {
    unsigned half = padded_width(type) / 2;
    const struct {
        const char *name;
        unsigned first, step;
    } selectors[] = {{"lo", 0, 1}, {"hi", half, 1}, {"even", 0, 2}, {"odd", 1, 2}};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        if (strcmp(name, selectors[i].name) != 0)
            continue;
        for (unsigned j = 0; j < half; j++) {
            unsigned component = selectors[i].first + j * selectors[i].step;
            components[j] = component < type->width ? component : NO_COMPONENT;
        }
        return half;
    }
    return 0;
}

static unsigned read_listed_selector(const char *name, const struct type *type,
                                     uint8_t *components) {
    bool is_numeric = *name == 's' || *name == 'S';
    const char *letters = strchr("rgba", *name) ? "rgba" : "xyzw";
    unsigned count = 0;
    for (name += is_numeric; *name; name++) {
        const char *letter = strchr(letters, *name);
        size_t component = letter ? (size_t)(letter - letters) : MAX_VECTOR_WIDTH;
        if (is_numeric)
            component = digit_value(*name);
        if (component >= type->width || count == MAX_VECTOR_WIDTH)
            return 0;
        components[count++] = (uint8_t)component;
    }
    return count;
}

static struct expression *check_swizzle(struct checker *checker, struct expression *vector,
                                        const struct token *name) {
    uint8_t components[MAX_VECTOR_WIDTH];
    unsigned count = read_half_selector(name->name->text, vector->type, components);
    if (!count)
        count = read_listed_selector(name->name->text, vector->type, components);
    if (count != 1 && !is_vector_width(count))
        fail(checker->diagnostics, name->at, "'%s' does not select components of '%s'",
             name->name->text, show_type(checker, vector->type));
    return select_components(checker, vector, components, count, name->at);
}

struct expression *check_member(struct checker *checker, struct expression *object,
                                const struct token *name) {
    if (is_vector(object->type))
        return check_swizzle(checker, object, name);
    for (;;) {
        const struct type *type = object->type;
        const struct member *member = type->kind == TYPE_RECORD && is_complete(type)
                                          ? find_member(type->record, name->name->text)
                                          : NULL;
        if (!member)
            fail(checker->diagnostics, name->at, "'%s' has no member '%s'",
                 show_type(checker, type), name->name->text);
        object = new_expression(checker, EXPRESSION_MEMBER, part_type(checker, member->type, type),
                                name->at, object, NULL);
        object->member = member;
        object->offset = member->offset;
        if (member->name)
            return object;
    }
}

static struct expression *index_vector(struct checker *checker, struct expression *vector,
                                       struct expression *index, struct location at) {
    int64_t number;
    if (fold_integer(checker, index, &number) && number >= 0 && number < vector->type->width)
        return select_components(checker, vector, &(uint8_t){(uint8_t)number}, 1, at);
    if (vector->kind == EXPRESSION_SWIZZLE)
        vector = check_value(checker, vector);
    struct variable *variable = variable_of(vector);
    if (variable && !is_aggregate(variable->type))
        variable->is_address_taken = true;
    const struct type *type = part_type(checker, scalar_of(vector->type->element), vector->type);
    struct expression *element =
        new_expression(checker, EXPRESSION_ELEMENT, type, at, vector, index);
    element->is_constant &= is_place(vector);
    element->is_foldable &= is_place(vector);
    return element;
}

struct expression *check_index(struct checker *checker, struct expression *left,
                               struct expression *right, struct location at) {
    bool is_swapped = is_scalar_integer(left->type) && right->type->target;
    struct expression *base = is_swapped ? right : left;
    struct expression *index = check_value(checker, is_swapped ? left : right);
    if (!base->type->target && !is_vector(base->type))
        fail(checker->diagnostics, at, "'%s' cannot be subscripted",
             show_type(checker, base->type));
    if (!is_scalar_integer(index->type))
        fail(checker->diagnostics, index->at, "a subscript must be an integer, not '%s'",
             show_type(checker, index->type));
    if (is_vector(base->type))
        return index_vector(checker, base, index, at);
    if (base->type->kind == TYPE_ARRAY)
        return new_expression(checker, EXPRESSION_ELEMENT, base->type->target, at, base, index);
    struct token plus = {.kind = TOKEN_PLUS, .at = at};
    return check_dereference(checker, check_binary(checker, &plus, base, index), at);
}

struct expression *check_dereference(struct checker *checker, struct expression *pointer,
                                     struct location at) {
    pointer = check_value(checker, pointer);
    if (!is_pointer(pointer->type))
        fail(checker->diagnostics, at, "'%s' is not a pointer", show_type(checker, pointer->type));
    return new_expression(checker, EXPRESSION_DEREFERENCE, pointer->type->target, at, pointer, 0);
}

struct expression *address_of(struct checker *checker, struct expression *place,
                              const struct type *target) {
    struct variable *variable = variable_of(place);
    if (variable)
        variable->is_address_taken = true;
    return new_expression(checker, EXPRESSION_ADDRESS, pointer_to(checker, target), place->at,
                          place, NULL);
}

struct expression *check_address(struct checker *checker, struct expression *place,
                                 struct location at) {
    if (place->kind == EXPRESSION_SWIZZLE)
        fail(checker->diagnostics, at, "a vector's components have no address");
    if (!is_place(whole_of(place)))
        fail(checker->diagnostics, at, "only an object has an address");
    if (is_image(place->type) || place->type->element == ELEMENT_SAMPLER)
        fail(checker->diagnostics, at, "an image or sampler has no address");
    return address_of(checker, place, place->type);
}

static bool repeats_component(const struct expression *place) {
    for (; place->kind == EXPRESSION_SWIZZLE; place = place->left)
        for (unsigned i = 1; i < place->type->width; i++)
            if (memchr(place->components, place->components[i], i))
                return true;
    return false;
}

static const char *why_unwritable(struct expression *place) {
    const struct type *type = place->type;
    if (!is_place(whole_of(place)))
        return "a value that is not an object";
    if (type->qualifiers.space == SPACE_CONSTANT)
        return "constant memory";
    if (type->qualifiers.is_const || (type->record && type->record->has_const_member))
        return "a const object";
    if (type->kind == TYPE_ARRAY)
        return "an array";
    if (!is_complete(type))
        return "an object of incomplete type";
    if (type->element == ELEMENT_HALF)
        return "a half, except with vstore_half";
    if (type->is_atomic)
        return "an atomic object, except with the atomic functions";
    if (is_image(type))
        return "an image variable";
    return repeats_component(place) ? "one component twice" : NULL;
}

void check_writable(struct checker *checker, struct expression *place, struct location at) {
    const char *problem = why_unwritable(place);
    if (problem)
        fail(checker->diagnostics, at, "cannot assign to %s", problem);
    struct variable *variable = variable_of(place);
    if (variable)
        variable->is_written = true;
}
