/* Constant expressions. They are lowered like any others and folded by the IR's builder, so they
 * mean just what they would at run time. */
#include "compiler/frontend/check/check.h"
#include "compiler/frontend/lower/lower.h"

#include <string.h>

/* A smaller private table is cheap to set up, and may end up in variables. */
enum { SMALLEST_SHARED_TABLE = 8 };

static bool fold(struct checker *checker, const struct expression *value,
                 struct folded_scalar *scalars) {
    if (value->kind == EXPRESSION_CONSTANT) {
        *scalars = (struct folded_scalar){.bits = value->bits};
        return true;
    }
    return value->is_foldable && fold_expression(checker->compilation->scratch, value,
                                                 checker->compilation->unit, scalars);
}

bool fold_integer(struct checker *checker, struct expression *expression, int64_t *value) {
    struct folded_scalar scalar;
    if (!is_scalar_integer(expression->type) || is_place(expression) ||
        !fold(checker, expression, &scalar) || scalar.is_address)
        return false;
    bool is_long = element_size(expression->type) == 8;
    *value = (int64_t)scalar.bits;
    if (!is_long)
        *value = is_signed(expression->type) ? (int32_t)*value : (int64_t)(uint32_t)*value;
    return true;
}

int64_t require_integer(struct checker *checker, struct expression *expression) {
    int64_t value;
    if (!fold_integer(checker, check_value(checker, expression), &value))
        fail(checker->diagnostics, expression->at, "expected an integer constant expression");
    return value;
}

bool is_null_pointer(struct checker *checker, struct expression *value) {
    if (is_pointer(value->type))
        return value->kind == EXPRESSION_CONSTANT && is_void(value->type->target) &&
               (value->type->target->qualifiers.space == SPACE_PRIVATE ||
                value->type->target->qualifiers.space == SPACE_GENERIC);
    int64_t number;
    return value->is_constant && fold_integer(checker, value, &number) && number == 0;
}

/* A designator may go back over bytes already initialised. This drops the relocations there. */
static void overwrite(struct checker *checker, struct variable *variable, uint64_t start,
                      uint64_t size) {
    uint64_t *work = &checker->compilation->overwriting;
    *work += size + variable->relocation_count;
    check_limit(checker->diagnostics, variable->at, LIMIT_OVERWRITING, *work);
    size_t kept = 0;
    for (size_t i = 0; i < variable->relocation_count; i++)
        if (variable->relocations[i].offset - start >= size)
            variable->relocations[kept++] = variable->relocations[i];
    variable->relocation_count = kept;
}

/* A struct or union that is read from another constant. */
static bool copy_constant(struct checker *checker, struct variable *variable, unsigned char *bytes,
                          const struct initial_part *part) {
    struct folded_scalar from;
    if (part->value->kind != EXPRESSION_READ || !part->value->is_foldable ||
        !fold(checker, address_of(checker, part->value->left, part->type), &from) ||
        !from.is_address)
        return false;
    const struct variable *source = checker->compilation->unit->constants[from.target];
    uint64_t size = size_of_type(part->type);
    if (!holds_bytes(source, from.bits, size))
        return false;
    memcpy(bytes + part->offset, source->bytes + from.bits, size);
    for (size_t i = 0; i < source->relocation_count; i++) {
        struct relocation relocation = source->relocations[i];
        uint64_t place = relocation.offset - from.bits;
        relocation.offset = part->offset + place;
        if (place < size && relocation.size <= size - place)
            ARENA_PUSH(checker->arena, variable->relocations, variable->relocation_count,
                       relocation);
    }
    check_limit(checker->diagnostics, variable->at, LIMIT_OVERWRITING,
                checker->compilation->overwriting += source->relocation_count);
    return true;
}

static bool write_part(struct checker *checker, struct variable *variable, unsigned char *bytes,
                       const struct initial_part *part) {
    if (!part->value) {
        memset(bytes + part->offset, 0, size_of_type(part->type));
        return true;
    }
    struct folded_scalar scalars[MAX_VECTOR_WIDTH];
    if (is_aggregate(part->type))
        return copy_constant(checker, variable, bytes, part);
    if (!fold(checker, part->value, scalars))
        return false;
    size_t size = element_size(part->type);
    for (size_t i = 0; i < part->type->width; i++) {
        struct relocation relocation = {part->offset + i * size, size, scalars[i].target};
        memcpy(bytes + relocation.offset, &scalars[i].bits, size);
        if (!scalars[i].is_address)
            continue;
        ARENA_PUSH(checker->arena, variable->relocations, variable->relocation_count, relocation);
        checker->compilation->unit->constants[relocation.target]->is_used = true;
    }
    return true;
}

/* Returns the first part that is not constant, or NULL once the variable has its bytes. */
static const struct initial_part *write_bytes(struct checker *checker, struct variable *variable) {
    uint64_t size = size_of_variable(variable), written_end = 0;
    checker->compilation->constant_size += size;
    check_limit(checker->diagnostics, variable->at, LIMIT_CONSTANT_SIZE,
                checker->compilation->constant_size);
    unsigned char *bytes = arena_allocate(checker->arena, size);
    for (size_t i = 0; i < variable->initializer.count; i++) {
        const struct initial_part *part = &variable->initializer.parts[i];
        if (part->offset < written_end)
            overwrite(checker, variable, part->offset, size_of_type(part->type));
        written_end = larger_of(written_end, part->offset + size_of_type(part->type));
        if (!write_part(checker, variable, bytes, part))
            return part;
    }
    variable->bytes = bytes;
    return NULL;
}

/* Like other compilers, this lets `const int n = 4` size an array or label a case. */
static struct expression *known_value(struct checker *checker, struct expression *value) {
    const struct type *type = value->type;
    struct folded_scalar scalars[MAX_VECTOR_WIDTH];
    /* Floats from a table are left to the kernel, which may contract what it does with them. */
    if (is_aggregate(type) || is_pointer(type) || (is_floating(type) && !value->is_constant) ||
        !fold(checker, value, scalars) || scalars[0].is_address)
        return NULL;
    if (!is_vector(type))
        return new_constant(checker, type, scalars[0].bits, value->at);
    struct expression **list = arena_array(checker->arena, type->width, sizeof *list);
    for (size_t i = 0; i < type->width; i++) {
        if (scalars[i].is_address)
            return NULL;
        list[i] = new_constant(checker, scalar_of(type->element), scalars[i].bits, value->at);
    }
    return check_vector(checker, type, list, type->width, false, value->at);
}

void evaluate_initializer(struct checker *checker, struct variable *variable) {
    const struct type *type = variable->type;
    bool is_fixed = type->qualifiers.is_const || variable->space == SPACE_CONSTANT;
    if (is_fixed && !type->qualifiers.is_volatile && !is_aggregate(type) &&
        variable->initializer.count)
        variable->known_value = known_value(checker, variable->initializer.parts[0].value);
    if (variable->space != SPACE_CONSTANT)
        return;
    const struct initial_part *part = write_bytes(checker, variable);
    if (part)
        fail(checker->diagnostics, part->value->at,
             "a variable in constant memory needs a constant initialiser");
}

static bool is_constant_table(const struct variable *variable) {
    if (variable->space != SPACE_PRIVATE || variable->is_address_taken || variable->is_written ||
        variable->is_literal || variable->initializer.count < SMALLEST_SHARED_TABLE)
        return false;
    for (size_t i = 0; i < variable->initializer.count; i++) {
        const struct expression *value = variable->initializer.parts[i].value;
        if (value && !value->is_constant)
            return false;
    }
    return true;
}

void share_constant_tables(struct checker *checker, struct function *function) {
    for (size_t i = 0; i < function->variable_count; i++) {
        struct variable *variable = function->variables[i];
        if (is_constant_table(variable) && !write_bytes(checker, variable)) {
            variable->space = SPACE_CONSTANT;
            register_variable(checker, variable);
        }
    }
}
