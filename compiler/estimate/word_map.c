#include "compiler/estimate/word_map.h"

void word_map_reserve(struct word_map *map, size_t count) {
    struct word_map old = *map;
    map->capacity = larger_of(map->capacity, 16);
    while (map->capacity < 2 * count)
        map->capacity *= 2;
    if (map->capacity == old.capacity)
        return;
    map->entries = arena_array(map->arena, map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *word_map_probe(map, old.entries[i].key) = old.entries[i];
}
