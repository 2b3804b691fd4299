/* Finds and opens included files, and records every path tried, for the build cache. */
#include "compiler/frontend/preprocess/preprocessor.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reading stops here, which is past the limit on source size. */
enum { LONGEST_READ = 128 << 20 };

static size_t read_fully(int descriptor, char *text, size_t size) {
    size_t length = 0;
    while (length < size) {
        ssize_t count = read(descriptor, text + length, size - length);
        if (count > 0)
            length += (size_t)count;
        else if (count == 0 || errno != EINTR)
            break;
    }
    return length;
}

struct file_probe probe_file(struct arena *arena, const char *path) {
    struct file_probe probe = {.path = path};
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return probe;
    /* Allocated first, as running out of memory must not leave the file open. */
    size_t size = smaller_of((uint64_t)status.st_size, LONGEST_READ);
    char *text = arena_allocate(arena, size + 1);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return probe;
    probe.length = read_fully(descriptor, text, size);
    probe.text = text;
    close(descriptor);
    return probe;
}

void open_source(struct preprocessor *preprocessor, const struct build_header *file,
                 struct location at) {
    preprocessor->source_size += file->length;
    check_limit(preprocessor->diagnostics, at, LIMIT_SOURCE_SIZE, preprocessor->source_size);
    check_limit(preprocessor->diagnostics, at, LIMIT_FILE_NAME, strlen(file->name));
    struct arena *arena = &preprocessor->compilation->unit->arena;
    struct source *source = ARENA_NEW(arena, struct source);
    source->name = arena_copy_string(arena, file->name, strlen(file->name));
    source->text = arena_copy_string(arena, file->text, file->length);
    source->length = file->length;

    struct open_file *opened = ARENA_NEW(preprocessor->arena, struct open_file);
    opened->includer = preprocessor->file;
    opened->source = source;
    opened->depth = opened->includer ? opened->includer->depth + 1 : 0;
    check_limit(preprocessor->diagnostics, at, LIMIT_INCLUDE_DEPTH, opened->depth);
    lexer_start(&opened->lexer, preprocessor->names, preprocessor->diagnostics, source);
    preprocessor->file = opened;
}

void lex_string(struct preprocessor *preprocessor, struct lexer *lexer, const char *text) {
    struct source *source = ARENA_NEW(preprocessor->arena, struct source);
    *source = (struct source){.name = "<built-in>", .text = text, .length = strlen(text)};
    lexer_start(lexer, preprocessor->names, preprocessor->diagnostics, source);
}

static bool find_on_disk(struct preprocessor *preprocessor, const char *path,
                         struct build_header *found) {
    struct compilation *compilation = preprocessor->compilation;
    size_t index = dictionary_add(&preprocessor->paths, preprocessor->arena, path, strlen(path));
    if (index == compilation->probe_count)
        ARENA_PUSH(preprocessor->arena, compilation->probes, compilation->probe_count,
                   probe_file(preprocessor->arena, path));
    const struct file_probe *probe = &compilation->probes[index];
    *found = (struct build_header){path, probe->text, probe->length};
    return probe->text != NULL;
}

static bool find_embedded(const struct preprocessor_options *options, const char *name,
                          struct build_header *found) {
    for (size_t i = 0; i < options->header_count; i++) {
        if (!strcmp(options->headers[i].name, name)) {
            *found = options->headers[i];
            return true;
        }
    }
    return false;
}

/* The name in the folder of the including file, or NULL if that has none. */
static const char *beside_includer(struct preprocessor *preprocessor, const char *name) {
    const char *includer = preprocessor->file->source->name, *slash = strrchr(includer, '/');
    if (!slash)
        return NULL;
    return arena_format(preprocessor->arena, "%.*s/%s", (int)(slash - includer), includer, name);
}

struct search {
    bool is_next;
    struct build_header found;
    size_t next_folder; /* after the one that it is in; 0 if it is in none */
};

static bool find_header(struct preprocessor *preprocessor, const char *name, bool is_quoted,
                        struct search *search) {
    const struct preprocessor_options *options = preprocessor->options;
    struct build_header *found = &search->found;
    if (!options)
        return false;
    const char *beside = is_quoted && *name != '/' ? beside_includer(preprocessor, name) : NULL;
    if (!search->is_next &&
        ((beside && find_embedded(options, beside, found)) || find_embedded(options, name, found) ||
         (beside && find_on_disk(preprocessor, beside, found))))
        return true;
    for (size_t i = search->is_next ? preprocessor->file->next_folder : 0;
         i < options->folder_count && *name != '/'; i++) {
        const char *path = arena_format(preprocessor->arena, "%s/%s", options->folders[i], name);
        if (find_on_disk(preprocessor, path, found)) {
            search->next_folder = i + 1;
            return true;
        }
    }
    return !search->is_next && find_on_disk(preprocessor, name, found);
}

static bool find_delimited(struct preprocessor *preprocessor, const char *delimited_name,
                           struct location at, struct search *search) {
    size_t length = strlen(delimited_name);
    bool is_quoted = *delimited_name == '"';
    if (length < 3 || (!is_quoted && *delimited_name != '<') ||
        delimited_name[length - 1] != (is_quoted ? '"' : '>'))
        fail(preprocessor->diagnostics, at, "#include takes \"file\" or <file>");
    check_limit(preprocessor->diagnostics, at, LIMIT_INCLUDES, ++preprocessor->include_count);
    check_limit(preprocessor->diagnostics, at, LIMIT_FILE_NAME, length - 2);
    const char *name = arena_copy_string(preprocessor->arena, delimited_name + 1, length - 2);
    return find_header(preprocessor, name, is_quoted, search);
}

bool can_include(struct preprocessor *preprocessor, const char *delimited_name, bool is_next,
                 struct location at) {
    return find_delimited(preprocessor, delimited_name, at, &(struct search){.is_next = is_next});
}

void include_file(struct preprocessor *preprocessor, const char *delimited_name, bool is_next,
                  struct location at) {
    struct search search = {.is_next = is_next};
    if (!find_delimited(preprocessor, delimited_name, at, &search))
        fail(preprocessor->diagnostics, at, "cannot find the file '%.*s'",
             (int)strlen(delimited_name) - 2, delimited_name + 1);
    if (dictionary_has(&preprocessor->once_only, search.found.text, search.found.length))
        return;
    open_source(preprocessor, &search.found, at);
    preprocessor->file->next_folder = search.next_folder;
}
