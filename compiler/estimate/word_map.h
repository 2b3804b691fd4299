/* A hash map from numbers to numbers, for inner loops. It lives in an arena. */
#ifndef MANYCL_COMPILER_ESTIMATE_WORD_MAP_H
#define MANYCL_COMPILER_ESTIMATE_WORD_MAP_H

#include "common/arena.h"

struct word_entry {
    uint64_t key; /* never 0, which marks a free entry */
    uint64_t value;
};

/* Zeroed, with its arena set, it is empty. */
struct word_map {
    struct arena *arena;
    struct word_entry *entries;
    size_t count, capacity;
};

/* Makes room for this many entries in all. */
void word_map_reserve(struct word_map *map, size_t count);

/* The key's entry, or the free one where it would go. There must be room. */
static inline struct word_entry *word_map_probe(const struct word_map *map, uint64_t key) {
    size_t place = (size_t)(key * 0x9e3779b97f4a7c15U >> 32);
    for (;; place++) {
        struct word_entry *entry = &map->entries[place & (map->capacity - 1)];
        if (entry->key == key || entry->key == 0)
            return entry;
    }
}

/* These give the key's value, which stays in place until the next key is added. */

static inline uint64_t *word_map_find(const struct word_map *map, uint64_t key) {
    struct word_entry *entry = map->count ? word_map_probe(map, key) : NULL;
    return entry && entry->key ? &entry->value : NULL;
}

/* A new key's is 0. */
static inline uint64_t *word_map_add(struct word_map *map, uint64_t key) {
    if (2 * (map->count + 1) > map->capacity)
        word_map_reserve(map, map->count + 1);
    struct word_entry *entry = word_map_probe(map, key);
    map->count += entry->key == 0;
    entry->key = key;
    return &entry->value;
}

#endif
