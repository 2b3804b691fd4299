/* Random expressions. They have no side effects, and have exactly the type asked for. */
#include "tests/random/generator.h"

enum { MAX_EXPRESSION_DEPTH = 3 };

enum type_class {
    SIGNED = 1 << 0,
    UNSIGNED = 1 << 1,
    REAL = 1 << 2,
    INTEGER = SIGNED | UNSIGNED,
    ANY = INTEGER | REAL,
    /* Further demands. */
    SCALAR = 1 << 3,
    VECTOR = 1 << 4,
    WIDE = 1 << 5, /* not subject to promotion */
    WITH_REALS = 1 << 6,
};

static const struct operation {
    unsigned classes;
    const char *pattern;
} operations[] = {
    {UNSIGNED | WIDE | REAL, "($e + $e)"},
    {UNSIGNED | WIDE | REAL, "($e - $e)"},
    {UNSIGNED | WIDE | REAL, "($e * $e)"},
    {UNSIGNED | WIDE | REAL, "($e * $s + $e)"},
    {UNSIGNED | WIDE | REAL, "(-$e)"},
    {INTEGER | SCALAR, "($t)((uint)$i + (uint)$i)"},
    {INTEGER | SCALAR, "($t)((uint)$i * $k - (uint)$i)"},
    {INTEGER | SCALAR, "($t)((ulong)$i * (ulong)$i)"},
    {INTEGER | SCALAR, "($t)((short)$i * (char)$i - $k)"},
    {INTEGER | SCALAR, "($t)($x)"},
    {INTEGER | SCALAR, "($t)((uint)($x) + 0x7fffffc0u)"},
    {INTEGER | SCALAR, "($t)((uint)($x) - 40u)"},
    {INTEGER | VECTOR, "as_$t(as_$u($e) * as_$u($e) - as_$u($e))"},
    {INTEGER, "($e & $e)"},
    {INTEGER, "($e | $e)"},
    {INTEGER, "($e ^ $e)"},
    {INTEGER, "(~$e)"},
    {INTEGER, "($e >> $e)"},
    {INTEGER, "($e >> $k)"},
    {UNSIGNED | WIDE, "($e << $e)"},
    {UNSIGNED | WIDE, "($e << $k)"},
    {INTEGER, "($e / ($t)$k)"},
    {INTEGER, "($e % ($t)$k)"},
    {INTEGER, "($e / (($e & ($t)63) + ($t)1))"},
    {INTEGER, "($e % (($e & ($t)63) + ($t)1))"},
    {UNSIGNED, "($e / ($e | ($t)1))"},
    {SIGNED, "($e / ($t)(-1 - $k))"},
    {INTEGER | SCALAR, "($t)$c"},
    {ANY, "($c ? $e : $e)"},
    {ANY | VECTOR, "($m ? $e : $e)"},
    {ANY, "select($e, $e, $m)"},
    {SIGNED | VECTOR, "($e < $e)"},
    {SIGNED | VECTOR, "($e == $e || !$e)"},
    {ANY | SCALAR, "($t)$i"},
    {ANY, "convert_$t($i)"},
    {INTEGER, "convert_$t_sat($i)"},
    {INTEGER | WITH_REALS, "convert_$t_sat($r)"},
    {INTEGER | WITH_REALS, "convert_$t_sat_rte($r * 16)"},
    {INTEGER, "min($e, $e)"},
    {INTEGER, "max($e, $e)"},
    {INTEGER, "clamp($e, ($t)1, ($t)(1 + $k))"},
    {INTEGER, "as_$t(abs_diff($e, $e))"},
    {INTEGER, "add_sat($e, $e)"},
    {INTEGER, "sub_sat($e, $e)"},
    {INTEGER, "hadd($e, $e)"},
    {INTEGER, "mul_hi($e, $e)"},
    {INTEGER, "rotate($e, $e)"},
    {INTEGER, "bitselect($e, $e, $e)"},
    {INTEGER, "clz($e)"},
    {INTEGER, "popcount($e)"},
    {REAL, "convert_$t($r)"},
    {REAL, "convert_$t_rtz($i)"},
    {REAL, "($e / $e)"},
    {REAL, "mad($e, $e, $e)"},
    {REAL, "fma($e, $e, $e)"},
    {REAL, "fmin($e, $e)"},
    {REAL, "fmax($e, $s)"},
    {REAL, "floor($e)"},
    {REAL, "sqrt(fabs($e))"},
    {REAL, "mix($e, $e, $s)"},
    {REAL | SCALAR, "sin($e)"},
    {REAL | SCALAR, "exp($e)"},
    {REAL | SCALAR, "log(fabs($e))"},
    {REAL | SCALAR, "fmod($e, $e)"},
    {REAL | SCALAR, "pown($e, (char)$i / 8)"},
    {REAL | SCALAR, "length(($t3)($e, $e, $e))"},
};

static void write_expression(struct generator *generator, struct type type, unsigned depth);
static void expand(struct generator *generator, struct type type, const char *pattern,
                   unsigned depth);

#define PICK_FROM(generator, array) ((array)[pick((generator), COUNT_OF(array))])

static unsigned pick_scalar(struct generator *generator) {
    if (generator->has_reals && one_in(generator, 3))
        return one_in(generator, 4) ? DOUBLE : FLOAT;
    return one_in(generator, 2) ? INT + pick(generator, 2) : pick(generator, INTEGER_TYPE_COUNT);
}

struct type pick_type(struct generator *generator) {
    static const unsigned widths[] = {2, 2, 3, 3, 4, 4, 8};
    unsigned scalar = pick_scalar(generator);
    bool is_vector = generator->has_vectors && one_in(generator, 4);
    return (struct type){scalar, is_vector ? PICK_FROM(generator, widths) : 1};
}

void write_type(struct generator *generator, struct type type) {
    fprintf(generator->output, "%s%.0u", number_types[type.scalar].name,
            type.width > 1 ? type.width : 0);
}

static struct type twin(struct type type, bool is_signed) {
    unsigned scalar = type.scalar == FLOAT ? INT : type.scalar == DOUBLE ? LONG : type.scalar;
    return (struct type){(scalar & ~1U) + !is_signed, type.width};
}

static bool suits(const struct generator *generator, unsigned classes, struct type type) {
    const struct number_type *scalar = &number_types[type.scalar];
    if ((classes & (type.width > 1 ? SCALAR : VECTOR)) ||
        ((classes & WIDE) && scalar->size < 4 && type.width == 1) ||
        ((classes & WITH_REALS) && !generator->has_reals))
        return false;
    return classes & (scalar->is_real ? REAL : scalar->is_signed ? SIGNED : UNSIGNED);
}

/* Looks at recent variables first, so that new ones get used. */
static const struct variable *pick_variable(struct generator *generator, unsigned least_width,
                                            bool wants_counter) {
    for (unsigned tries = 0; tries < 12; tries++) {
        unsigned back = pick(generator, 1 + pick(generator, generator->variable_count));
        const struct variable *variable =
            &generator->variables[generator->variable_count - 1 - back];
        if ((variable->is_uniform || !generator->wants_uniform) &&
            variable->type.width >= least_width && (variable->is_counter || !wants_counter))
            return variable;
    }
    return NULL;
}

/* Linear, strided, reversed, uniform or gathered. Eight more elements may follow it. */
static void write_index(struct generator *generator, unsigned depth) {
    static const char *const indices[] = {"$k",
                                          "small + $k",
                                          "(uint)$i % 4000",
                                          "id",
                                          "id + $k",
                                          "id * 3 + small",
                                          "id * 4 + $k",
                                          "1000 - id",
                                          "id / 2",
                                          "get_global_id(1) % 8 * 64 + get_global_id(0)",
                                          "(uint)(id - 3) + 3u",
                                          "(char)id + 128",
                                          "get_global_id(0)",
                                          "(uchar)(id + 200)",
                                          "(id + $k) & 127"};
    enum { UNIFORM_INDICES = 3 };
    unsigned choice =
        pick(generator, generator->wants_uniform ? UNIFORM_INDICES : COUNT_OF(indices));
    const struct variable *counter = pick_variable(generator, 1, true);
    if (counter)
        fprintf(generator->output, "%s * %u + ", counter->name, 1 + pick(generator, 5));
    fputc('(', generator->output);
    expand(generator, (struct type){INT, 1}, indices[choice], depth);
    fputc(')', generator->output);
}

static void write_condition(struct generator *generator, unsigned depth) {
    static const char *const conditions[] = {
        "($e < $e)",
        "($e >= $e)",
        "($e != $e)",
        "($e == $e)",
        "($c && $c)",
        "($c || $c)",
        "(!$c)",
        "((int)($x) - 30 < small)",
        "(($i & 3) != 0)",
        "($i & 1)",
        "(small < $k)",
        "(id < $k * 9)",
        "(id % $k == 0)",
        "(id > small)",
        "(id / 32 % 2 > 0)",
        "(id > 0 && ints[id - 1] > 0)",
    };
    enum { UNIFORM_CONDITIONS = 11, FIRST_SIMPLE = 8 };
    unsigned first = depth >= MAX_EXPRESSION_DEPTH ? FIRST_SIMPLE : 0;
    unsigned end = generator->wants_uniform ? UNIFORM_CONDITIONS : COUNT_OF(conditions);
    struct type type = {pick_scalar(generator), 1};
    expand(generator, type, conditions[first + pick(generator, end - first)], depth);
}

static void expand_letter(struct generator *generator, struct type type, char letter,
                          unsigned depth) {
    switch (letter) {
    case 't': write_type(generator, type); return;
    case 'u': write_type(generator, twin(type, false)); return;
    case 'k': fprintf(generator->output, "%u", 1 + pick(generator, 17)); return;
    case 'c': write_condition(generator, depth + 1); return;
    case 'x': write_index(generator, depth + 1); return;
    case 's': type.width = 1; break;
    case 'm': type = twin(type, true); break;
    case 'i': type.scalar = pick(generator, INTEGER_TYPE_COUNT); break;
    case 'r': type.scalar = one_in(generator, 4) ? DOUBLE : FLOAT; break;
    default: break;
    }
    write_expression(generator, type, depth + 1);
}

static void expand(struct generator *generator, struct type type, const char *pattern,
                   unsigned depth) {
    for (; *pattern; pattern++) {
        if (*pattern == '$')
            expand_letter(generator, type, *++pattern, depth);
        else
            fputc(*pattern, generator->output);
    }
}

void write_pattern(struct generator *generator, struct type type, const char *pattern) {
    expand(generator, type, pattern, 0);
}

static void write_element(struct generator *generator, const struct variable *variable,
                          unsigned depth) {
    fputs(variable->name, generator->output);
    if (variable->length == 0)
        return;
    if (depth > MAX_EXPRESSION_DEPTH || one_in(generator, 3)) {
        fprintf(generator->output, "[%u]", pick(generator, variable->length));
        return;
    }
    expand(generator, (struct type){INT, 1}, "[(uint)$i", depth + 1);
    fprintf(generator->output, " %% %u]", variable->length);
}

void write_access(struct generator *generator, const struct variable *variable) {
    write_element(generator, variable, 0);
}

/* The components are all different, so the swizzle may be assigned to. */
void write_swizzle(struct generator *generator, unsigned from_width, unsigned to_width) {
    if (from_width == 1)
        return;
    if (2 * to_width == from_width && one_in(generator, 2)) {
        static const char *const halves[] = {".lo", ".hi", ".even", ".odd"};
        fputs(PICK_FROM(generator, halves), generator->output);
        return;
    }
    unsigned first = pick(generator, from_width), step = one_in(generator, 2) ? 1 : from_width - 1;
    fputs(".s", generator->output);
    for (unsigned i = 0; i < to_width; i++)
        fprintf(generator->output, "%x", (first + i * step) % from_width);
}

static void open_conversion(struct generator *generator, unsigned from, struct type type) {
    bool saturates = number_types[from].is_real && !number_types[type.scalar].is_real;
    write_pattern(generator, type,
                  from == type.scalar ? "("
                  : saturates         ? "convert_$t_sat("
                  : type.width > 1    ? "convert_$t("
                                      : "($t)(");
}

static void write_constant(struct generator *generator, struct type type) {
    static const char *const integers[] = {
        "0",   "1",      "2",          "-1",         "$k",          "$k",
        "255", "0x8000", "0x7fffffff", "0x80000000", "0x123456789", "0x8000000000000000"};
    static const char *const reals[] = {"0", "1", "-0.0f", "0.5f", "-$k", "$k.3f", "1e10f", "$k"};
    bool is_real = number_types[type.scalar].is_real;
    write_pattern(generator, type, "(($t)");
    write_pattern(generator, type,
                  is_real ? PICK_FROM(generator, reals) : PICK_FROM(generator, integers));
    fputc(')', generator->output);
}

static void write_load(struct generator *generator, struct type type, unsigned depth) {
    static const struct {
        const char *name;
        unsigned scalar;
    } inputs[] = {
        {"ints", INT}, {"bytes", UCHAR}, {"shorts", SHORT}, {"longs", LONG}, {"floats", FLOAT}};
    unsigned choice = pick(generator, COUNT_OF(inputs) - !generator->has_reals);
    open_conversion(generator, inputs[choice].scalar, type);
    if (type.width > 1)
        fprintf(generator->output, "vload%u(0, ", type.width);
    fputs(inputs[choice].name, generator->output);
    expand(generator, type, type.width > 1 ? " + $x))" : "[$x])", depth);
}

static void write_query(struct generator *generator, struct type type) {
    static const struct query {
        const char *name;
        bool is_uniform, needs_groups;
    } queries[] = {{"global_id", false, false},    {"global_size", true, false},
                   {"global_offset", true, false}, {"local_id", false, true},
                   {"group_id", true, true},       {"local_size", true, true},
                   {"num_groups", true, true}};
    const struct query *query = &PICK_FROM(generator, queries);
    if ((query->needs_groups && !generator->has_groups) ||
        (generator->wants_uniform && !query->is_uniform))
        query = &queries[1];
    write_pattern(generator, type, "($t)");
    fprintf(generator->output, "get_%s(%u)", query->name, pick(generator, generator->dimensions));
}

static void write_leaf(struct generator *generator, struct type type, unsigned depth) {
    unsigned choice = pick(generator, 10);
    const struct variable *variable = pick_variable(generator, type.width, false);
    if (choice < 6 && variable) {
        open_conversion(generator, variable->type.scalar, type);
        write_element(generator, variable, depth);
        write_swizzle(generator, variable->type.width, type.width);
        fputc(')', generator->output);
    } else if (choice < 8 && depth <= MAX_EXPRESSION_DEPTH) {
        write_load(generator, type, depth);
    } else if (type.width > 1) {
        write_pattern(generator, type, "(($t)(");
        for (unsigned i = one_in(generator, 2) ? type.width : 1; i > 0; i--)
            expand(generator, type, i > 1 ? "$s, " : "$s))", depth + MAX_EXPRESSION_DEPTH);
    } else if (one_in(generator, 3)) {
        write_query(generator, type);
    } else {
        write_constant(generator, type);
    }
}

static void write_expression(struct generator *generator, struct type type, unsigned depth) {
    if (depth >= MAX_EXPRESSION_DEPTH || one_in(generator, 4)) {
        write_leaf(generator, type, depth);
        return;
    }
    const struct operation *operation = &PICK_FROM(generator, operations);
    while (!suits(generator, operation->classes, type))
        operation = &PICK_FROM(generator, operations);
    if (type.width == 1 && number_types[type.scalar].size < 4)
        write_pattern(generator, type, "($t)");
    expand(generator, type, operation->pattern, depth);
}
