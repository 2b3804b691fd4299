/* Carries out pragmas. One that changes layout or meaning under clang does the same here, or is an
 * error. The rest are ignored in silence (C99 6.10.6). */
#include "compiler/frontend/known_attributes.h"
#include "compiler/frontend/literals.h"
#include "compiler/frontend/preprocess/preprocessor.h"

#include <string.h>

struct pragma {
    struct preprocessor *preprocessor;
    struct location at;
    const char *name;
    const struct token *next; /* among the arguments, which end in TOKEN_END */
};

/* A setting that a pragma has pushed. */
struct saved_setting {
    struct saved_setting *outer;
    const struct name *label; /* may be NULL */
    unsigned value;
};

struct saved_macro {
    struct saved_macro *outer;
    struct macro *macro; /* NULL if the name was undefined */
};

static _Noreturn void fail_pragma(const struct pragma *pragma, const char *problem) {
    fail(pragma->preprocessor->diagnostics, pragma->at, "'#pragma %s' %s", pragma->name, problem);
}

static bool accept(struct pragma *pragma, const char *spelling) {
    bool matches = pragma->next->kind != TOKEN_END && !strcmp(token_text(pragma->next), spelling);
    pragma->next += matches;
    return matches;
}

static void expect(struct pragma *pragma, const char *spelling) {
    if (!accept(pragma, spelling))
        fail_pragma(pragma, arena_format(pragma->preprocessor->arena, "needs '%s'", spelling));
}

static void expect_end(const struct pragma *pragma) {
    if (pragma->next->kind != TOKEN_END)
        fail_pragma(pragma, arena_format(pragma->preprocessor->arena, "does not take '%s'",
                                         token_text(pragma->next)));
}

/* Adjacent strings, perhaps in parentheses. */
static const char *read_text(struct pragma *pragma) {
    struct text text = {.arena = pragma->preprocessor->arena};
    text_add(&text, "");
    bool is_enclosed = accept(pragma, "(");
    if (pragma->next->kind != TOKEN_STRING)
        fail_pragma(pragma, "needs a string");
    while (pragma->next->kind == TOKEN_STRING)
        read_string(pragma->preprocessor->diagnostics, pragma->next++, &text);
    if (is_enclosed)
        expect(pragma, ")");
    return text.data;
}

static void push_setting(const struct pragma *pragma, struct saved_setting **stack,
                         const struct name *label, unsigned value) {
    struct saved_setting *saved = ARENA_NEW(pragma->preprocessor->arena, struct saved_setting);
    *saved = (struct saved_setting){*stack, label, value};
    *stack = saved;
}

/* Pops down to the label, if there is one. An empty stack gives `otherwise`. */
static unsigned pop_setting(const struct pragma *pragma, struct saved_setting **stack,
                            const struct name *label, unsigned otherwise) {
    const struct saved_setting *saved = *stack;
    while (label && saved && saved->label != label)
        saved = saved->outer;
    if (!saved && label)
        fail_pragma(pragma, "pops a name that was not pushed");
    if (!saved)
        return otherwise;
    *stack = saved->outer;
    return saved->value;
}

/* Directives inside a macro's arguments run before the arguments are expanded, so the pragma would
 * apply too early. */
static struct record_layout *layout_to_change(const struct pragma *pragma) {
    if (pragma->preprocessor->open_calls)
        fail_pragma(pragma, "cannot be among a macro's arguments; use _Pragma");
    return &pragma->preprocessor->layout;
}

static unsigned read_packing(struct pragma *pragma) {
    uint64_t bytes = UINT64_MAX;
    if (pragma->next->kind == TOKEN_NUMBER)
        bytes = read_number(pragma->preprocessor->diagnostics, pragma->next++, false).bits;
    if (!is_valid_packing(bytes))
        fail_pragma(pragma, "takes 1, 2, 4, 8 or 16");
    return (unsigned)bytes;
}

/* pack(), pack(n), pack(show), and pack(push or pop [, label] [, n]). */
static void run_pack(struct pragma *pragma) {
    struct saved_setting **stack = &pragma->preprocessor->saved_packings;
    struct record_layout *layout = layout_to_change(pragma);
    expect(pragma, "(");
    bool pushes = accept(pragma, "push");
    if (pushes || accept(pragma, "pop")) {
        const struct name *label = NULL;
        bool has_more = accept(pragma, ",");
        if (has_more && pragma->next->kind == TOKEN_IDENTIFIER) {
            label = pragma->next++->name;
            has_more = accept(pragma, ",");
        }
        if (pushes)
            push_setting(pragma, stack, label, layout->packing);
        else
            layout->packing = pop_setting(pragma, stack, label, layout->packing);
        if (has_more)
            layout->packing = read_packing(pragma);
    } else if (!accept(pragma, "show")) {
        layout->packing = pragma->next->kind == TOKEN_CLOSE_PAREN ? 0 : read_packing(pragma);
    }
    expect(pragma, ")");
    expect_end(pragma);
}

/* It shares the stack of pack. */
static void run_align(struct pragma *pragma) {
    struct saved_setting **stack = &pragma->preprocessor->saved_packings;
    struct record_layout *layout = layout_to_change(pragma);
    expect(pragma, "=");
    if (accept(pragma, "reset")) {
        layout->packing = pop_setting(pragma, stack, NULL, 0);
    } else {
        push_setting(pragma, stack, NULL, layout->packing);
        layout->packing = accept(pragma, "packed");
        if (!layout->packing && !accept(pragma, "natural") && !accept(pragma, "native") &&
            !accept(pragma, "power"))
            fail_pragma(pragma, "takes packed, natural, native, power or reset");
    }
    expect_end(pragma);
}

static void run_ms_struct(struct pragma *pragma) {
    bool is_on = accept(pragma, "on");
    if (!is_on && !accept(pragma, "off") && !accept(pragma, "reset"))
        fail_pragma(pragma, "takes on, off or reset");
    layout_to_change(pragma)->is_ms_struct = is_on;
    expect_end(pragma);
}

static void run_push_macro(struct pragma *pragma) {
    struct preprocessor *preprocessor = pragma->preprocessor;
    struct name *name = intern_string(preprocessor->names, read_text(pragma));
    struct saved_macro *saved = ARENA_NEW(preprocessor->arena, struct saved_macro);
    *saved = (struct saved_macro){name->saved_macros, find_macro(preprocessor, name)};
    name->saved_macros = saved;
}

static void run_pop_macro(struct pragma *pragma) {
    struct name *name = intern_string(pragma->preprocessor->names, read_text(pragma));
    if (!name->saved_macros) {
        warn(pragma->preprocessor->diagnostics, pragma->at, "macro '%s' was not pushed",
             name->text);
        return;
    }
    name->macro = name->saved_macros->macro;
    name->saved_macros = name->saved_macros->outer;
}

static void set_contraction(struct preprocessor *preprocessor, bool is_on) {
    struct contraction *contraction = ARENA_NEW(preprocessor->arena, struct contraction);
    *contraction =
        (struct contraction){preprocessor->contraction, preprocessor->brace_depth, is_on};
    preprocessor->contraction = contraction;
}

static void run_fp_contract(struct pragma *pragma) {
    bool is_on = accept(pragma, "ON") || accept(pragma, "DEFAULT");
    if (is_on || accept(pragma, "OFF"))
        set_contraction(pragma->preprocessor, is_on);
    else
        warn(pragma->preprocessor->diagnostics, pragma->at,
             "expected ON, OFF or DEFAULT after FP_CONTRACT");
}

static bool read_switch(struct pragma *pragma) {
    if (accept(pragma, "off"))
        return false;
    if (!accept(pragma, "fast"))
        expect(pragma, "on");
    return true;
}

/* Only `contract` matters: the compiler never reassociates, and a kernel cannot see floating-point
 * exceptions. */
static void run_clang_fp(struct pragma *pragma) {
    while (pragma->next->kind != TOKEN_END) {
        const struct token *option = pragma->next++;
        expect(pragma, "(");
        if (token_is_word(option, "contract"))
            set_contraction(pragma->preprocessor, read_switch(pragma));
        else if (token_is_word(option, "reassociate") || token_is_word(option, "reciprocal"))
            read_switch(pragma);
        else if (token_is_word(option, "exceptions"))
            pragma->next += pragma->next->kind == TOKEN_IDENTIFIER;
        else if (!token_is_word(option, "eval_method") || !accept(pragma, "source"))
            fail_pragma(pragma, "is not supported with this option");
        expect(pragma, ")");
    }
}

/* Of the state that it sets and saves, only contraction matters here. */
static void run_float_control(struct pragma *pragma) {
    struct preprocessor *preprocessor = pragma->preprocessor;
    struct saved_setting **stack = &preprocessor->saved_contractions;
    bool was_on = preprocessor->contraction->is_on;
    expect(pragma, "(");
    if (accept(pragma, "pop")) {
        set_contraction(preprocessor, pop_setting(pragma, stack, NULL, was_on));
    } else {
        /* Clang allows contraction whether precise is on or off. */
        if (accept(pragma, "precise"))
            set_contraction(preprocessor, true);
        while (accept(pragma, "except") || accept(pragma, ",") || accept(pragma, "on") ||
               accept(pragma, "off"))
            continue;
        if (accept(pragma, "push"))
            push_setting(pragma, stack, NULL, was_on);
    }
    expect(pragma, ")");
}

static void run_rounding_mode(struct pragma *pragma) {
    if (!accept(pragma, "FE_TONEAREST") && !accept(pragma, "FE_DYNAMIC") && !accept(pragma, "rte"))
        fail_pragma(pragma, "is supported only for rounding to nearest");
}

static void run_extension(struct pragma *pragma) {
    struct diagnostics *diagnostics = pragma->preprocessor->diagnostics;
    const struct token *name = pragma->next;
    pragma->next += name->kind == TOKEN_IDENTIFIER;
    bool is_named = pragma->next != name && accept(pragma, ":");
    bool enables = accept(pragma, "enable");
    if (!is_named || (!enables && !accept(pragma, "disable")))
        warn(diagnostics, pragma->at, "expected 'extension : enable' or ': disable'");
    else if (enables && !token_is_word(name, "all") &&
             !is_supported_extension(pragma->preprocessor, name->name->text))
        warn(diagnostics, pragma->at, "the extension '%s' is not supported", name->name->text);
}

static void run_once(struct pragma *pragma) {
    struct open_file *file = pragma->preprocessor->file;
    if (!file->is_once_only)
        dictionary_add(&pragma->preprocessor->once_only, pragma->preprocessor->arena,
                       file->source->text, file->source->length);
    file->is_once_only = true;
}

static void run_poison(struct pragma *pragma) {
    while (pragma->next->kind == TOKEN_IDENTIFIER)
        pragma->next++->name->is_poisoned = true;
    expect_end(pragma);
}

static void run_error(struct pragma *pragma) {
    fail(pragma->preprocessor->diagnostics, pragma->at, "%s", read_text(pragma));
}

/* As under clang, -Werror leaves it a warning. */
static void run_warning(struct pragma *pragma) {
    struct diagnostics *diagnostics = pragma->preprocessor->diagnostics;
    const char *text = read_text(pragma);
    bool were_errors = diagnostics->warnings_are_errors;
    diagnostics->warnings_are_errors = false;
    warn(diagnostics, pragma->at, "%s", text);
    diagnostics->warnings_are_errors = were_errors;
}

static void run_clang_attribute(struct pragma *pragma) {
    for (const struct token *token = pragma->next; token->kind != TOKEN_END; token++) {
        enum attribute_support support =
            token->name ? find_attribute(token->name).support : ATTRIBUTE_UNKNOWN;
        if (support == ATTRIBUTE_REFUSED ||
            (support == ATTRIBUTE_IMPLEMENTED && !spells_gnu_name(token->name, "noinline")))
            fail_pragma(pragma, arena_format(pragma->preprocessor->arena,
                                             "cannot apply '%s'; put it on each declaration",
                                             token->name->text));
    }
}

static void refuse(struct pragma *pragma) {
    fail_pragma(pragma, "is not supported");
}

enum arguments { AS_WRITTEN, EXPANDED };

static const struct known_pragma {
    const char *name; /* of one or two words */
    enum arguments arguments;
    void (*run)(struct pragma *pragma);
} known_pragmas[] = {
    {"GCC error", EXPANDED, run_error},
    {"GCC poison", AS_WRITTEN, run_poison},
    {"GCC warning", EXPANDED, run_warning},
    {"OPENCL EXTENSION", AS_WRITTEN, run_extension},
    {"OPENCL FP_CONTRACT", AS_WRITTEN, run_fp_contract},
    {"OPENCL SELECT_ROUNDING_MODE", AS_WRITTEN, run_rounding_mode},
    {"STDC FENV_ROUND", AS_WRITTEN, run_rounding_mode},
    {"STDC FP_CONTRACT", AS_WRITTEN, run_fp_contract},
    {"align", EXPANDED, run_align},
    {"clang attribute", EXPANDED, run_clang_attribute},
    {"clang fp", EXPANDED, run_clang_fp},
    {"clang module", AS_WRITTEN, refuse},
    {"clang poison", AS_WRITTEN, run_poison},
    {"float_control", EXPANDED, run_float_control},
    {"ms_struct", EXPANDED, run_ms_struct},
    {"once", AS_WRITTEN, run_once},
    {"options align", EXPANDED, run_align},
    {"pack", EXPANDED, run_pack},
    {"pop_macro", EXPANDED, run_pop_macro},
    {"push_macro", EXPANDED, run_push_macro},
    {"redefine_extname", AS_WRITTEN, refuse},
    {"scalar_storage_order", AS_WRITTEN, refuse},
    {"weak", AS_WRITTEN, refuse},
};

/* Reads the pragma's name. NULL if it is not in the table. */
static const struct known_pragma *find_pragma(struct lexer *lexer) {
    struct token first = lex(lexer), second = {0};
    for (size_t i = 0; first.name && i < COUNT_OF(known_pragmas); i++) {
        const char *name = known_pragmas[i].name;
        size_t length = strcspn(name, " ");
        if (length != first.name->length || strncmp(name, first.name->text, length) != 0)
            continue;
        if (name[length] && second.kind == TOKEN_END)
            second = lex(lexer);
        if (!name[length] || token_is_word(&second, name + length + 1))
            return &known_pragmas[i];
    }
    return NULL;
}

void run_pragma(struct preprocessor *preprocessor, struct lexer *lexer, struct location at) {
    const struct known_pragma *known = find_pragma(lexer);
    if (!known)
        return;
    struct token_buffer *line = read_line(preprocessor, lexer);
    struct token_buffer *expanded =
        known->arguments == EXPANDED ? expand_buffer(preprocessor, line) : NULL;
    struct token_buffer *arguments = expanded ? expanded : line;
    buffer_add(preprocessor, arguments, &(struct token){.kind = TOKEN_END, .at = at});
    known->run(&(struct pragma){preprocessor, at, known->name, arguments->tokens});
    recycle_buffer(preprocessor, line);
    recycle_buffer(preprocessor, expanded);
}

void check_not_poisoned(struct preprocessor *preprocessor, const struct token *token) {
    if (token->name && token->name->is_poisoned)
        fail(preprocessor->diagnostics, token->at, "'%s' is poisoned", token->name->text);
}
