/* The predefined macros. Each is defined when its name is first met, so the rest cost nothing. */
#include "compiler/frontend/preprocess/preprocessor.h"

#include <string.h>
#include <time.h>

const char program_language_extensions[] =
    "cl_khr_3d_image_writes cl_khr_byte_addressable_store cl_khr_fp64 "
    "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
    "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
    "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_manycl_pe_reservation";

static const struct {
    const char *name;
    size_t length;
    const char *definition;
} fixed_macros[] = {
#define MACRO(name, definition) {name, sizeof(name) - 1, definition},
#include "compiler/frontend/preprocess/predefined.def"
#undef MACRO
};

bool is_supported_extension(const char *name) {
    size_t length = strlen(name);
    for (const char *next = program_language_extensions; *next; next += *next == ' ') {
        size_t span = strcspn(next, " ");
        if (span == length && !memcmp(next, name, length))
            return true;
        next += span;
    }
    return false;
}

static const char *compute_line(struct preprocessor *preprocessor, struct location at) {
    return arena_format(preprocessor->arena, "%u", (unsigned)at.line);
}

static const char *compute_file(struct preprocessor *preprocessor, struct location at) {
    return quote_string(preprocessor, at.source->name);
}

static const char *compute_counter(struct preprocessor *preprocessor, struct location at) {
    (void)at;
    return arena_format(preprocessor->arena, "%u", preprocessor->counter++);
}

static struct tm read_clock(struct preprocessor *preprocessor) {
    preprocessor->compilation->reads_clock = true;
    time_t now = time(NULL);
    struct tm parts = {0};
    localtime_r(&now, &parts);
    return parts;
}

static const char *compute_date(struct preprocessor *preprocessor, struct location at) {
    (void)at;
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    struct tm now = read_clock(preprocessor);
    return arena_format(preprocessor->arena, "\"%.3s %2d %d\"", &months[3 * now.tm_mon],
                        now.tm_mday, now.tm_year + 1900);
}

static const char *compute_time(struct preprocessor *preprocessor, struct location at) {
    (void)at;
    struct tm now = read_clock(preprocessor);
    return arena_format(preprocessor->arena, "\"%02d:%02d:%02d\"", now.tm_hour, now.tm_min,
                        now.tm_sec);
}

static const struct {
    const char *name;
    const char *(*compute)(struct preprocessor *preprocessor, struct location at);
} computed_macros[] = {
    {"__LINE__", compute_line}, {"__FILE__", compute_file}, {"__COUNTER__", compute_counter},
    {"__DATE__", compute_date}, {"__TIME__", compute_time},
};

/* The value of a macro that depends on the options, or 0 if it is not defined. */
static unsigned configured_value(const struct preprocessor *preprocessor, const char *name) {
    const struct preprocessor_options *options = preprocessor->options;
    unsigned device_version = options ? options->device_version : 120;
    if (!strcmp(name, "__OPENCL_VERSION__"))
        return device_version;
    if (!strcmp(name, "__OPENCL_C_VERSION__"))
        return options ? preprocessor->compilation->unit->options.version : 120;
    if (!strcmp(name, "CL_VERSION_1_2"))
        return device_version >= 120 ? 120 : 0;
    if (!strcmp(name, "__FAST_RELAXED_MATH__"))
        return options && options->fast_relaxed_math;
    return !strncmp(name, "cl_", 3) && is_supported_extension(name);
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
    /* Most names are in lower case, and few of these are. */
    if (*text >= 'a' && strncmp(text, "cl_", 3) != 0 && strncmp(text, "kernel_", 7) != 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(fixed_macros); i++)
        if (fixed_macros[i].length == name->length && !strcmp(fixed_macros[i].name, text))
            return macro_from_text(preprocessor, fixed_macros[i].definition);
    for (size_t i = 0; i < COUNT_OF(computed_macros); i++) {
        if (!strcmp(computed_macros[i].name, text)) {
            struct macro *macro = macro_from_text(preprocessor, "");
            macro->compute = computed_macros[i].compute;
            return macro;
        }
    }
    unsigned value = configured_value(preprocessor, text);
    if (!value)
        return NULL;
    return macro_from_text(preprocessor, arena_format(preprocessor->arena, " %u", value));
}

struct macro *find_macro(struct preprocessor *preprocessor, struct name *name) {
    if (!name->is_macro_known) {
        name->macro = find_predefined(preprocessor, name);
        name->is_macro_known = true;
    }
    return name->macro;
}
