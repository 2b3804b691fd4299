/* A short list of builds, the most recently used first. An entry never changes and is reference-
 * counted, so files are read and programs released outside the lock. */
#include "compiler/program/build_cache.h"

#include "common/fork.h"
#include "common/hash.h"
#include "compiler/program/job.h"
#include "compiler/program/parts.h"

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
        a->lacks != b->lacks || a->header_count != b->header_count ||
        strcmp(options_of(a), options_of(b)) != 0)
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

static void probe_again(struct arena *arena, void *state) {
    const struct entry *entry = state;
    for (size_t i = 0; i < entry->probe_count; i++) {
        const struct file_probe *then = &entry->probes[i];
        struct file_probe now = probe_file(arena, then->path);
        if (!now.text != !then->text ||
            (now.text && !same_text(now.text, now.length, then->text, then->length)))
            arena_refuse(arena, "%s has changed", then->path);
    }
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

    bool is_usable = entry->probe_count == 0 || run_job(probe_again, entry, NULL, NULL) == JOB_DONE;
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

/* Gives the entry its own copy of all that it points to. */
static void copy_inputs(struct arena *scratch, void *state) {
    (void)scratch;
    struct entry *entry = state;
    struct build_request *request = &entry->request;
    const struct file_probe *probes = entry->probes;
    struct arena *arena = &entry->arena;
    struct build_header *headers = arena_array(arena, request->header_count, sizeof *headers);
    for (size_t i = 0; i < request->header_count; i++) {
        const struct build_header *header = &request->headers[i];
        headers[i] = (struct build_header){copy_string(arena, header->name),
                                           arena_copy_string(arena, header->text, header->length),
                                           header->length};
    }
    entry->log = copy_string(arena, entry->log);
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

void build_cache_add(const struct build_request *request, struct program *program, const char *log,
                     struct file_probe *probes, size_t probe_count) {
    struct entry *entry = malloc(sizeof *entry);
    if (!entry)
        return;
    program_retain(program);
    *entry = (struct entry){
        1,  {.limit = MOST_BYTES}, hash_request(request), 0, *request, probes, probe_count, program,
        log};
    bool is_copied = run_job(copy_inputs, entry, &entry->arena, NULL) == JOB_DONE;
    entry->size =
        entry->arena.reserved + program->arena.reserved + program->units[0]->arena.reserved;
    if (is_copied && entry->size <= MOST_BYTES)
        replace_entries(entry);
    else
        release_entry(entry);
}

void program_forget_builds(void) {
    replace_entries(NULL);
}
