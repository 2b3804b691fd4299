/* Splits an option string into words, much as a shell would, and interprets them. */
#include "compiler/program/options.h"

#include <stddef.h>
#include <string.h>
#include <strings.h>

#define SETS(member) offsetof(struct build_options, member)
#define PERMITS SIZE_MAX

enum { NEEDS_3_0 = 4 }; /* beside an option's stages */

/* Most options permit something that this compiler never does, so they change nothing. */
static const struct {
    const char *name;
    unsigned stages;
    size_t flag;
} switches[] = {
    {"-w", STAGE_COMPILE, SETS(hides_warnings)},
    {"-Werror", STAGE_COMPILE, SETS(warnings_are_errors)},
    {"-cl-single-precision-constant", STAGE_COMPILE, SETS(language.single_precision_constants)},
    {"-cl-kernel-arg-info", STAGE_COMPILE, SETS(language.has_argument_info)},
    {"-cl-fast-relaxed-math", STAGE_COMPILE | STAGE_LINK, SETS(preprocessor.fast_relaxed_math)},
    {"-create-library", STAGE_LINK, SETS(creates_library)},
    {"-enable-link-options", STAGE_LINK, SETS(enables_link_options)},
    {"-cl-denorms-are-zero", STAGE_COMPILE | STAGE_LINK, SETS(language.flushes_denormals)},
    {"-cl-finite-math-only", STAGE_COMPILE | STAGE_LINK, SETS(preprocessor.finite_math_only)},
    {"-cl-no-signed-zeros", STAGE_COMPILE | STAGE_LINK, PERMITS},
    {"-cl-no-signed-zeroes", STAGE_LINK, PERMITS}, /* as the specification spells it there */
    {"-cl-unsafe-math-optimizations", STAGE_COMPILE | STAGE_LINK, SETS(language.relaxes_maths)},
    {"-cl-fp32-correctly-rounded-divide-sqrt", STAGE_COMPILE, PERMITS},
    {"-cl-mad-enable", STAGE_COMPILE, PERMITS},
    {"-cl-opt-disable", STAGE_COMPILE, PERMITS},
    {"-cl-strict-aliasing", STAGE_COMPILE, PERMITS},
    {"-g", STAGE_COMPILE | STAGE_LINK, SETS(language.is_debugged)},
    {"-cl-uniform-work-group-size", STAGE_COMPILE | NEEDS_3_0, SETS(language.needs_uniform_groups)},
    {"-cl-no-subgroup-ifp", STAGE_COMPILE | STAGE_LINK | NEEDS_3_0, PERMITS},
};

static const struct {
    const char *name;
    unsigned version;
} standards[] = {{"CL1.0", 100}, {"CL1.1", 110}, {"CL1.2", 120}, {"CL2.0", 200}, {"CL3.0", 300}};

struct reader {
    struct arena *arena;
    const char *next;
    struct text definitions;
    bool has_open_quote;
};

static const char blanks[] = " \t\n\r\f\v";

/* Double quotes group, and a backslash escapes a quote, a backslash or a space. */
static const char *next_word(struct reader *reader) {
    const char *next = reader->next + strspn(reader->next, blanks);
    if (!*next)
        return NULL;
    struct text word = {.arena = reader->arena};
    text_add(&word, "");
    bool is_quoted = false;
    for (; *next && (is_quoted || !strchr(blanks, *next)); next++) {
        if (*next == '"') {
            is_quoted = !is_quoted;
            continue;
        }
        next += *next == '\\' && next[1] && strchr("\"\\ ", next[1]);
        text_append(&word, next, 1);
    }
    reader->next = next;
    reader->has_open_quote |= is_quoted;
    return word.data;
}

static const char *add_definition(struct reader *reader, char letter, const char *value) {
    static const char name_characters[] =
        "0123456789$_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    size_t name_length = strspn(value, name_characters);
    if (!name_length || (*value >= '0' && *value <= '9') || !strchr("=( ", value[name_length]))
        return arena_format(reader->arena, "-%c needs the name of a macro, not '%s'", letter,
                            value);
    /* The blank line keeps a final backslash from joining the next definition to this one. */
    int head = (int)strcspn(value, "=\r\n");
    const char *body = value[head] == '=' ? value + head + 1 : "1";
    text_format(&reader->definitions, "#%s %.*s %.*s\n\n", letter == 'D' ? "define" : "undef", head,
                value, (int)strcspn(body, "\r\n"), body);
    return NULL;
}

/* -D, -U, -I or -s, whose value may be the next word. */
static const char *apply_valued(struct reader *reader, const char *word,
                                struct preprocessor_options *options) {
    const char *value = word[2] ? word + 2 : next_word(reader);
    if (!value)
        return arena_format(reader->arena, "%s needs a value", word);
    if (word[1] == 's') {
        options->source_name = value;
        return NULL;
    }
    if (word[1] != 'I')
        return add_definition(reader, word[1], value);
    ARENA_PUSH(reader->arena, options->folders, options->folder_count, *value ? value : ".");
    return NULL;
}

static const char *apply_standard(struct reader *reader, const char *name,
                                  struct build_options *options) {
    for (size_t i = 0; i < COUNT_OF(standards); i++) {
        if (strcasecmp(name, standards[i].name) == 0 &&
            (standards[i].version < 200 || options->preprocessor.device_version >= 300)) {
            options->language.version = standards[i].version;
            return NULL;
        }
    }
    return arena_format(reader->arena, "'-cl-std=%s' is not a compiler option: the device has %s",
                        name,
                        strncasecmp(name, "CLC++", 5) ? "no such version" : "no C++ for OpenCL");
}

static const char *apply_word(struct reader *reader, const char *word, enum option_stage stage,
                              struct build_options *options) {
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (!(switches[i].stages & stage) || strcmp(word, switches[i].name) != 0 ||
            ((switches[i].stages & NEEDS_3_0) && options->preprocessor.device_version < 300))
            continue;
        if (switches[i].flag != PERMITS)
            *(bool *)((char *)options + switches[i].flag) = true;
        return NULL;
    }
    if (stage == STAGE_COMPILE && skip_prefix(&word, "-cl-std="))
        return apply_standard(reader, word, options);
    if (stage == STAGE_COMPILE && word[0] == '-' && word[1] &&
        (strchr("DUI", word[1]) || strcmp(word, "-s") == 0))
        return apply_valued(reader, word, &options->preprocessor);
    return arena_format(reader->arena, "'%s' is not a %s option", word,
                        stage == STAGE_COMPILE ? "compiler" : "linker");
}

const char *parse_options(struct arena *arena, const char *text, enum option_stage stage,
                          unsigned device_version, struct build_options *options) {
    *options = (struct build_options){.language.version = (unsigned)smaller_of(device_version, 120),
                                      .language.has_argument_info = device_version >= 300,
                                      .preprocessor.device_version = device_version};
    struct reader reader = {.arena = arena, .next = text ? text : "", .definitions.arena = arena};
    for (const char *word; (word = next_word(&reader));) {
        const char *problem = apply_word(&reader, word, stage, options);
        if (problem)
            return problem;
    }
    options->language.relaxes_maths |= options->preprocessor.fast_relaxed_math;
    options->language.needs_uniform_groups |= options->language.version < 200;
    options->preprocessor.definitions = reader.definitions.data;
    if (reader.has_open_quote)
        return "a quote in the options is never closed";
    if (options->enables_link_options && !options->creates_library)
        return "-enable-link-options needs -create-library";
    return NULL;
}
