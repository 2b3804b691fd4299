/* Matches declarations with definitions by name, and builds the program's constant data. */
#include "compiler/frontend/link/link.h"

#include "compiler/frontend/lower/lower.h"

#include <string.h>

/* What an external name stands for: a function or a constant. */
struct export {
    struct definition definition;
    const struct placed_constant *constant;
};

struct link {
    struct linker *linker;
    struct linked_unit *units;
    size_t unit_count;
    struct dictionary names;
    struct export *exports; /* by the number of the name */
    struct placed_constant **constants;
    size_t constant_count;
    uint64_t data_size, data_alignment;
};

static struct export *export_named(struct link *link, const char *text) {
    return &link->exports[dictionary_add(&link->names, link->linker->scratch, text, strlen(text))];
}

static void report_duplicate(struct link *link, const char *name, struct location at) {
    report(link->linker->diagnostics, at, "'%s' is defined in more than one program", name);
}

static bool is_weak(const struct function *function) {
    return function->is_weak || (function->is_inline && !function->is_kernel);
}

static void export_function(struct link *link, struct definition definition) {
    const struct function *function = definition.function;
    struct export *export = export_named(link, function->link_name);
    const struct function *earlier = export->definition.function;
    if (export->constant || (earlier && !is_weak(earlier) && !is_weak(function)))
        report_duplicate(link, function->name, function->at);
    else if (!earlier || !is_weak(function))
        export->definition = definition;
}

static const struct placed_constant *place_constant(struct link *link, struct linked_unit *unit,
                                                    const struct variable *variable) {
    struct placed_constant *placed = ARENA_NEW(link->linker->arena, struct placed_constant);
    *placed = (struct placed_constant){variable, unit, link->constant_count,
                                       round_up(link->data_size, variable->alignment)};
    ARENA_PUSH(link->linker->scratch, link->constants, link->constant_count, placed);
    link->data_size = placed->offset + size_of_variable(variable);
    link->data_alignment = larger_of(link->data_alignment, variable->alignment);
    check_limit(link->linker->diagnostics, variable->at, LIMIT_CONSTANT_SIZE, link->data_size);
    if (!variable->is_external)
        return placed;
    struct export *export = export_named(link, variable->name);
    if (export->constant || export->definition.function)
        report_duplicate(link, variable->name, variable->at);
    export->constant = placed;
    return placed;
}

static void enter_definitions(struct link *link, struct linked_unit *linked) {
    const struct unit *unit = linked->unit;
    struct arena *arena = link->linker->arena;
    linked->functions = arena_array(arena, unit->function_count, sizeof *linked->functions);
    linked->constants = arena_array(arena, unit->constant_count, sizeof *linked->constants);
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct function *function = unit->functions[i];
        if (function->body)
            linked->functions[i] = (struct definition){function, linked};
        if (function->body && !function->is_static)
            export_function(link, linked->functions[i]);
    }
    for (size_t i = 0; i < unit->constant_count; i++)
        if (unit->constants[i]->bytes)
            linked->constants[i] = place_constant(link, linked, unit->constants[i]);
}

static struct link begin_link(struct linker *linker, struct unit *const *units, size_t count) {
    struct link link = {.linker = linker,
                        .units = arena_array(linker->arena, count, sizeof *link.units),
                        .unit_count = count,
                        .data_alignment = KERNEL_MEMORY_ALIGNMENT};
    size_t most_names = 0;
    for (size_t i = 0; i < count; i++)
        most_names += units[i]->function_count + units[i]->constant_count;
    link.exports = arena_array(linker->scratch, most_names, sizeof *link.exports);
    for (size_t i = 0; i < count; i++) {
        if (units[i]->options.pointer_size != units[0]->options.pointer_size)
            fail(linker->diagnostics, (struct location){0},
                 "the programs were compiled for different pointer sizes");
        link.units[i].unit = units[i];
        enter_definitions(&link, &link.units[i]);
    }
    stop_if_failed(linker->diagnostics);
    return link;
}

static void check_same_type(struct link *link, const char *name, struct location at,
                            const struct type *declared, const struct type *defined) {
    if (!types_link(declared, defined))
        report(link->linker->diagnostics, at, "'%s' is defined elsewhere with another type", name);
}

static void resolve_declarations(struct link *link, struct linked_unit *linked) {
    const struct unit *unit = linked->unit;
    for (size_t i = 0; i < unit->function_count; i++) {
        const struct function *function = unit->functions[i];
        if ((function->body && !function->is_weak) || function->is_static)
            continue;
        linked->functions[i] = export_named(link, function->link_name)->definition;
        if (linked->functions[i].function)
            check_same_type(link, function->name, function->at, function->type,
                            linked->functions[i].function->type);
    }
    for (size_t i = 0; i < unit->constant_count; i++) {
        const struct variable *variable = unit->constants[i];
        if (variable->bytes)
            continue;
        linked->constants[i] = export_named(link, variable->name)->constant;
        if (linked->constants[i])
            check_same_type(link, variable->name, variable->at, variable->type,
                            linked->constants[i]->variable->type);
        else if (variable->is_used)
            report(link->linker->diagnostics, variable->at, "'%s' is used but never defined",
                   variable->name);
    }
}

void copy_constant_data(const struct linkage *linkage, unsigned char *place) {
    memmove(place, linkage->constant_data, linkage->constant_data_size);
    for (size_t i = 0; i < linkage->pointer_count; i++) {
        const struct constant_pointer *pointer = &linkage->pointers[i];
        uint64_t address = (uintptr_t)place + pointer->target;
        memcpy(place + pointer->offset, &address, pointer->size);
    }
}

static void build_constant_data(const struct link *link, struct linkage *linkage) {
    unsigned char *data =
        arena_allocate(link->linker->arena, link->data_size + link->data_alignment);
    data += round_up((uintptr_t)data, link->data_alignment) - (uintptr_t)data;
    for (size_t i = 0; i < link->constant_count; i++) {
        const struct placed_constant *placed = link->constants[i];
        const struct variable *variable = placed->variable;
        unsigned char *bytes = data + placed->offset;
        memcpy(bytes, variable->bytes, size_of_variable(variable));
        for (size_t j = 0; j < variable->relocation_count; j++) {
            const struct relocation *relocation = &variable->relocations[j];
            struct constant_pointer pointer = {placed->offset + relocation->offset,
                                               relocation->size, 0};
            memcpy(&pointer.target, bytes + relocation->offset, relocation->size);
            pointer.target += placed->unit->constants[relocation->target]->offset;
            ARENA_PUSH(link->linker->arena, linkage->pointers, linkage->pointer_count, pointer);
        }
    }
    linkage->constant_data = data;
    linkage->constant_data_size = link->data_size;
    linkage->constant_data_alignment = link->data_alignment;
    copy_constant_data(linkage, data);
}

static void collect_kernels(struct linker *linker, const struct linked_unit *linked,
                            struct linkage *linkage) {
    for (size_t i = 0; i < linked->unit->function_count; i++) {
        const struct function *function = linked->unit->functions[i];
        if (!function->body)
            continue;
        check_calls(linker, linked->functions[i]);
        if (!function->is_kernel)
            continue;
        struct linked_kernel kernel = {.definition = linked->functions[i]};
        struct footprint footprint = plan_calls(linker, &kernel);
        kernel.calls_undefined = footprint.calls_undefined;
        size_t signature_count = linkage->kernel_count;
        ARENA_PUSH(linker->arena, linkage->signatures, signature_count,
                   make_signature(linker->arena, linked->functions[i], footprint));
        ARENA_PUSH(linker->arena, linkage->kernels, linkage->kernel_count, kernel);
    }
}

static void refuse_undefined_calls(struct linker *linker, const struct linkage *linkage) {
    for (size_t i = 0; i < linkage->kernel_count; i++) {
        const struct expression *call =
            linkage->kernels[i].calls_undefined
                ? find_undefined_call(arena_scratch(linker->scratch), linkage, i)
                : NULL;
        if (call)
            fail(linker->diagnostics, call->at, "'%s' is called but never defined",
                 call->function->name);
    }
}

struct linkage link_executable(struct linker *linker, struct unit *const *units, size_t count) {
    struct link link = begin_link(linker, units, count);
    struct linkage linkage = {.constant_count = link.constant_count};
    for (size_t i = 0; i < count; i++) {
        link.units[i].first_function = linkage.function_count;
        linkage.function_count += units[i]->function_count;
        resolve_declarations(&link, &link.units[i]);
        prepare_summaries(linker, &link.units[i]);
    }
    for (size_t i = 0; i < count; i++)
        collect_kernels(linker, &link.units[i], &linkage);
    stop_if_failed(linker->diagnostics);
    refuse_undefined_calls(linker, &linkage);
    bool needs_uniform_groups = false;
    for (size_t i = 0; i < count; i++)
        needs_uniform_groups |= units[i]->options.needs_uniform_groups;
    for (size_t i = 0; i < linkage.kernel_count; i++)
        linkage.signatures[i].allows_non_uniform_groups = !needs_uniform_groups;
    build_constant_data(&link, &linkage);
    for (size_t i = 0; i < linkage.kernel_count; i++)
        linkage.signatures[i].constant_size = linkage.constant_data_size;
    return linkage;
}

void link_library(struct linker *linker, struct unit *const *units, size_t count) {
    begin_link(linker, units, count);
}
