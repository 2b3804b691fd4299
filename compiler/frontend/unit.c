/* The stages that a translation unit goes through. */
#include "compiler/frontend/unit.h"

#include "compiler/frontend/parse/parse.h"
#include "compiler/frontend/preprocess/preprocess.h"
#include "compiler/frontend/saved_tokens.h"
#include "compiler/frontend/tree.h"

#include <stdlib.h>
#include <string.h>

struct unit *unit_create(jmp_buf *escape, struct language_options options) {
    struct unit *unit = calloc(1, sizeof *unit);
    if (!unit)
        longjmp(*escape, ARENA_EXHAUSTED);
    atomic_init(&unit->references, 1);
    unit->arena.escape = escape;
    unit->options = options;
    return unit;
}

void unit_retain(struct unit *unit) {
    atomic_fetch_add(&unit->references, 1);
}

void unit_release(struct unit *unit) {
    if (!unit || atomic_fetch_sub(&unit->references, 1) != 1)
        return;
    arena_release(&unit->arena);
    free(unit);
}

static struct name_table new_names(struct compilation *compilation) {
    return (struct name_table){.arena = compilation->scratch,
                               .text_arena = &compilation->unit->arena};
}

/* Before 2.0 it is an ordinary name. */
static void reserve_generic(struct name_table *names) {
    intern_string(names, "generic")->keyword = TOKEN_GENERIC;
}

static struct name_table new_program_names(struct compilation *compilation) {
    struct name_table names = new_names(compilation);
    if (compilation->unit->options.version >= 200)
        reserve_generic(&names);
    return names;
}

static void compile_tokens(struct compilation *compilation, struct name_table *names,
                           const struct token *tokens) {
    struct unit *unit = compilation->unit;
    compilation->library = new_names(compilation);
    parse_unit(compilation, names, tokens, false);
    stop_if_failed(compilation->diagnostics);
    unit->saved_tokens = save_tokens(&unit->arena, tokens, &unit->saved_size);
}

void compile_source(struct compilation *compilation, const char *text, size_t length,
                    const struct preprocessor_options *options) {
    struct name_table names = new_program_names(compilation);
    struct build_header source = {options->source_name ? options->source_name : "<source>", text,
                                  length};
    compile_tokens(compilation, &names, preprocess_source(compilation, &names, &source, options));
}

void compile_saved_tokens(struct compilation *compilation, const unsigned char *bytes,
                          size_t size) {
    struct name_table names = new_program_names(compilation);
    compile_tokens(compilation, &names, load_tokens(&names, compilation->diagnostics, bytes, size));
}

struct function *compile_library_function(struct compilation *compilation, const char *name,
                                          const char *text) {
    struct diagnostics *diagnostics = compilation->diagnostics;
    bool hid_warnings = diagnostics->hides_warnings;
    diagnostics->hides_warnings = true;
    struct name_table names = new_names(compilation);
    reserve_generic(&names);
    struct build_header source = {name, text, strlen(text)};
    parse_unit(compilation, &names, preprocess_source(compilation, &names, &source, NULL), true);
    diagnostics->hides_warnings = hid_warnings;
    const struct symbol *symbol = intern_string(&names, name)->symbol;
    if (!symbol || symbol->kind != SYMBOL_FUNCTION || !symbol->function->body)
        fail(diagnostics, (struct location){0}, "the library does not define '%s'", name);
    return symbol->function;
}
