/* Spells the types of OpenCL C in C, for a debugger. */
#include "compiler/frontend/lower/viewer.h"

#include <inttypes.h>

struct spelled_record {
    const struct record *record;
    const char *name;
    bool is_defined;
};

const char *spell_name(struct viewer *viewer, const char *name) {
    struct text text = {.arena = viewer->arena};
    text_add(&text, SHOWN_NAME_PREFIX);
    for (; *name; name++)
        text_format(&text, "%02x", (unsigned char)*name);
    text_format(&text, "_%" PRIu32, viewer->name_count++);
    return text.data;
}

static const char *spell_element(enum element_kind element) {
    static const char *const names[ELEMENT_OTHER + 1] = {
        [ELEMENT_VOID] = "void",
        [ELEMENT_BOOL] = "_Bool",
        [ELEMENT_CHAR] = "signed char",
        [ELEMENT_UCHAR] = "unsigned char",
        [ELEMENT_SHORT] = "short",
        [ELEMENT_USHORT] = "unsigned short",
        [ELEMENT_INT] = "int",
        [ELEMENT_UINT] = "unsigned",
        [ELEMENT_LONG] = "long long",
        [ELEMENT_ULONG] = "unsigned long long",
        [ELEMENT_HALF] = "unsigned short",
        [ELEMENT_FLOAT] = "float",
        [ELEMENT_DOUBLE] = "double",
        [ELEMENT_SAMPLER] = "unsigned",
        [ELEMENT_EVENT] = "unsigned long long",
    };
    return names[element] ? names[element] : "void *";
}

static const char *spell(struct viewer *viewer, const struct type *type, bool needs_layout);

static const char *keyword_of(const struct record *record) {
    return record->is_union ? "union" : "struct";
}

/* Packed, with unnamed bit-fields in the gaps, it has the source's offsets whatever pragmas and
 * attributes led to them. */
static const char *spell_members(struct viewer *viewer, const struct record *record) {
    struct text text = {.arena = viewer->arena};
    text_add(&text, "{ ");
    uint64_t end = 0;
    for (size_t i = 0; i < record->member_count; i++) {
        const struct member *member = &record->members[i];
        const struct record *inner = member->type->record;
        for (; end < member->offset; end++)
            text_add(&text, "unsigned char : 8; ");
        if (!member->name)
            text_format(&text, "%s %s; ", keyword_of(inner), spell_members(viewer, inner));
        else
            text_format(&text, "%s %s; ", spell(viewer, member->type, true),
                        spell_name(viewer, member->name));
        end = member->offset + size_of_type(member->type);
    }
    text_format(&text, "} __attribute__((packed, aligned(%" PRIu64 ")))",
                larger_of(record->alignment, 1));
    return text.data;
}

static void define_record(struct viewer *viewer, struct spelled_record *spelled) {
    if (spelled->is_defined || !spelled->record->is_complete)
        return;
    spelled->is_defined = true;
    const char *members = spell_members(viewer, spelled->record);
    text_format(viewer->types, "%s %s;\n", spelled->name, members);
}

static struct spelled_record *declare_record(struct viewer *viewer, const struct type *type) {
    const struct record *record = type->record;
    for (size_t i = 0; i < viewer->record_count; i++)
        if (viewer->records[i]->record == record)
            return viewer->records[i];
    const char *tag = record->tag ? record->tag : type->alias;
    struct spelled_record *spelled = ARENA_NEW(viewer->arena, struct spelled_record);
    spelled->record = record;
    spelled->name = arena_format(viewer->arena, "%s %s", keyword_of(record),
                                 spell_name(viewer, tag ? tag : "anonymous"));
    text_format(viewer->types, "%s;\n", spelled->name);
    ARENA_PUSH(viewer->arena, viewer->records, viewer->record_count, spelled);
    return spelled;
}

static const char *define_alias(struct viewer *viewer, const char *type, const char *alias,
                                const char *suffix) {
    const char *name = spell_name(viewer, alias);
    text_format(viewer->types, "typedef %s %s%s;\n", type, name, suffix);
    return name;
}

static const char *spell_vector(struct viewer *viewer, const struct type *type,
                                const char *suffix) {
    const char *name =
        arena_format(viewer->arena, "%s%u", builtin_elements[type->element].name, type->width);
    return define_alias(viewer, spell_element(type->element), name, suffix);
}

static const char *spell_pointer(struct viewer *viewer, const struct type *type) {
    return arena_format(viewer->arena, "%s *", spell(viewer, type->target, false));
}

static const char *spell_unaliased(struct viewer *viewer, const struct type *type,
                                   bool needs_layout) {
    struct arena *arena = viewer->arena;
    if (is_pointer(type))
        return type->pointer_size == 4 ? "unsigned" : spell_pointer(viewer, type);
    if (type->kind == TYPE_ARRAY)
        return arena_format(arena, "__typeof__(%s[%" PRIu64 "])", spell(viewer, type->target, true),
                            type->count);
    if (is_vector(type))
        return spell_vector(
            viewer, type,
            arena_format(arena, " __attribute__((vector_size(%" PRIu64 ")))", size_of_type(type)));
    if (type->kind != TYPE_RECORD)
        return spell_element(type->element);
    struct spelled_record *spelled = declare_record(viewer, type);
    if (needs_layout)
        define_record(viewer, spelled);
    return spelled->name;
}

/* A record that is only pointed to is left for later, as such chains may be of any length. */
static const char *spell(struct viewer *viewer, const struct type *type, bool needs_layout) {
    const char *name = spell_unaliased(viewer, type, needs_layout);
    return type->alias ? define_alias(viewer, name, type->alias, "") : name;
}

const char *spell_type(struct viewer *viewer, const struct type *type, bool is_in_memory) {
    const char *name;
    if (!is_in_memory && is_pointer(type))
        name = spell_pointer(viewer, type);
    else if (!is_in_memory && type->width == 3)
        name = spell_vector(viewer, type, "[3]");
    else
        name = spell(viewer, type, true);
    while (viewer->defined_count < viewer->record_count)
        define_record(viewer, viewer->records[viewer->defined_count++]);
    return name;
}
