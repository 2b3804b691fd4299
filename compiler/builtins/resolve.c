/* Overload resolution.
 *
 * Widths and address spaces follow from the arguments, which leaves one candidate for each row and
 * element. As in C++, a candidate wins if it fits every argument at least as well as all others
 * do. Where that would be ambiguous, as in max(size, 0) or clamp(x, 0, 1), programs in the wild
 * expect an answer, and the usual arithmetic conversions give it. */
#include "compiler/builtins/names.h"

#include <string.h>

/* A slot's element or width is either given outright or follows one of these rules. */
enum slot_rule {
    CHOSEN = ELEMENT_OTHER + 1,
    SIGNED_ELEMENT,
    UNSIGNED_ELEMENT,
    WIDER,
    COMPARISON, /* the type of a comparison */
    NAMED,
    POINTER_SIZED,
    SOURCE_WIDTH,
    COORDINATES,
};

enum space_set {
    IN_PRIVATE = 1 << SPACE_PRIVATE,
    IN_GLOBAL = 1 << SPACE_GLOBAL,
    IN_LOCAL = 1 << SPACE_LOCAL,
    IN_GENERIC = 1 << SPACE_GENERIC,
    WRITABLE = IN_PRIVATE | IN_GLOBAL | IN_LOCAL | IN_GENERIC,
    READABLE = WRITABLE | 1 << SPACE_CONSTANT,
};

enum access_set {
    READ_ONLY = 1 << ACCESS_NONE | 1 << ACCESS_READ_ONLY,
    MAY_READ = READ_ONLY | 1 << ACCESS_READ_WRITE,
    MAY_WRITE = 1 << ACCESS_WRITE_ONLY | 1 << ACCESS_READ_WRITE,
};

struct slot_info {
    uint8_t element, width, spaces, accesses;
    bool is_const, is_volatile;
};

static const struct slot_info slots[SLOT_COUNT] = {
#define SLOT(name, ...) [name] = {__VA_ARGS__},
#include "compiler/builtins/slots.def"
#undef SLOT
};

/* How well an argument fits a parameter, best first. */
enum fit { EXACT, PROMOTED, CONVERTED, OTHER_TARGET, NO_FIT };

/* The largest overload set is that of select: two rows of ten elements. */
enum { MAX_CANDIDATES = 32 };

struct candidate {
    const struct builtin *row;
    struct builtin_choice choice;
    uint8_t fits[BUILTIN_MAX_PARAMETERS];
    unsigned other_targets; /* pointers to the wrong type, which C merely warns about */
};

struct resolution {
    const struct builtin_type *arguments;
    size_t argument_count;
    struct candidate candidates[MAX_CANDIDATES];
    size_t candidate_count;
};

static const struct slot_info *parameter_slot(const struct builtin *row, size_t index) {
    return &slots[row->signature[1 + index]];
}

static size_t parameter_count(const struct builtin *row) {
    size_t count = 0;
    while (count < BUILTIN_MAX_PARAMETERS && row->signature[1 + count] != END_OF_SIGNATURE)
        count++;
    return count;
}

static enum element_kind slot_element(unsigned rule, const struct builtin_choice *choice) {
    const struct element_info *chosen = &builtin_elements[choice->element];
    switch (rule) {
    case CHOSEN: return choice->element;
    case SIGNED_ELEMENT: return chosen->signed_element;
    case UNSIGNED_ELEMENT: return chosen->unsigned_element;
    case WIDER: return chosen->wider;
    case COMPARISON: return choice->width == 1 ? ELEMENT_INT : chosen->signed_element;
    case POINTER_SIZED: return choice->size_element;
    case NAMED: return choice->named_element;
    default: return (enum element_kind)rule;
    }
}

static unsigned slot_width(unsigned rule, const struct builtin_choice *choice) {
    switch (rule) {
    case CHOSEN: return choice->width;
    case SOURCE_WIDTH: return choice->source_width;
    case COORDINATES: return builtin_elements[choice->element].coordinates;
    default: return rule;
    }
}

/* The type in a slot. A pointer's space and an image's access are left to the argument. */
static struct builtin_type slot_type(const struct slot_info *slot,
                                     const struct builtin_choice *choice) {
    return (struct builtin_type){.element = slot_element(slot->element, choice),
                                 .width = slot_width(slot->width, choice),
                                 .is_pointer = slot->spaces != 0,
                                 .is_const = slot->is_const,
                                 .is_volatile = slot->is_volatile};
}

static bool is_arithmetic(enum element_kind element) {
    return element >= ELEMENT_BOOL && element <= ELEMENT_DOUBLE;
}

static enum fit fit_scalar(enum element_kind from, enum element_kind to) {
    if (from == to)
        return EXACT;
    if (to == ELEMENT_SAMPLER || to == ELEMENT_EVENT)
        return INTEGERS >> from & 1 ? CONVERTED : NO_FIT;
    if (!is_arithmetic(from) || !is_arithmetic(to))
        return NO_FIT;
    bool promotes = (to == ELEMENT_INT && from < ELEMENT_INT) ||
                    (to == ELEMENT_DOUBLE && from == ELEMENT_FLOAT);
    return promotes ? PROMOTED : CONVERTED;
}

static enum fit fit_argument(const struct builtin_type *argument, const struct slot_info *slot,
                             const struct builtin_choice *choice) {
    struct builtin_type wanted = slot_type(slot, choice);
    bool is_same = argument->element == wanted.element && argument->width == wanted.width;
    if (argument->is_pointer != wanted.is_pointer)
        return NO_FIT;
    if (wanted.is_pointer) {
        if (!(slot->spaces >> argument->space & 1) || (argument->is_const && !wanted.is_const))
            return NO_FIT;
        return is_same ? EXACT : OTHER_TARGET;
    }
    if (slot->accesses && !(slot->accesses >> argument->access & 1))
        return NO_FIT;
    if (argument->width > 1)
        return is_same ? EXACT : NO_FIT;
    return fit_scalar(argument->element, wanted.element);
}

/* The first vector among the arguments whose width follows `rule` decides it. */
static unsigned deduce_width(const struct resolution *resolution, const struct builtin *row,
                             enum slot_rule rule) {
    for (size_t i = 0; i < resolution->argument_count; i++)
        if (parameter_slot(row, i)->width == rule && resolution->arguments[i].width > 1)
            return resolution->arguments[i].width;
    return 1;
}

static bool fit_arguments(const struct resolution *resolution, struct candidate *candidate) {
    for (size_t i = resolution->argument_count; i-- > 0;) {
        const struct builtin_type *argument = &resolution->arguments[i];
        const struct slot_info *slot = parameter_slot(candidate->row, i);
        enum fit fit = fit_argument(argument, slot, &candidate->choice);
        if (fit == NO_FIT ||
            (slot->width == SOURCE_WIDTH && !(candidate->row->traits >> argument->width & 1)))
            return false;
        candidate->fits[i] = fit;
        candidate->other_targets += fit == OTHER_TARGET;
        if (argument->is_pointer)
            candidate->choice.space = argument->space;
    }
    return true;
}

/* Keeps only the candidates with the fewest pointers to the wrong type. */
static void add_candidate(struct resolution *resolution, const struct candidate *candidate) {
    if (resolution->candidate_count > 0) {
        unsigned fewest = resolution->candidates[0].other_targets;
        if (candidate->other_targets > fewest)
            return;
        if (candidate->other_targets < fewest)
            resolution->candidate_count = 0;
    }
    resolution->candidates[resolution->candidate_count++] = *candidate;
}

static void add_row(struct resolution *resolution, const struct builtin *row,
                    struct builtin_choice choice) {
    if (parameter_count(row) != resolution->argument_count)
        return;
    if (choice.width == 0)
        choice.width = deduce_width(resolution, row, CHOSEN);
    choice.source_width = deduce_width(resolution, row, SOURCE_WIDTH);
    if (!(row->traits >> choice.width & 1))
        return;
    for (choice.element = ELEMENT_VOID; choice.element < ELEMENT_OTHER; choice.element++) {
        if (!(row->elements >> choice.element & 1))
            continue;
        struct candidate candidate = {.row = row, .choice = choice};
        if (fit_arguments(resolution, &candidate))
            add_candidate(resolution, &candidate);
    }
}

static bool beats(const struct candidate *a, const struct candidate *b) {
    for (size_t i = 0; i < BUILTIN_MAX_PARAMETERS; i++)
        if (a->fits[i] > b->fits[i])
            return false;
    return memcmp(a->fits, b->fits, sizeof a->fits) != 0;
}

static const struct candidate *clear_winner(const struct resolution *resolution) {
    const struct candidate *candidates = resolution->candidates, *best = candidates;
    for (size_t i = 1; i < resolution->candidate_count; i++)
        if (beats(&candidates[i], best))
            best = &candidates[i];
    for (size_t i = 0; i < resolution->candidate_count; i++)
        if (&candidates[i] != best && !beats(best, &candidates[i]))
            return NULL;
    return best;
}

/* Zero for the type that the usual arithmetic conversions give the gentype arguments. Elements
 * are declared in order of rank, and a higher rank is preferred to one that loses values. */
static unsigned distance_from_common_type(const struct resolution *resolution,
                                          const struct candidate *candidate) {
    enum element_kind common = ELEMENT_INT, chosen = candidate->choice.element;
    for (size_t i = 0; i < resolution->argument_count; i++)
        if (parameter_slot(candidate->row, i)->element == CHOSEN)
            common = (enum element_kind)larger_of(common, resolution->arguments[i].element);
    return chosen >= common ? chosen - common : ELEMENT_OTHER + common - chosen;
}

static const struct candidate *lenient_winner(const struct resolution *resolution) {
    const struct candidate *best = resolution->candidates;
    if (best->other_targets > 0)
        return NULL; /* nothing says what the pointer was meant to point to */
    for (size_t i = 1; i < resolution->candidate_count; i++) {
        const struct candidate *other = &resolution->candidates[i];
        if (distance_from_common_type(resolution, other) <
            distance_from_common_type(resolution, best))
            best = other;
    }
    return best;
}

static const char *no_overload(struct arena *arena, const char *name,
                               const struct resolution *resolution) {
    struct text text = {.arena = arena};
    text_format(&text, "no overload of '%s' takes (", name);
    for (size_t i = 0; i < resolution->argument_count; i++) {
        text_add(&text, i > 0 ? ", " : "");
        builtin_add_type(&text, resolution->arguments[i]);
    }
    text_add(&text, ")");
    return text.data;
}

/* Spells out all that the source can depend on. */
static const char *function_name(struct arena *arena, const struct builtin_overload *overload) {
    const struct builtin *row = overload->builtin;
    const struct builtin_choice *choice = &overload->choice;
    return arena_format(
        arena, "__%s_%s_%s_%ux%u_%s_%s_%s_%d", row->name, row->source ? row->source : "",
        builtin_elements[choice->element].name, overload->by_component ? 1 : choice->width,
        choice->source_width, address_space_name(choice->space),
        address_space_name(overload->parameters[1].space), builtin_rounding_name(choice->rounding),
        (int)overload->parameters[0].access);
}

/* Whether the specification has an overload that takes these scalars beside a vector. */
static bool has_scalar_form(const struct resolution *resolution, const struct builtin *row) {
    static const struct {
        const char *name;
        size_t first, last; /* the parameters that may be scalars, all or none */
    } forms[] = {{"clamp", 1, 2}, {"fmax", 1, 1},       {"fmin", 1, 1},
                 {"ldexp", 1, 1}, {"max", 1, 1},        {"min", 1, 1},
                 {"mix", 2, 2},   {"smoothstep", 0, 1}, {"step", 0, 0}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (strcmp(forms[i].name, row->name) != 0)
            continue;
        for (size_t j = 0; j < resolution->argument_count; j++)
            if ((resolution->arguments[j].width == 1) !=
                (j >= forms[i].first && j <= forms[i].last))
                return false;
        return true;
    }
    return false;
}

static void describe(const struct resolution *resolution, const struct candidate *winner,
                     struct builtin_overload *overload) {
    const struct builtin *row = winner->row;
    *overload = (struct builtin_overload){
        .builtin = row,
        .choice = winner->choice,
        .result = slot_type(&slots[row->signature[0]], &winner->choice),
        .parameter_count = (unsigned)resolution->argument_count,
        .by_component = (row->traits & BY_COMPONENT) != 0,
        .is_foldable = (row->traits & FOLDABLE) != 0,
    };
    overload->result.space = winner->choice.space;
    for (size_t i = 0; i < resolution->argument_count; i++) {
        const struct builtin_type *argument = &resolution->arguments[i];
        struct builtin_type *parameter = &overload->parameters[i];
        *parameter = slot_type(parameter_slot(row, i), &winner->choice);
        parameter->space = argument->space;
        parameter->access = argument->access;
        /* A scalar serves every component as it is, but true becomes -1 in a vector parameter. */
        if (overload->by_component &&
            (argument->element != ELEMENT_BOOL || has_scalar_form(resolution, row)))
            parameter->width = argument->width;
    }
}

const char *builtin_resolve(struct arena *arena, const struct builtin *builtin, const char *name,
                            struct builtin_scope scope, const struct builtin_type *arguments,
                            size_t argument_count, struct builtin_overload *overload) {
    struct resolution resolution = {.arguments = arguments, .argument_count = argument_count};
    for (const struct builtin *row = builtin; row->name && !strcmp(row->name, builtin->name);
         row++) {
        struct builtin_choice choice;
        if (!builtin_matches(row, name, scope, &choice))
            continue;
        choice.size_element = scope.pointer_size == 8 ? ELEMENT_ULONG : ELEMENT_UINT;
        add_row(&resolution, row, choice);
    }
    if (resolution.candidate_count == 0)
        return no_overload(arena, name, &resolution);
    const struct candidate *winner = clear_winner(&resolution);
    if (!winner)
        winner = lenient_winner(&resolution);
    if (!winner)
        return no_overload(arena, name, &resolution);
    describe(&resolution, winner, overload);
    if (scope.relaxes_maths && winner->row->relaxed && winner->choice.element == ELEMENT_FLOAT) {
        scope.in_library = true;
        overload->builtin = builtin_find(winner->row->relaxed, scope);
    }
    if (!overload->builtin->emit)
        overload->function_name = function_name(arena, overload);
    return NULL;
}
