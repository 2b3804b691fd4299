/* A hash table with linear probing, never more than half full. */
#include "common/dictionary.h"

#include "common/hash.h"

#include <string.h>

static size_t *find_slot(const struct dictionary *dictionary,
                         const struct dictionary_entry *wanted) {
    for (uint64_t place = wanted->hash;; place++) {
        size_t *slot = &dictionary->slots[place & (dictionary->slot_count - 1)];
        if (!*slot)
            return slot;
        const struct dictionary_entry *entry = &dictionary->entries[*slot - 1];
        if (entry->hash == wanted->hash && entry->size == wanted->size &&
            memcmp(entry->key, wanted->key, wanted->size) == 0)
            return slot;
    }
}

static void add_slots(struct dictionary *dictionary, struct arena *arena) {
    dictionary->slot_count = larger_of(2 * dictionary->slot_count, 16);
    dictionary->slots = arena_array(arena, dictionary->slot_count, sizeof *dictionary->slots);
    for (size_t i = 0; i < dictionary->count; i++)
        *find_slot(dictionary, &dictionary->entries[i]) = i + 1;
}

size_t dictionary_add(struct dictionary *dictionary, struct arena *arena, const void *key,
                      size_t size) {
    if (2 * dictionary->count >= dictionary->slot_count)
        add_slots(dictionary, arena);
    struct dictionary_entry entry = {key, size, hash_bytes(0, key, size), 0};
    size_t *slot = find_slot(dictionary, &entry);
    if (!*slot) {
        entry.key = arena_copy_string(arena, key, size);
        ARENA_PUSH(arena, dictionary->entries, dictionary->count, entry);
        *slot = dictionary->count;
    }
    return *slot - 1;
}

bool dictionary_has(const struct dictionary *dictionary, const void *key, size_t size) {
    struct dictionary_entry entry = {key, size, hash_bytes(0, key, size), 0};
    return dictionary->count && *find_slot(dictionary, &entry);
}
