#include "common/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

/* AddressSanitizer is told where each allocation ends, and gets a gap to guard after it. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { GAP_SIZE = 1 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(start, size) (void)0
enum { GAP_SIZE = 0 };
#endif

enum {
    ALIGNMENT = 16,
    FIRST_BLOCK_SIZE = 16 << 10,
    LARGEST_BLOCK_SIZE = 1 << 20,
    FIRST_CAPACITY = 4,
};

struct arena_block {
    struct arena_block *next;
    alignas(ALIGNMENT) char bytes[];
};

static _Noreturn void exhausted(struct arena *arena) {
    longjmp(*arena->escape, ARENA_EXHAUSTED);
}

static void add_block(struct arena *arena, size_t needed) {
    size_t usual = smaller_of(larger_of(arena->reserved / 2, FIRST_BLOCK_SIZE), LARGEST_BLOCK_SIZE);
    size_t size = larger_of(usual, needed);
    struct arena *payer = arena->sponsor ? arena->sponsor : arena;
    payer->is_full = payer->limit && payer->reserved + payer->sponsored + size > payer->limit;
    if (payer->is_full)
        exhausted(arena);
    struct arena_block *block = malloc(sizeof *block + size);
    if (!block)
        exhausted(arena);
    block->next = arena->blocks;
    arena->blocks = block;
    arena->reserved += size;
    payer->sponsored += payer == arena ? 0 : size;
    arena->next = block->bytes;
    arena->end = block->bytes + size;
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
}

void *arena_allocate(struct arena *arena, size_t size) {
    if (size > SIZE_MAX / 4)
        exhausted(arena);
    size_t taken = round_up(larger_of(size + GAP_SIZE, 1), ALIGNMENT);
    if (!arena->next || (size_t)(arena->end - arena->next) < taken)
        add_block(arena, taken);
    void *memory = arena->next;
    arena->next += taken;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memset(memory, 0, size);
}

void *arena_array(struct arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        exhausted(arena);
    return arena_allocate(arena, total);
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t size) {
    if (!items)
        return arena_array(arena, FIRST_CAPACITY, size);
    /* The capacity is implied: the next power of two. */
    if (count < FIRST_CAPACITY || !is_power_of_two(count))
        return items;
    return memcpy(arena_array(arena, 2 * count, size), items, count * size);
}

char *arena_copy_string(struct arena *arena, const char *start, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return length ? memcpy(copy, start, length) : copy;
}

char *arena_format(struct arena *arena, const char *format, ...) {
    struct text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

void arena_refuse(struct arena *arena, const char *format, ...) {
    struct text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    arena->refusal = text.data;
    exhausted(arena);
}

struct arena *arena_scratch(struct arena *owner) {
    if (!owner->scratch)
        owner->scratch = ARENA_NEW(owner, struct arena);
    owner->sponsored -= owner->scratch->reserved;
    arena_release(owner->scratch);
    *owner->scratch = (struct arena){.escape = owner->escape, .sponsor = owner};
    return owner->scratch;
}

void arena_release(struct arena *arena) {
    if (arena->scratch)
        arena_release(arena->scratch);
    arena->scratch = NULL;
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    arena->next = arena->end = NULL;
    arena->reserved = arena->sponsored = 0;
}

static void text_reserve(struct text *text, size_t extra) {
    if (text->data && text->length + extra < text->capacity)
        return;
    text->capacity = larger_of(2 * text->capacity, text->length + extra + 32);
    char *data = arena_allocate(text->arena, text->capacity);
    text->data = text->data ? memcpy(data, text->data, text->length) : data;
}

void text_append(struct text *text, const char *start, size_t length) {
    text_reserve(text, length);
    if (length)
        memcpy(text->data + text->length, start, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_add(struct text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_format_list(struct text *text, const char *format, va_list arguments) {
    text_reserve(text, 0);
    size_t room = text->capacity - text->length;
    va_list first_try;
    va_copy(first_try, arguments);
    int length = vsnprintf(text->data + text->length, room, format, first_try);
    va_end(first_try);
    if (length < 0)
        exhausted(text->arena);
    if ((size_t)length >= room) {
        text_reserve(text, (size_t)length);
        vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    }
    text->length += (size_t)length;
}

void text_format(struct text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}
