/* A short list of builds, the most recently used first. An entry never changes and is reference-
 * counted, so files are read and programs released outside the lock. */
#include "compiler/build_cache.h"

#include "common/fork.h"
#include "common/hash.h"
#include "compiler/program_parts.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ENTRIES = 64, MOST_BYTES = 64 << 20 };

struct entry {
    atomic_uint references;
    struct arena arena; /* holds the copies below */
    uint64_t hash;
    size_t size; /* bytes that it keeps alive */
    struct build_request request;
    struct file_probe *probes;
    size_t probe_count;
    struct program *program;
    const char *log;
};

static struct {
    struct lock lock;
    struct entry *entries[MOST_ENTRIES];
    size_t count, size;
} cache;
GUARD_AGAINST_FORK(cache.lock, RANK_LEAF, NULL)

static const char *options_of(const struct build_request *request) {
    return request->options ? request->options : "";
}

static uint64_t hash_request(const struct build_request *request) {
    uint64_t hash = hash_bytes(request->device_version, request->source, request->length);
    return hash_bytes(hash, options_of(request), strlen(options_of(request)));
}

static bool same_text(const char *a, size_t a_length, const char *b, size_t b_length) {
    return a_length == b_length && (!a_length || !memcmp(a, b, a_length));
}

static bool same_request(const struct build_request *a, const struct build_request *b) {
    if (a->device_version != b->device_version || a->pointer_size != b->pointer_size ||
        a->header_count != b->header_count || strcmp(options_of(a), options_of(b)) != 0)
        return false;
    for (size_t i = 0; i < a->header_count; i++) {
        const struct build_header *first = &a->headers[i], *second = &b->headers[i];
        if (strcmp(first->name, second->name) != 0 ||
            !same_text(first->text, first->length, second->text, second->length))
            return false;
    }
    return same_text(a->source, a->length, b->source, b->length);
}

static void release_entry(struct entry *entry) {
    if (!entry || atomic_fetch_sub(&entry->references, 1) != 1)
        return;
    program_release(entry->program);
    arena_release(&entry->arena);
    free(entry);
}

/* These three need the lock. The first returns the count of entries if there is no match. */
static size_t find_index(const struct build_request *request, enum program_kind kind,
                         uint64_t hash) {
    size_t index = 0;
    for (; index < cache.count; index++) {
        const struct entry *entry = cache.entries[index];
        if (entry->hash == hash && entry->program->kind == kind &&
            same_request(&entry->request, request))
            break;
    }
    return index;
}

static struct entry *take_out(size_t index) {
    struct entry *entry = cache.entries[index];
    memmove(&cache.entries[index], &cache.entries[index + 1],
            (--cache.count - index) * sizeof entry);
    cache.size -= entry->size;
    return entry;
}

static void put_first(struct entry *entry) {
    memmove(&cache.entries[1], &cache.entries[0], cache.count++ * sizeof entry);
    cache.entries[0] = entry;
    cache.size += entry->size;
}

static bool probes_match(struct arena *arena, const struct entry *entry) {
    for (size_t i = 0; i < entry->probe_count; i++) {
        const struct file_probe *then = &entry->probes[i];
        struct file_probe now = probe_file(arena, then->path);
        if (!now.text != !then->text ||
            (now.text && !same_text(now.text, now.length, then->text, then->length)))
            return false;
    }
    return true;
}

static bool files_unchanged(struct arena *arena, const struct entry *entry) {
    if (setjmp(*arena->escape))
        return false;
    return probes_match(arena, entry);
}

bool build_cache_find(const struct build_request *request, enum program_kind kind,
                      struct build_result *result) {
    uint64_t hash = hash_request(request);
    lock_acquire(&cache.lock);
    size_t index = find_index(request, kind, hash);
    struct entry *entry = index < cache.count ? take_out(index) : NULL;
    if (entry) {
        put_first(entry);
        atomic_fetch_add(&entry->references, 1);
    }
    lock_release(&cache.lock);
    if (!entry)
        return false;

    jmp_buf escape;
    struct arena arena = {.escape = &escape};
    bool is_usable = files_unchanged(&arena, entry);
    arena_release(&arena);
    char *log = is_usable && entry->log ? strdup(entry->log) : NULL;
    is_usable &= log || !entry->log;
    if (is_usable) {
        program_retain(entry->program);
        *result = (struct build_result){BUILD_SUCCEEDED, log, entry->program};
    }
    release_entry(entry);
    return is_usable;
}

static const char *copy_string(struct arena *arena, const char *string) {
    return string ? arena_copy_string(arena, string, strlen(string)) : NULL;
}

static void copy_inputs(struct entry *entry, const struct build_request *request,
                        const struct file_probe *probes) {
    struct arena *arena = &entry->arena;
    struct build_header *headers = arena_array(arena, request->header_count, sizeof *headers);
    for (size_t i = 0; i < request->header_count; i++) {
        const struct build_header *header = &request->headers[i];
        headers[i] = (struct build_header){copy_string(arena, header->name),
                                           arena_copy_string(arena, header->text, header->length),
                                           header->length};
    }
    entry->request = *request;
    entry->request.source = arena_copy_string(arena, request->source, request->length);
    entry->request.options = copy_string(arena, request->options);
    entry->request.headers = headers;
    entry->probes = arena_array(arena, entry->probe_count, sizeof *entry->probes);
    for (size_t i = 0; i < entry->probe_count; i++) {
        entry->probes[i] = probes[i];
        entry->probes[i].path = copy_string(arena, probes[i].path);
        if (probes[i].text)
            entry->probes[i].text = arena_copy_string(arena, probes[i].text, probes[i].length);
    }
}

static bool fill_entry(struct entry *entry, const struct build_request *request,
                       const struct file_probe *probes, const char *log) {
    jmp_buf escape;
    entry->arena = (struct arena){.escape = &escape, .limit = MOST_BYTES};
    if (setjmp(escape))
        return false;
    copy_inputs(entry, request, probes);
    entry->log = copy_string(&entry->arena, log);
    entry->hash = hash_request(request);
    entry->size = entry->arena.reserved + entry->program->arena.reserved +
                  entry->program->units[0]->arena.reserved;
    return entry->size <= MOST_BYTES;
}

/* Takes over the reference to `entry`. With none, it empties the cache. */
static void replace_entries(struct entry *entry) {
    struct entry *evicted[MOST_ENTRIES];
    size_t evicted_count = 0;
    lock_acquire(&cache.lock);
    size_t stale = entry ? find_index(&entry->request, entry->program->kind, entry->hash) : 0;
    if (stale < cache.count)
        evicted[evicted_count++] = take_out(stale);
    while (cache.count &&
           (!entry || cache.count == MOST_ENTRIES || cache.size + entry->size > MOST_BYTES))
        evicted[evicted_count++] = take_out(cache.count - 1);
    if (entry)
        put_first(entry);
    lock_release(&cache.lock);
    while (evicted_count)
        release_entry(evicted[--evicted_count]);
}

void build_cache_add(const struct build_request *request, const struct build_result *result,
                     const struct file_probe *probes, size_t probe_count) {
    struct entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return;
    atomic_init(&entry->references, 1);
    program_retain(result->program);
    entry->program = result->program;
    entry->probe_count = probe_count;
    if (fill_entry(entry, request, probes, result->log))
        replace_entries(entry);
    else
        release_entry(entry);
}

void program_forget_builds(void) {
    replace_entries(NULL);
}
