/* Finding the row for a name, which may carry suffixes as convert_int4_sat_rte does. */
#include "compiler/builtins/names.h"

#include <string.h>

const struct builtin *const builtin_tables[] = {
    builtin_work_item_table,  builtin_common_table,
    builtin_math_table,       builtin_integer_table,
    builtin_relational_table, builtin_conversion_table,
    builtin_memory_table,     builtin_atomic_table,
    builtin_image_table,      builtin_bit_table,
    builtin_clang_table,      builtin_ordered_atomic_table,
    builtin_work_group_table, NULL,
};

static enum element_kind accept_element(const char **cursor) {
    for (enum element_kind element = ELEMENT_CHAR; element <= ELEMENT_DOUBLE; element++)
        if ((NUMBERS >> element & 1) && skip_prefix(cursor, builtin_elements[element].name))
            return element;
    return ELEMENT_VOID;
}

static unsigned accept_width(const char **cursor) {
    if (skip_prefix(cursor, "16"))
        return 16;
    if (**cursor >= '2' && **cursor <= '8')
        return (unsigned)(*(*cursor)++ - '0');
    return 1;
}

static enum rounding accept_rounding(const char **cursor) {
    for (enum rounding rounding = ROUND_TO_EVEN; rounding <= ROUND_DOWN; rounding++) {
        const char *rest = *cursor;
        if (skip_prefix(&rest, "_") && skip_prefix(&rest, builtin_rounding_name(rounding))) {
            *cursor = rest;
            return rounding;
        }
    }
    return ROUND_DEFAULT;
}

static bool is_helper(const char *name) {
    return *name == '_' && !skip_prefix(&name, CLANG_PREFIX);
}

bool builtin_matches(const struct builtin *row, const char *name, struct builtin_scope scope,
                     struct builtin_choice *choice) {
    if (!skip_prefix(&name, row->name))
        return false;
    unsigned since = row->traits & SINCE_2_0 ? 200 : row->traits & SINCE_1_2 ? 120 : 100;
    if (!scope.in_library && (is_helper(row->name) || scope.language_version < since))
        return false;
    *choice = (struct builtin_choice){0};
    if (row->traits & NAMES_ELEMENT) {
        choice->named_element = accept_element(&name);
        if (choice->named_element == ELEMENT_VOID)
            return false;
    }
    if (row->traits & NAMES_WIDTH) {
        choice->width = accept_width(&name);
        if (!(row->traits >> choice->width & 1))
            return false;
    }
    if ((row->traits & NAMES_SATURATION) && (INTEGERS >> choice->named_element & 1))
        choice->saturates = skip_prefix(&name, "_sat");
    if (row->traits & NAMES_ROUNDING)
        choice->rounding = accept_rounding(&name);
    return *name == '\0';
}

const struct builtin *builtin_find(const char *name, struct builtin_scope scope) {
    struct builtin_choice choice;
    for (const struct builtin *const *table = builtin_tables; *table; table++)
        for (const struct builtin *row = *table; row->name; row++)
            if (row->name[0] == name[0] && builtin_matches(row, name, scope, &choice))
                return row;
    return NULL;
}
