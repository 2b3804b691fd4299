/* What scopes.c and c_types.c share while they build a source view. */
#ifndef MANYCL_COMPILER_FRONTEND_LOWER_VIEWER_H
#define MANYCL_COMPILER_FRONTEND_LOWER_VIEWER_H

#include "compiler/frontend/types.h"
#include "compiler/ir/source_view.h"

struct viewer {
    struct arena *arena; /* outlasts the IR */
    struct text *types;
    struct shown_scope *scope; /* the innermost; NULL outside functions */
    struct spelled_record **records;
    size_t record_count, defined_count;
    uint32_t name_count;
    uint64_t stack_size; /* of all the twins */
};

/* A new C identifier that the debugger will see as `name`. */
const char *spell_name(struct viewer *viewer, const char *name);

/* C for a type with the same layout and names, after which an identifier can simply follow. A value
 * that is not in memory has no padding, and if it is a pointer, all the bits of an address. */
const char *spell_type(struct viewer *viewer, const struct type *type, bool is_in_memory);

#endif
