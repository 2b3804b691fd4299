/* Numbers distinct strings of bytes, from 0, in the order that they are first seen. */
#ifndef MANYCL_COMMON_DICTIONARY_H
#define MANYCL_COMMON_DICTIONARY_H

#include "common/arena.h"

struct dictionary_entry {
    const void *key; /* aligned for any type, and followed by a zero byte */
    size_t size;
    uint64_t hash;
    size_t value; /* the caller's, and at first 0 */
};

/* Zeroed, it is empty. It lives in the one arena that all calls on it are given. */
struct dictionary {
    struct dictionary_entry *entries;
    size_t count;
    size_t *slots; /* an entry's number plus 1, or 0 */
    size_t slot_count;
};

/* Returns the key's number. A struct as a key must have no padding. */
size_t dictionary_add(struct dictionary *dictionary, struct arena *arena, const void *key,
                      size_t size);
bool dictionary_has(const struct dictionary *dictionary, const void *key, size_t size);

#endif
