/* An arena: many allocations, freed together. Not thread-safe.
 *
 * Allocation never returns NULL. When memory runs out it jumps to `escape`, which the owner sets
 * with setjmp before the first allocation; that is the one place where the work unwinds. */
#ifndef MANYCL_COMMON_ARENA_H
#define MANYCL_COMMON_ARENA_H

#include "common/basics.h"

#include <setjmp.h>
#include <stdarg.h>

/* What setjmp returns after a failed allocation. Owners may jump with other values of their own. */
enum { ARENA_EXHAUSTED = 1 };

/* Zeroed, with `escape` set, it is ready for use. */
struct arena {
    jmp_buf *escape;
    size_t limit;          /* bytes after which allocation fails; 0 for no limit */
    size_t reserved;       /* bytes taken from the system so far */
    bool is_full;          /* allocation has failed because of the limit */
    const char *refusal;   /* why a user took the escape, if not for lack of memory */
    struct arena *sponsor; /* if set, this arena counts against that one's limit instead */
    size_t sponsored;      /* bytes that others have taken so */
    struct arena *scratch;
    struct arena_block *blocks;
    char *next, *end;
};

/* Zeroed memory, aligned to 16 bytes. */
void *arena_allocate(struct arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_array(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type) ((type *)arena_allocate((arena), sizeof(type)))

/* Returns `items`, or a larger copy, with room for one more after the first `count`. The array
 * must have started as NULL and have grown only through this function. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
#define ARENA_PUSH(arena, items, count, value)                                                     \
    ((items) = arena_grow((arena), (items), (count), sizeof *(items)), (items)[(count)] = (value), \
     (void)(count)++)

/* NUL-terminated copies. */
char *arena_copy_string(struct arena *arena, const char *start, size_t length);
char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes the escape, with the refusal set. */
_Noreturn void arena_refuse(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* An empty arena for what one step of the work needs only while it lasts. It counts against its
 * owner's limit, and is emptied by the next call and when the owner is released. */
struct arena *arena_scratch(struct arena *owner);

/* Frees everything. The arena may be used again. */
void arena_release(struct arena *arena);

/* A growing string in an arena. `data` is NULL until something is added, then NUL-terminated. */
struct text {
    struct arena *arena;
    char *data;
    size_t length, capacity;
};

void text_append(struct text *text, const char *start, size_t length);
void text_add(struct text *text, const char *string);
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_format_list(struct text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#endif
