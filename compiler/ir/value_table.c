#include "compiler/ir/value_table.h"

#include "common/hash.h"

struct entry {
    const struct ir_node *key;
    struct ir_node *value;
    uint32_t epoch, bucket;
    uint32_t older; /* the next entry in the bucket, counted from 1 */
};

struct ir_value_table {
    struct arena *arena;
    uint32_t *buckets;
    size_t bucket_count;
    struct entry *entries;
    size_t count, most; /* entries now, and ever */
};

struct ir_value_table *value_table_create(struct arena *arena, size_t expected_size) {
    struct ir_value_table *table = ARENA_NEW(arena, struct ir_value_table);
    table->arena = arena;
    table->bucket_count = 256;
    while (table->bucket_count < expected_size)
        table->bucket_count *= 2;
    table->buckets = arena_array(arena, table->bucket_count, sizeof *table->buckets);
    return table;
}

/* What tells a node from others of its opcode, type and operands. */
static uint64_t detail_of(const struct ir_node *node) {
    switch (node->opcode) {
    case IR_ADDRESS: return node->object->id;
    case IR_QUERY: return node->query.kind * 4U + node->query.dimension;
    case IR_LOAD:
        return (uint64_t)(uint32_t)node->access.stride << 32 | node->access.size << 8U |
               node->access.space << 1U | node->access.per_lane;
    default: return ir_has(node, IR_LIBRARY) && node->is_relaxed;
    }
}

static uint32_t bucket_of(const struct ir_value_table *table, const struct ir_node *node,
                          uint32_t epoch) {
    uint64_t hash = hash_word((uint64_t)epoch << 16 | node->opcode << 4U | node->type, 0);
    hash = hash_word(hash, detail_of(node));
    for (unsigned i = 0; i < ir_opcodes[node->opcode].operand_count; i++) {
        const struct ir_node *operand = node->operands[i];
        if (operand)
            hash = hash_word(hash, ir_is_constant(operand) ? ~operand->bits : operand->id);
    }
    return (uint32_t)(hash & (table->bucket_count - 1));
}

static bool same_computation(const struct ir_node *a, const struct ir_node *b) {
    if (a->opcode != b->opcode || a->type != b->type || detail_of(a) != detail_of(b))
        return false;
    for (unsigned i = 0; i < ir_opcodes[a->opcode].operand_count; i++)
        if (!ir_same_value(a->operands[i], b->operands[i]))
            return false;
    return true;
}

struct ir_node *value_table_find(const struct ir_value_table *table, const struct ir_node *pattern,
                                 uint32_t epoch) {
    uint32_t index = table->buckets[bucket_of(table, pattern, epoch)];
    for (; index; index = table->entries[index - 1].older) {
        const struct entry *entry = &table->entries[index - 1];
        if (entry->epoch == epoch && same_computation(entry->key, pattern))
            return entry->value;
    }
    return NULL;
}

void value_table_add(struct ir_value_table *table, const struct ir_node *key, uint32_t epoch,
                     struct ir_node *value) {
    uint32_t bucket = bucket_of(table, key, epoch);
    if (table->count == table->most)
        table->entries =
            arena_grow(table->arena, table->entries, table->most++, sizeof *table->entries);
    table->entries[table->count++] =
        (struct entry){key, value, epoch, bucket, table->buckets[bucket]};
    table->buckets[bucket] = (uint32_t)table->count;
}

size_t value_table_mark(const struct ir_value_table *table) {
    return table->count;
}

void value_table_forget(struct ir_value_table *table, size_t mark) {
    while (table->count > mark) {
        const struct entry *entry = &table->entries[--table->count];
        table->buckets[entry->bucket] = entry->older;
    }
}
