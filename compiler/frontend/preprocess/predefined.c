/* The predefined macros. Each is defined when its name is first met, so the rest cost nothing. */
#include "compiler/frontend/clang_builtins.h"
#include "compiler/frontend/known_attributes.h"
#include "compiler/frontend/preprocess/preprocessor.h"

#include <string.h>
#include <time.h>

const char program_language_extensions[] =
    "cl_khr_3d_image_writes cl_khr_byte_addressable_store cl_khr_fp64 "
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_manycl_pe_reservation";

const char *const program_language_features[] = {
    "__opencl_c_3d_image_writes",
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_fp64",
    "__opencl_c_generic_address_space",
    "__opencl_c_images",
    "__opencl_c_int64",
    "__opencl_c_read_write_images",
    "__opencl_c_work_group_collective_functions",
    NULL,
};

static const struct {
    const char *name;
    size_t length;
    const char *definition;
    unsigned version;
} fixed_macros[] = {
#define MACRO(name, definition) {name, sizeof(name) - 1, definition, 100},
#define MACRO_2_0(name, definition) {name, sizeof(name) - 1, definition, 200},
#include "compiler/frontend/preprocess/predefined.def"
#undef MACRO
#undef MACRO_2_0
};

bool is_supported_extension(const struct preprocessor *preprocessor, const char *name) {
    unsigned lacks = preprocessor->compilation->unit->options.lacks;
    if (lacks & lacks_that_remove(name))
        return false;
    if (!strcmp(name, "cles_khr_int64"))
        return lacks & LACKS_FULL_PROFILE;
    size_t length = strlen(name);
    for (const char *next = program_language_extensions; *next; next += *next == ' ') {
        size_t span = strcspn(next, " ");
        if (span == length && !memcmp(next, name, length))
            return true;
        next += span;
    }
    return false;
}

static const char *compute_line(struct preprocessor *preprocessor, const struct token *call) {
    return arena_format(preprocessor->arena, "%u", (unsigned)call->at.line);
}

static const char *compute_file(struct preprocessor *preprocessor, const struct token *call) {
    return quote_string(preprocessor, call->at.source->name);
}

static const char *compute_file_name(struct preprocessor *preprocessor, const struct token *call) {
    const char *path = call->at.source->name, *slash = strrchr(path, '/');
    return quote_string(preprocessor, slash ? slash + 1 : path);
}

static const char *compute_base_file(struct preprocessor *preprocessor, const struct token *call) {
    (void)call;
    const struct open_file *file = preprocessor->file;
    while (file->includer)
        file = file->includer;
    return quote_string(preprocessor, file->source->name);
}

static const char *compute_level(struct preprocessor *preprocessor, const struct token *call) {
    (void)call;
    return arena_format(preprocessor->arena, "%u", preprocessor->file->depth);
}

static const char *compute_counter(struct preprocessor *preprocessor, const struct token *call) {
    (void)call;
    return arena_format(preprocessor->arena, "%u", preprocessor->counter++);
}

static struct tm read_clock(struct preprocessor *preprocessor) {
    preprocessor->compilation->reads_clock = true;
    time_t now = time(NULL);
    struct tm parts = {0};
    localtime_r(&now, &parts);
    return parts;
}

static const char *compute_date(struct preprocessor *preprocessor, const struct token *call) {
    (void)call;
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    struct tm now = read_clock(preprocessor);
    return arena_format(preprocessor->arena, "\"%.3s %2d %d\"", &months[3 * now.tm_mon],
                        now.tm_mday, now.tm_year + 1900);
}

static const char *compute_time(struct preprocessor *preprocessor, const struct token *call) {
    (void)call;
    struct tm now = read_clock(preprocessor);
    return arena_format(preprocessor->arena, "\"%02d:%02d:%02d\"", now.tm_hour, now.tm_min,
                        now.tm_sec);
}

static const char *read_expanded_operand(struct preprocessor *preprocessor,
                                         const struct token *call) {
    struct token_buffer *written = read_operand(preprocessor, call);
    bool is_header_name = written->count && written->tokens[0].kind == TOKEN_LESS;
    struct token_buffer *expanded = is_header_name ? NULL : expand_buffer(preprocessor, written);
    const char *text = spell_tokens(preprocessor, expanded ? expanded : written);
    recycle_buffer(preprocessor, written);
    recycle_buffer(preprocessor, expanded);
    return text;
}

static const char *has_include(struct preprocessor *preprocessor, const struct token *call) {
    const char *name = read_expanded_operand(preprocessor, call);
    return can_include(preprocessor, name, token_is_word(call, "__has_include_next"), call->at)
               ? "1"
               : "0";
}

static struct name *read_written_operand(struct preprocessor *preprocessor,
                                         const struct token *call) {
    struct token_buffer *written = read_operand(preprocessor, call);
    struct name *name = intern_string(preprocessor->names, spell_tokens(preprocessor, written));
    recycle_buffer(preprocessor, written);
    return name;
}

static const char *has_builtin(struct preprocessor *preprocessor, const struct token *call) {
    return is_clang_builtin(read_written_operand(preprocessor, call)->text) ? "1" : "0";
}

static const char *is_identifier(struct preprocessor *preprocessor, const struct token *call) {
    struct name *name = read_written_operand(preprocessor, call);
    struct token token = {0};
    bool is_name = lex_spelling(preprocessor->names, name->text, name->length, &token) &&
                   token.kind == TOKEN_IDENTIFIER;
    return is_name && name_keyword(name) == TOKEN_IDENTIFIER ? "1" : "0";
}

static const char *has_attribute(struct preprocessor *preprocessor, const struct token *call) {
    const char *word = read_expanded_operand(preprocessor, call);
    enum attribute_support support =
        find_attribute(intern_string(preprocessor->names, word)).support;
    return support == ATTRIBUTE_IMPLEMENTED || support == ATTRIBUTE_HINT ? "1" : "0";
}

/* Those of clang's language extensions that exist here. */
static const char *has_extension(struct preprocessor *preprocessor, const struct token *call) {
    static const char *const extensions[] = {
        "attribute_ext_vector_type", "attribute_overloadable", "c_alignas",  "c_alignof",
        "c_generic_selections",      "c_static_assert",        "nullability"};
    const struct name *word =
        intern_string(preprocessor->names, read_expanded_operand(preprocessor, call));
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (spells_gnu_name(word, extensions[i]))
            return "1";
    return "0";
}

static const struct {
    const char *name, *parameters;
    const char *(*compute)(struct preprocessor *preprocessor, const struct token *call);
} computed_macros[] = {
    {"__BASE_FILE__", "", compute_base_file},
    {"__COUNTER__", "", compute_counter},
    {"__DATE__", "", compute_date},
    {"__FILE__", "", compute_file},
    {"__FILE_NAME__", "", compute_file_name},
    {"__INCLUDE_LEVEL__", "", compute_level},
    {"__LINE__", "", compute_line},
    {"__TIME__", "", compute_time},
    {"__has_attribute", "(name)", has_attribute},
    {"__has_builtin", "(name)", has_builtin},
    {"__has_extension", "(name)", has_extension},
    {"__has_feature", "(name)", has_extension},
    {"__has_include", "(name)", has_include},
    {"__has_include_next", "(name)", has_include},
    {"__is_identifier", "(name)", is_identifier},
};

/* The definition of a macro that depends on the options or the device, or NULL. */
static const char *find_configured(const struct preprocessor *preprocessor, const char *name) {
    static const struct preprocessor_options for_library = {.device_version = 120};
    const struct preprocessor_options *options =
        preprocessor->options ? preprocessor->options : &for_library;
    const struct language_options *language = &preprocessor->compilation->unit->options;
    struct arena *arena = preprocessor->arena;
    if (!strcmp(name, "__OPENCL_VERSION__"))
        return arena_format(arena, " %u", options->device_version);
    if (!strcmp(name, "__OPENCL_C_VERSION__"))
        return arena_format(arena, " %u", preprocessor->options ? language->version : 120);
    if (!strcmp(name, "__FAST_RELAXED_MATH__"))
        return options->fast_relaxed_math ? " 1" : NULL;
    if (!strcmp(name, "__FINITE_MATH_ONLY__"))
        return options->fast_relaxed_math || options->finite_math_only ? " 1" : " 0";
    for (const char *const *feature = program_language_features; *feature; feature++)
        if (language->version >= 200 && !strcmp(name, *feature))
            return language->lacks & lacks_that_remove(name) ? NULL : " 1";
    if (!strcmp(name, "__opencl_c_int64")) /* in every version, as with clang */
        return language->lacks & LACKS_LONGS ? NULL : " 1";
    if (!strcmp(name, "__IMAGE_SUPPORT__"))
        return language->lacks & LACKS_IMAGES ? NULL : " 1";
    if (!strcmp(name, "__EMBEDDED_PROFILE__"))
        return language->lacks & LACKS_FULL_PROFILE ? " 1" : NULL;
    if (!strncmp(name, "cl", 2))
        return is_supported_extension(preprocessor, name) ? " 1" : NULL;
    return find_type_macro(arena, name, language->pointer_size);
}

static struct macro *macro_from_text(struct preprocessor *preprocessor, const char *definition) {
    struct lexer lexer;
    lex_string(preprocessor, &lexer, definition);
    struct macro *macro = read_macro(preprocessor, &lexer);
    macro->is_predefined = true;
    return macro;
}

static struct macro *find_predefined(struct preprocessor *preprocessor, const struct name *name) {
    const char *text = name->text;
    unsigned version =
        preprocessor->options ? preprocessor->compilation->unit->options.version : 300;
    /* Most names are in lower case, and few of these are. */
    if (*text >= 'a' && strncmp(text, "cl", 2) != 0 && strncmp(text, "kernel_", 7) != 0 &&
        strncmp(text, "memory_", 7) != 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(fixed_macros); i++)
        if (fixed_macros[i].length == name->length && !strcmp(fixed_macros[i].name, text) &&
            fixed_macros[i].version <= version)
            return macro_from_text(preprocessor, fixed_macros[i].definition);
    for (size_t i = 0; i < COUNT_OF(computed_macros); i++) {
        if (!strcmp(computed_macros[i].name, text)) {
            struct macro *macro = macro_from_text(preprocessor, computed_macros[i].parameters);
            macro->compute = computed_macros[i].compute;
            return macro;
        }
    }
    const char *definition = find_configured(preprocessor, text);
    return definition ? macro_from_text(preprocessor, definition) : NULL;
}

struct macro *find_macro(struct preprocessor *preprocessor, struct name *name) {
    if (!name->is_macro_known) {
        name->macro = find_predefined(preprocessor, name);
        name->is_macro_known = true;
    }
    return name->macro;
}
