/* Finds an earlier node that computes the same value, for common subexpressions.
 *
 * Entries form a stack. Whoever opens a nested list takes a mark, and goes back to it on leaving
 * the list, since its values may not be used outside. */
#ifndef MANYCL_COMPILER_IR_VALUE_TABLE_H
#define MANYCL_COMPILER_IR_VALUE_TABLE_H

#include "compiler/ir/ir.h"

struct ir_value_table *value_table_create(struct arena *arena, size_t expected_size);

/* `epoch` tells apart loads that a store may have come between. It is 0 for pure nodes. */
struct ir_node *value_table_find(const struct ir_value_table *table, const struct ir_node *pattern,
                                 uint32_t epoch);
/* Says that a node like `key` has the result `value`. The key must stay alive. */
void value_table_add(struct ir_value_table *table, const struct ir_node *key, uint32_t epoch,
                     struct ir_node *value);

size_t value_table_mark(const struct ir_value_table *table);
void value_table_forget(struct ir_value_table *table, size_t mark);

#endif
