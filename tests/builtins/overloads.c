/* Which names are built-ins, and which overload a call gets. */
#include "compiler/builtins/table.h"
#include "tests/check.h"

#define VECTOR(name, count)                                                                        \
    { .element = ELEMENT_##name, .width = (count) }
#define ONE(name) VECTOR(name, 1)
#define POINTER(where, name, ...)                                                                  \
    { .element = ELEMENT_##name, .is_pointer = true, .space = SPACE_##where, .width = __VA_ARGS__ }

static const struct call {
    const char *name;
    const char *result; /* NULL if the call is an error */
    struct builtin_type arguments[3];
} calls[] = {
    {"max", "char", {ONE(CHAR), ONE(CHAR)}},
    {"max", "int", {ONE(UCHAR), ONE(INT)}},
    {"max", "int", {ONE(CHAR), ONE(USHORT)}},
    {"max", "ulong", {ONE(ULONG), ONE(INT)}},
    {"max", "short4", {VECTOR(SHORT, 4), ONE(INT)}},
    {"max", NULL, {VECTOR(INT, 4), VECTOR(UINT, 4)}},
    {"max", NULL, {VECTOR(INT, 4), VECTOR(INT, 2)}},
    {"max", NULL, {ONE(INT)}},
    {"clamp", "float", {ONE(FLOAT), ONE(INT), ONE(INT)}},
    {"clamp", "float3", {VECTOR(FLOAT, 3), ONE(DOUBLE), ONE(DOUBLE)}},
    {"pow", "float", {ONE(FLOAT), ONE(INT)}},
    {"pow", "double", {ONE(FLOAT), ONE(DOUBLE)}},
    {"sqrt", "float", {ONE(INT)}},
    {"sqrt", NULL, {VECTOR(INT, 2)}},
    {"native_sqrt", "float", {ONE(DOUBLE)}},
    {"abs", "uchar8", {VECTOR(CHAR, 8)}},
    {"mul24", "int", {ONE(SHORT), ONE(UCHAR)}},
    {"mul24", "uint", {ONE(UINT), ONE(INT)}},
    {"upsample", "long", {ONE(INT), ONE(UINT)}},
    {"isless", "int", {ONE(DOUBLE), ONE(DOUBLE)}},
    {"isless", "long2", {VECTOR(DOUBLE, 2), VECTOR(DOUBLE, 2)}},
    {"select", "float", {ONE(FLOAT), ONE(FLOAT), ONE(BOOL)}},
    {"select", "float4", {ONE(FLOAT), ONE(FLOAT), VECTOR(UINT, 4)}},
    {"select", NULL, {VECTOR(FLOAT, 4), VECTOR(FLOAT, 4), VECTOR(SHORT, 4)}},
    {"dot", NULL, {VECTOR(FLOAT, 8), VECTOR(FLOAT, 8)}},
    {"cross", NULL, {VECTOR(FLOAT, 2), VECTOR(FLOAT, 2)}},
    {"shuffle", "char2", {VECTOR(CHAR, 16), VECTOR(UCHAR, 2)}},
    {"shuffle", NULL, {VECTOR(CHAR, 3), VECTOR(UCHAR, 2)}},
    {"convert_uchar4_sat_rtp", "uchar4", {VECTOR(DOUBLE, 4)}},
    {"convert_int4", NULL, {VECTOR(FLOAT, 2)}},
    {"vload8", "short8", {ONE(INT), POINTER(CONSTANT, SHORT, 1)}},
    {"vload4", NULL, {ONE(INT), POINTER(GLOBAL, VOID, 1)}},
    {"vstore4", "void", {VECTOR(INT, 4), ONE(INT), POINTER(GLOBAL, INT, 4)}},
    {"vstore4", NULL, {VECTOR(INT, 4), ONE(INT), POINTER(CONSTANT, INT, 1)}},
    {"vstore4", NULL, {VECTOR(INT, 4), ONE(INT), POINTER(GLOBAL, INT, 1, .is_const = true)}},
    {"fract", "float", {ONE(DOUBLE), POINTER(PRIVATE, FLOAT, 1)}},
    {"atomic_add", "uint", {POINTER(LOCAL, UINT, 1), ONE(INT)}},
    {"atomic_add", NULL, {POINTER(PRIVATE, INT, 1), ONE(INT)}},
    {"atom_max", "long", {POINTER(GLOBAL, LONG, 1), ONE(INT)}},
    {"read_imageui", "uint4", {ONE(IMAGE_3D), ONE(SAMPLER), VECTOR(FLOAT, 4)}},
    {"read_imagef", NULL, {ONE(IMAGE_1D_BUFFER), ONE(SAMPLER), ONE(INT)}},
    {"write_imagef", NULL, {ONE(IMAGE_2D), VECTOR(INT, 2), VECTOR(FLOAT, 4)}},
};

static const struct builtin_scope user = {120, false, 8, false};

static void test_names(void) {
    static const char *const unknown[] = {"vload",
                                          "vload5",
                                          "vload1",
                                          "vload_half_rte",
                                          "convert_",
                                          "convert_half",
                                          "convert_int32",
                                          "convert_float_sat",
                                          "convert_int_rte_sat",
                                          "sine",
                                          "__sinh",
                                          "native_tanh"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        CHECK(builtin_find(unknown[i], user) == NULL);
    CHECK(builtin_find("__sinh", (struct builtin_scope){120, true, 8, false}) != NULL);
    CHECK(builtin_find("popcount", user) != NULL);
    CHECK(builtin_find("popcount", (struct builtin_scope){110, false, 8, false}) == NULL);
}

static void test_call(struct arena *arena, const struct call *call) {
    size_t count = 0;
    while (count < COUNT_OF(call->arguments) && call->arguments[count].width > 0)
        count++;
    const struct builtin *builtin = builtin_find(call->name, user);
    CHECK(builtin != NULL);
    struct builtin_overload overload;
    const char *problem =
        builtin_resolve(arena, builtin, call->name, user, call->arguments, count, &overload);
    if (!call->result) {
        CHECK_CONTAINS(problem, call->name);
        return;
    }
    struct text outcome = {.arena = arena};
    text_format(&outcome, "%s gives ", call->name);
    if (problem)
        text_add(&outcome, problem);
    else
        builtin_add_type(&outcome, overload.result);
    text_add(&outcome, ".");
    CHECK_CONTAINS(outcome.data, arena_format(arena, "gives %s.", call->result));
}

static void test_every_row_has_its_source(struct arena *arena) {
    for (const struct builtin *const *table = builtin_tables; *table; table++) {
        for (const struct builtin *row = *table; row->name; row++) {
            struct builtin_overload overload = {
                .builtin = row,
                .choice = {.element = ELEMENT_INT, .width = 1},
                .parameter_count = 1,
                .function_name = "instance",
            };
            if (!row->emit)
                CHECK_CONTAINS(builtin_source(arena, row->name, &overload), " instance(");
        }
    }
}

int main(void) {
    static jmp_buf escape;
    static struct arena arena = {.escape = &escape};
    if (setjmp(escape) != 0)
        return 1;
    test_names();
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        test_call(&arena, &calls[i]);
    test_every_row_has_its_source(&arena);
    arena_release(&arena);
    return 0;
}
