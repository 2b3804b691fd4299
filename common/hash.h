/* A fast 64-bit hash for tables and cache names. It finds accidents, not forgeries. */
#ifndef MANYCL_COMMON_HASH_H
#define MANYCL_COMMON_HASH_H

#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

/* Continues from `hash`; start with 0. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
