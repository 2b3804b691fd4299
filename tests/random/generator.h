/* A generator of random kernels that are valid, free of races and free of undefined behaviour, so
 * that any two correct ways of running one give the same results.
 *
 * - Arithmetic that could overflow is done unsigned, divisors are positive, floats become integers
 *   only with saturation, and nothing looks at the bits of a NaN.
 * - Every loop has a small bound, and every index is reduced to its array's range.
 * - A work-item writes only its own elements of global memory. The local tile changes only between
 *   two barriers. Atomic operations commute, and their results are not used.
 * - Barriers stand only where the whole group goes the same way. The generator tracks that: it
 *   knows which variables are uniform, and where control may have diverged. One kind of statement
 *   parts the group on purpose, and has it meet in different turns of a loop. */
#ifndef MANYCL_TESTS_RANDOM_GENERATOR_H
#define MANYCL_TESTS_RANDOM_GENERATOR_H

#include "tests/kernels/harness/numbers.h"

#include <stdio.h>

enum {
    MAX_WORK_ITEMS = 768,
    INPUT_LENGTH = 4096,
    MAX_VARIABLES = 256,
    MAX_TARGETS = 16,
    MAX_HELPERS = 3,
};

struct type {
    unsigned scalar; /* an index into number_types */
    unsigned width;
};

/* Anything that can be read by name: also a member, a pointer's target or an owned element. */
struct variable {
    char name[40];
    struct type type;
    unsigned length; /* of an array; 0 otherwise */
    bool is_uniform, is_read_only;
    bool is_private; /* a private pointer may point to it */
    bool is_counter; /* between 0 and 15 */
};

/* Somewhere that a statement may jump to. */
struct target {
    enum { TARGET_LOOP, TARGET_SWITCH, TARGET_LABEL, TARGET_RETURN } kind;
    unsigned label;
    bool is_divergent; /* a part of the group may jump there without the rest */
};

struct helper {
    struct type result, value, pointee;
    bool has_barriers;
};

struct generator {
    FILE *output;
    struct random random;
    bool has_reals, has_vectors;
    bool has_groups;   /* the local size is given, so local ids may be used */
    bool has_barriers; /* and local memory */
    bool is_3_0;       /* with generic pointers, ordered atomics and collective functions */
    bool has_columns;  /* memory runs along dimension 1, so lanes may be laid that way */
    unsigned dimensions;

    struct variable variables[MAX_VARIABLES];
    unsigned variable_count;
    struct target targets[MAX_TARGETS];
    unsigned target_count;
    struct helper helpers[MAX_HELPERS];
    unsigned helper_count;

    const struct helper *function; /* NULL in the kernel */
    bool is_divergent;             /* only a part of the group may be here */
    bool wants_uniform;            /* the expression being written must be uniform */
    unsigned depth, loop_depth, next_name;
    int statements_left;
};

/* Returns a case (see harness/case.h) for the caller to free. */
char *generate_case(uint64_t seed, bool integers_only);

static inline unsigned pick(struct generator *generator, unsigned limit) {
    return random_below(&generator->random, limit);
}

static inline bool one_in(struct generator *generator, unsigned odds) {
    return pick(generator, odds) == 0;
}

struct type pick_type(struct generator *generator);
void write_type(struct generator *generator, struct type type);

/* Writes `pattern`, in which these stand for random text that suits `type`:
 *     $t the type          $u its unsigned twin     $k a small positive constant
 *     $e an expression     $s one of its scalar     $m one of its signed twin
 *     $i one of any integer type as wide            $r one of any real type as wide
 *     $c a condition       $x an index into an input */
void write_pattern(struct generator *generator, struct type type, const char *pattern);

/* Writes a variable's name, with an index if it is an array. */
void write_access(struct generator *generator, const struct variable *variable);
void write_swizzle(struct generator *generator, unsigned from_width, unsigned to_width);

struct variable *add_variable(struct generator *generator, struct type type, const char *format,
                              ...) PRINTF_LIKE(3, 4);

/* Writes one line at the current depth. The formatted text is a pattern. */
void write_line(struct generator *generator, struct type type, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Writes statements in a scope of their own, and mixes the scope's variables into `hash`. */
void write_statements(struct generator *generator, unsigned count);
void write_return(struct generator *generator);

#endif
