/* The source's variables as a debugger sees them, for kernels that are built with -g.
 *
 * Each has a twin in the emitted C, with its type and in its scope, so the C compiler's debug
 * information describes it. The kernel never reads a twin: it computes as it always does, and SHOW
 * nodes copy each change. All of this outlasts the IR that points to it. */
#ifndef MANYCL_COMPILER_IR_SOURCE_VIEW_H
#define MANYCL_COMPILER_IR_SOURCE_VIEW_H

#include "compiler/ir/ir.h"

/* A name of the source reaches the C as this, its bytes in hexadecimal, `_` and a serial number. So
 * it can clash with nothing there. backend/debugger.c puts the name back. */
#define SHOWN_NAME_PREFIX "manycl_name_"

struct shown_variable {
    const char *type, *identifier; /* in C */
    const struct shown_scope *scope;
    uint64_t size;        /* of the object's part that it is, or of each of `parts` */
    bool is_set_on_entry; /* it has a value before its scope begins */

    /* Where it lives, in the IR as lowered: in variables, or else in memory. */
    struct ir_variable **parts;
    size_t part_count;
    struct ir_object *object;
    uint64_t offset;
    enum address_space space;
};

struct shown_scope {
    const struct shown_scope *parent; /* for an inlined function, the scope of the call */
    struct shown_variable *variables;
    size_t variable_count;
    const struct text *types; /* the C that defines those of the whole kernel */
    bool is_entered;          /* for the pass that adds SHOW nodes */
};

#endif
