/* Random statements, one to a line so that a failing kernel is easy to cut down. */
#include "tests/check.h"
#include "tests/random/generator.h"

#include <stdarg.h>

enum { MAX_DEPTH = 6, MAX_LOOP_DEPTH = 3 };

static const struct type plain_int = {INT, 1};

static void indent(struct generator *generator) {
    fprintf(generator->output, "%*s", (int)(4 * generator->depth), "");
}

void write_line(struct generator *generator, struct type type, const char *format, ...) {
    char pattern[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(pattern, sizeof pattern, format, arguments);
    va_end(arguments);
    indent(generator);
    write_pattern(generator, type, pattern);
    fputc('\n', generator->output);
    generator->wants_uniform = false;
}

struct variable *add_variable(struct generator *generator, struct type type, const char *format,
                              ...) {
    CHECK(generator->variable_count < MAX_VARIABLES);
    struct variable *variable = &generator->variables[generator->variable_count++];
    *variable = (struct variable){.type = type};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(variable->name, sizeof variable->name, format, arguments);
    va_end(arguments);
    return variable;
}

/* Decides whether the next line's expressions are uniform, and returns whether what they control
 * is divergent. Uniform ones inside divergent control are worth having too. */
static bool choose_divergence(struct generator *generator) {
    generator->wants_uniform = one_in(generator, generator->has_barriers ? 2 : 3);
    return generator->is_divergent || !generator->wants_uniform;
}

static void write_nested(struct generator *generator, bool is_divergent) {
    bool was_divergent = generator->is_divergent;
    generator->is_divergent = is_divergent;
    write_statements(generator, 1 + pick(generator, 4));
    generator->is_divergent = was_divergent;
}

static void push_target(struct generator *generator, struct target target) {
    CHECK(generator->target_count < MAX_TARGETS);
    generator->targets[generator->target_count++] = target;
}

static void write_body(struct generator *generator, struct target target) {
    push_target(generator, target);
    generator->loop_depth += target.kind == TARGET_LOOP;
    write_nested(generator, target.is_divergent);
    generator->loop_depth -= target.kind == TARGET_LOOP;
    generator->target_count--;
}

static void write_declaration(struct generator *generator) {
    struct type type = pick_type(generator);
    unsigned name = generator->next_name++;
    bool is_uniform = !choose_divergence(generator);
    write_line(generator, type, "$t v%u = $e;", name);
    struct variable *variable = add_variable(generator, type, "v%u", name);
    variable->is_uniform = is_uniform;
    variable->is_private = true;
}

static void write_array(struct generator *generator) {
    struct type type = pick_type(generator);
    unsigned name = generator->next_name++, length = 2 + pick(generator, 8);
    if (one_in(generator, 2)) {
        write_line(generator, type, "$t a%u[%u] = {$e, $e};", name, length);
    } else {
        write_line(generator, type,
                   "$t a%u[%u]; for (int i = 0; i < %u; i++) a%u[i] = i & 1 ? $e : ($t)i;", name,
                   length, length, name);
    }
    struct variable *variable = add_variable(generator, type, "a%u", name);
    variable->length = length;
    variable->is_private = true;
}

/* Two structs, so that one can be assigned to the other. */
static void write_struct(struct generator *generator) {
    struct type first = pick_type(generator), second = pick_type(generator);
    unsigned name = generator->next_name++;
    indent(generator);
    write_pattern(generator, first, "struct { char tag; $t one; ");
    write_pattern(generator, second, "$t many[3]; } ");
    for (unsigned i = 0; i < 2; i++) {
        fprintf(generator->output, "%c%u = ", "st"[i], name);
        write_pattern(generator, first, "{$k, $e, ");
        write_pattern(generator, second, i == 0 ? "{$e}}, " : "{$e, $e}};\n");
    }
    write_line(generator, first, "if ($c) s%u = t%u;", name, name);
    add_variable(generator, first, "s%u.one", name)->is_private = true;
    add_variable(generator, second, "s%u.many", name)->length = 3;
}

/* Elements of one size that overlap, since one view of them is out of step. */
static void write_union(struct generator *generator) {
    struct type type = {UCHAR + 2 * pick(generator, 4), 1};
    unsigned name = generator->next_name++;
    write_line(generator, type,
               "union { $t whole[5]; struct __attribute__((packed)) { char skip[%u]; $t part[3]; } "
               "in; } u%u; for (int i = 0; i < 5; i++) u%u.whole[i] = $e + i;",
               1 + pick(generator, (unsigned)number_types[type.scalar].size), name, name);
    add_variable(generator, type, "u%u.whole", name)->length = 5;
    add_variable(generator, type, "u%u.in.part", name)->length = 3;
}

/* There is always one to find: the hash. */
static const struct variable *pick_writable(struct generator *generator, bool needs_private) {
    for (;;) {
        const struct variable *variable =
            &generator->variables[pick(generator, generator->variable_count)];
        bool may_vary = needs_private || generator->is_divergent;
        if (!variable->is_read_only && !(variable->is_uniform && may_vary) &&
            (variable->is_private || !needs_private))
            return variable;
    }
}

/* The pointer may choose between two variables of one type. */
static void write_pointer(struct generator *generator) {
    const struct variable *target = pick_writable(generator, true);
    unsigned name = generator->next_name++;
    write_line(generator, target->type, "$t other%u = $e;", name);
    indent(generator);
    write_pattern(generator, target->type, "$t *");
    fprintf(generator->output, "p%u = ", name);
    if (one_in(generator, 2)) {
        write_pattern(generator, plain_int, "$c");
        fprintf(generator->output, " ? &other%u : ", name);
    }
    fputc('&', generator->output);
    write_access(generator, target);
    fputs(";\n", generator->output);
    add_variable(generator, target->type, "(*p%u)", name)->is_private = true;
}

static void write_assignment(struct generator *generator) {
    const struct variable *variable = pick_writable(generator, false);
    struct type type = variable->type;
    const struct number_type *scalar = &number_types[type.scalar];
    generator->wants_uniform = variable->is_uniform;
    indent(generator);
    write_access(generator, variable);
    if (type.width > 1 && one_in(generator, 2)) {
        type.width = 1 + pick(generator, 2);
        write_swizzle(generator, variable->type.width, type.width);
    }
    const char *update = scalar->is_signed && !scalar->is_real ? " ^= $e;\n" : " += $e;\n";
    write_pattern(generator, type, one_in(generator, 2) ? update : " = $e;\n");
    generator->wants_uniform = false;
}

static void write_if(struct generator *generator) {
    bool is_divergent = choose_divergence(generator);
    write_line(generator, plain_int, "if ($c) {");
    write_nested(generator, is_divergent);
    if (one_in(generator, 2)) {
        write_line(generator, plain_int, "} else {");
        write_nested(generator, is_divergent);
    }
    write_line(generator, plain_int, "}");
}

static void write_loop(struct generator *generator) {
    static const char *const bounds[] = {"3", "5", "small", "(int)($i & 3)", "(int)($i & 7)"};
    const char *bound = bounds[pick(generator, COUNT_OF(bounds))];
    unsigned name = generator->next_name++, form = pick(generator, 5);
    /* Even with a uniform bound, lanes may be allowed to leave the loop by themselves. */
    bool is_divergent = choose_divergence(generator) || one_in(generator, 4);
    bool is_uniform = generator->wants_uniform;
    if (form == 0)
        write_line(generator, plain_int, "int c%u = 0; while (c%u++ < %s) {", name, name, bound);
    else if (form == 1)
        write_line(generator, plain_int, "int c%u = 0; do {", name);
    else if (form == 2)
        write_line(generator, plain_int, "for (int c%u = %s; c%u > 0; c%u--) {", name, bound, name,
                   name);
    else
        write_line(generator, plain_int, "for (int c%u = 0; c%u < %s; c%u++) {", name, name, bound,
                   name);
    struct variable *counter = add_variable(generator, plain_int, "c%u", name);
    counter->is_uniform = !is_divergent;
    counter->is_read_only = counter->is_counter = true;
    write_body(generator, (struct target){.kind = TARGET_LOOP, .is_divergent = is_divergent});
    generator->wants_uniform = is_uniform;
    if (form == 1)
        write_line(generator, plain_int, "} while (++c%u < %s);", name, bound);
    else
        write_line(generator, plain_int, "}");
    /* A counter declared before its loop stays in scope, and tells when each lane left. */
    generator->variable_count -= form > 1;
}

/* The work-items share a range between them, so the counter is linear while it lasts. */
static void write_strided_loop(struct generator *generator) {
    unsigned name = generator->next_name++;
    write_line(generator, plain_int,
               "for (%s w%u = id; w%u < $k * 40 + small; w%u += ITEMS + 128) {",
               one_in(generator, 2) ? "int" : "size_t", name, name, name);
    add_variable(generator, plain_int, "ints[w%u]", name)->is_read_only = true;
    add_variable(generator, (struct type){UCHAR, 1}, "bytes[3 * w%u + 1]", name)->is_read_only =
        true;
    write_body(generator, (struct target){.kind = TARGET_LOOP, .is_divergent = true});
    generator->variable_count -= 2;
    write_line(generator, plain_int, "}");
}

static void write_switch(struct generator *generator) {
    struct target target = {.kind = TARGET_SWITCH, .is_divergent = choose_divergence(generator)};
    unsigned cases = 2 + pick(generator, 3), default_case = pick(generator, cases + 2);
    unsigned first = pick(generator, 5);
    write_line(generator, plain_int, "switch ((uint)$i %% 5) {");
    for (unsigned i = 0; i < cases; i++) {
        if (i == default_case)
            write_line(generator, plain_int, "default: {");
        else
            write_line(generator, plain_int, "case %u: {", (first + 2 * i) % 5);
        write_body(generator, target);
        write_line(generator, plain_int, one_in(generator, 3) ? "}" : "} break;");
    }
    write_line(generator, plain_int, "}");
}

static void write_forward_goto(struct generator *generator) {
    struct target target = {TARGET_LABEL, generator->next_name++,
                            generator->is_divergent || !one_in(generator, 3)};
    write_line(generator, plain_int, "{");
    write_body(generator, target);
    write_line(generator, plain_int, "} skip%u:;", target.label);
}

static void write_backward_goto(struct generator *generator) {
    unsigned name = generator->next_name++;
    bool is_divergent = choose_divergence(generator);
    write_line(generator, plain_int, "int c%u = 0; again%u: {", name, name);
    generator->loop_depth++;
    write_nested(generator, is_divergent);
    generator->loop_depth--;
    generator->wants_uniform = !is_divergent;
    write_line(generator, plain_int, "} if (++c%u < 3 && $c) goto again%u;", name, name);
}

/* A loop with two entries. */
static void write_goto_into_loop(struct generator *generator) {
    struct target target = {.kind = TARGET_LOOP, .is_divergent = true};
    unsigned name = generator->next_name++;
    write_line(generator, plain_int,
               "int c%u = 0; if ($c) goto inside%u; for (; c%u < 3; c%u++) {{", name, name, name,
               name);
    write_body(generator, target);
    write_line(generator, plain_int, "} inside%u: {", name);
    write_body(generator, target);
    write_line(generator, plain_int, "}}");
}

void write_return(struct generator *generator) {
    if (generator->function)
        write_line(generator, generator->function->result,
                   "return hash %% 3 ? ($t)(hash %% 251) : $e;");
    else
        write_line(generator, plain_int, "{ hashes[id] = hash; return; }");
}

static void write_jump(struct generator *generator) {
    unsigned index =
        generator->target_count - 1 - pick(generator, 1 + pick(generator, generator->target_count));
    const struct target *target = &generator->targets[index];
    bool may_break = true, may_continue = target->kind == TARGET_LOOP;
    for (unsigned i = index + 1; i < generator->target_count; i++) {
        may_continue &= generator->targets[i].kind != TARGET_LOOP;
        may_break &= generator->targets[i].kind == TARGET_LABEL;
    }
    bool is_named = target->kind == TARGET_LABEL || target->kind == TARGET_RETURN;
    if ((generator->is_divergent && !target->is_divergent) ||
        !(is_named || may_break || may_continue))
        return;
    generator->wants_uniform = !target->is_divergent || one_in(generator, 4);
    write_line(generator, plain_int,
               target->kind == TARGET_RETURN ? "if ($c && $c) {" : "if ($c) {");
    generator->depth++;
    if (target->kind == TARGET_RETURN)
        write_return(generator);
    else if (target->kind == TARGET_LABEL)
        write_line(generator, plain_int, "goto skip%u;", target->label);
    else
        write_line(generator, plain_int,
                   may_continue && (!may_break || one_in(generator, 2)) ? "continue;" : "break;");
    generator->depth--;
    write_line(generator, plain_int, "}");
}

static void write_call(struct generator *generator) {
    if (generator->helper_count == 0)
        return;
    unsigned index = pick(generator, generator->helper_count), name = generator->next_name++;
    const struct helper *helper = &generator->helpers[index];
    if (helper->has_barriers && generator->is_divergent)
        return;
    write_line(generator, helper->pointee, "$t out%u = $e;", name);
    indent(generator);
    write_type(generator, helper->result);
    fprintf(generator->output, " v%u = helper%u(SHARED, &out%u, ", name, index, name);
    write_pattern(generator, helper->value, "$e);\n");
    add_variable(generator, helper->pointee, "out%u", name)->is_private = true;
    add_variable(generator, helper->result, "v%u", name)->is_private = true;
}

static void write_atomic(struct generator *generator) {
    static const char *const updates[] = {"add(&counts[0", "xor(&counts[4", "min(&counts[8",
                                          "max(&counts[12", "sub(&counts[0"};
    struct type type = {UINT, 1};
    if (generator->has_barriers && one_in(generator, 2))
        write_line(generator, type, "atomic_add(&sums[$i & 3], $e);");
    else
        write_line(generator, type, "atomic_%s + ($i & 3)], $e);",
                   updates[pick(generator, COUNT_OF(updates))]);
}

static void write_exchange(struct generator *generator) {
    if (!generator->has_barriers || generator->is_divergent)
        return;
    const char *place = one_in(generator, 2) ? "place" : "GROUP_SIZE - 1 - place";
    write_line(generator, (struct type){UINT, 1},
               "{ uint sent = $e; bool sends = $c || $c; SYNC; if (sends) tile[%s] = sent; SYNC; }",
               place);
}

/* Two parts of the group meet at the same barriers, but in different turns of a loop. */
static void write_parted_exchange(struct generator *generator) {
    if (!generator->has_barriers || generator->is_divergent || !one_in(generator, 3))
        return;
    write_line(generator, (struct type){UINT, 1},
               "for (int turn = 0; turn <= min(small + 1, 1); turn++) { uint sent = $e + 1; "
               "if (turn != (get_local_id(%u) & 1)) continue; "
               "SYNC; tile[place] = sent; SYNC; hash += tile[GROUP_SIZE - 1 - place]; SYNC; }",
               pick(generator, generator->dimensions));
}

static void write_generic_read(struct generator *generator) {
    if (!generator->is_3_0)
        return;
    write_line(generator, (struct type){UINT, 1},
               "{ uint own[2] = {$e, $e}, *from = own + ($i & 1); if ($c) from = %s; "
               "if ($c) from = (uint *)ints + id; if (to_private(from)) ++*from; hash += *from + "
               "own[0]; }",
               generator->has_barriers ? "tile + place" : "own");
}

static void write_ordered_atomic(struct generator *generator) {
    if (generator->is_3_0)
        write_line(generator, (struct type){UINT, 1},
                   "{ atomic_uint *sum = (atomic_uint *)counts + ($i & 3); uint more = $e, old = "
                   "atomic_load(sum); "
                   "while (!atomic_compare_exchange_weak(sum, &old, old + more)); }");
}

static void write_collective(struct generator *generator) {
    static const char *const functions[] = {"reduce_add", "reduce_min", "scan_inclusive_max",
                                            "scan_exclusive_add", "any"};
    if (generator->is_3_0 && generator->has_barriers && !generator->is_divergent)
        write_line(generator, (struct type){one_in(generator, 2) ? INT : ULONG, 1},
                   "hash += work_group_%s(($t)$e);",
                   functions[pick(generator, COUNT_OF(functions))]);
}

static const struct statement_kind {
    void (*write)(struct generator *generator);
    unsigned weight;
    bool nests, loops;
} kinds[] = {
    {write_declaration, 8, false, false},  {write_array, 2, false, false},
    {write_struct, 1, false, false},       {write_pointer, 1, false, false},
    {write_assignment, 16, false, false},  {write_jump, 7, false, false},
    {write_call, 5, false, false},         {write_atomic, 2, false, false},
    {write_exchange, 8, false, false},     {write_if, 7, true, false},
    {write_switch, 2, true, false},        {write_forward_goto, 1, true, false},
    {write_loop, 7, true, true},           {write_backward_goto, 1, true, true},
    {write_goto_into_loop, 1, true, true}, {write_strided_loop, 2, true, true},
    {write_union, 1, false, false},        {write_parted_exchange, 2, false, false},
    {write_generic_read, 3, false, false}, {write_ordered_atomic, 1, false, false},
    {write_collective, 6, false, false},
};

static const struct statement_kind *pick_kind(struct generator *generator) {
    enum { LARGEST_WEIGHT = 16 };
    for (;;) {
        const struct statement_kind *kind = &kinds[pick(generator, COUNT_OF(kinds))];
        bool may_nest = generator->depth < MAX_DEPTH && generator->statements_left > 0;
        if (pick(generator, LARGEST_WEIGHT) < kind->weight && (may_nest || !kind->nests) &&
            (generator->loop_depth < MAX_LOOP_DEPTH || !kind->loops))
            return kind;
    }
}

static void mix_into_hash(struct generator *generator, const struct variable *variable) {
    bool is_real = number_types[variable->type.scalar].is_real;
    indent(generator);
    fputs(is_real ? "hash = hash * 31 + convert_long_sat(4096 * " : "hash = hash * 31 + (",
          generator->output);
    write_access(generator, variable);
    write_swizzle(generator, variable->type.width, 1);
    fputs(");\n", generator->output);
}

void write_statements(struct generator *generator, unsigned count) {
    unsigned outer_variables = generator->variable_count;
    generator->depth++;
    for (unsigned i = 0; i < count && (i == 0 || generator->statements_left > 0); i++) {
        generator->statements_left--;
        pick_kind(generator)->write(generator);
    }
    for (unsigned i = outer_variables; i < generator->variable_count; i++)
        mix_into_hash(generator, &generator->variables[i]);
    generator->depth--;
    generator->variable_count = outer_variables;
}
