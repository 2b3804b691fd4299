/* The atomics of OpenCL C 2.0, which take an order and a scope as C11's do.
 *
 * An ATOMIC of the IR is sequentially consistent, so it serves every order. A load or store is a
 * volatile one between fences, and so can still be one access for many lanes. */
#include "compiler/builtins/table.h"

/* As predefined.def has them. */
enum { ORDER_RELAXED = 0, ORDER_SEQUENTIAL = 5, SCOPE_WORK_GROUP = 1, SCOPE_DEVICE = 2 };

/* What is absent, or not a constant, is taken to be the strongest. */
static uint64_t argument_or(const struct primitive *call, unsigned index, uint64_t strongest) {
    bool is_known =
        index < call->overload->parameter_count && ir_is_constant(call->arguments[index]);
    return is_known ? call->arguments[index]->bits : strongest;
}

/* What the order at `index` and the scope after it ask for. A work-group is on one PE. */
static enum ir_fence_kind fence_kind(const struct primitive *call, unsigned index) {
    if (argument_or(call, index + 1, SCOPE_DEVICE) <= SCOPE_WORK_GROUP ||
        call->overload->choice.space == SPACE_LOCAL)
        return IR_FENCE_WITHIN_PE;
    return argument_or(call, index, ORDER_SEQUENTIAL) == ORDER_SEQUENTIAL
               ? IR_FENCE_FULL
               : IR_FENCE_ACQUIRE_RELEASE;
}

static void add_fence(const struct primitive *call, unsigned index, struct ir_fence fence) {
    if (argument_or(call, index, ORDER_SEQUENTIAL) != ORDER_RELAXED)
        ir_statement(call->builder, IR_FENCE)->fence = fence;
}

/* Only a store has to be kept from passing a later load. */
static void add_light_fence(const struct primitive *call, unsigned index) {
    enum ir_fence_kind kind = fence_kind(call, index);
    add_fence(call, index,
              (struct ir_fence){kind == IR_FENCE_FULL ? IR_FENCE_ACQUIRE_RELEASE : kind, true});
}

static struct ir_node *emit_fence(const struct primitive *call) {
    add_fence(call, 1, (struct ir_fence){fence_kind(call, 1), false});
    return NULL;
}

static struct ir_access access_through(const struct primitive *call, unsigned index,
                                       bool is_atomic) {
    uint8_t size = (uint8_t)(call->element->bits / 8);
    return (struct ir_access){.space = call->overload->parameters[index].space,
                              .size = size,
                              .is_volatile = is_atomic,
                              .part_count = 1,
                              .alignment = size,
                              .is_atomic = is_atomic};
}

static struct ir_node *emit_init(const struct primitive *call) {
    ir_store(call->builder, access_through(call, 0, false), call->arguments[0], call->arguments[1]);
    return NULL;
}

static struct ir_node *emit_load(const struct primitive *call) {
    if (fence_kind(call, 1) == IR_FENCE_FULL)
        add_light_fence(call, 1);
    struct ir_node *value = ir_load(call->builder, call->element->type,
                                    access_through(call, 0, true), call->arguments[0]);
    add_light_fence(call, 1);
    return value;
}

static void store_in_order(const struct primitive *call, struct ir_node *value, unsigned order) {
    add_light_fence(call, order);
    ir_store(call->builder, access_through(call, 0, true), call->arguments[0], value);
    if (fence_kind(call, order) == IR_FENCE_FULL)
        add_fence(call, order, (struct ir_fence){IR_FENCE_FULL, true});
}

static struct ir_node *emit_store(const struct primitive *call) {
    store_in_order(call, call->arguments[1], 2);
    return NULL;
}

static struct ir_node *emit_clear(const struct primitive *call) {
    store_in_order(call, ir_constant(call->builder, IR_I32, 0), 1);
    return NULL;
}

static struct ir_node *emit_test_and_set(const struct primitive *call) {
    struct ir_node *old =
        builtin_atomic(call, IR_ATOMIC_EXCHANGE, ir_constant(call->builder, IR_I32, 1), NULL);
    return ir_immediate(call->builder, IR_NOT_EQUAL, old, 0);
}

/* It compares bits, and never fails without cause. */
static struct ir_node *emit_compare_exchange(const struct primitive *call) {
    struct ir_builder *builder = call->builder;
    enum ir_type bits = builtin_elements[call->element->signed_element].type;
    struct ir_access access = access_through(call, 1, false);
    struct ir_node *expected = ir_load(builder, bits, access, call->arguments[1]);
    struct ir_node *found =
        builtin_atomic(call, IR_ATOMIC_COMPARE_EXCHANGE,
                       ir_convert(builder, IR_REINTERPRET, bits, call->arguments[2]), expected);
    struct ir_node *is_swapped = ir_binary(builder, IR_EQUAL, found, expected);
    struct ir_list *outer = builder->list;
    builder->list = &ir_if(builder, ir_unary(builder, IR_NOT, is_swapped))->body;
    ir_store(builder, access, call->arguments[1], found);
    builder->list = outer;
    return is_swapped;
}

enum { COUNTERS = INTS | LONGS, WORDS = COUNTERS | REALS, ROW = SCALAR | SINCE_2_0 };

// clang-format off
/* The plain form, and the explicit one without a scope and with one. */
#define FORMS(name, elements, function, detail, ...)                                               \
    {"atomic_" name, elements, ROW, {__VA_ARGS__}, EMIT_WITH(function, detail)},                   \
    {"atomic_" name "_explicit", elements, ROW, {__VA_ARGS__, INT_1}, EMIT_WITH(function, detail)},\
    {"atomic_" name "_explicit", elements, ROW, {__VA_ARGS__, INT_1, INT_1},                       \
     EMIT_WITH(function, detail)}
#define UPDATE(name, elements, kind)                                                               \
    FORMS(name, elements, builtin_emit_atomic_update, IR_ATOMIC_##kind, GEN, ATOM_OUT, GEN)
#define SWAP(name, ...)                                                                            \
    {"atomic_compare_exchange_" name, WORDS, ROW, {BOOL_1, ATOM_OUT, GEN_OUT, __VA_ARGS__},        \
     EMIT(emit_compare_exchange)}
#define SWAPS(name)                                                                                \
    SWAP(name, GEN),                                                                               \
    SWAP(name "_explicit", GEN, INT_1, INT_1),                                                     \
    SWAP(name "_explicit", GEN, INT_1, INT_1, INT_1)
// clang-format on

const struct builtin builtin_ordered_atomic_table[] = {
    {"atomic_init", WORDS, ROW, {NOTHING, ATOM_OUT, GEN}, EMIT(emit_init)},
    {"atomic_work_item_fence", NOT_GENERIC, ROW, {NOTHING, UINT_1, INT_1, INT_1}, EMIT(emit_fence)},
    FORMS("load", WORDS, emit_load, 0, GEN, ATOM_IN),
    FORMS("store", WORDS, emit_store, 0, NOTHING, ATOM_OUT, GEN),
    FORMS("flag_clear", ONLY(INT), emit_clear, 0, NOTHING, ATOM_OUT),
    FORMS("flag_test_and_set", ONLY(INT), emit_test_and_set, 0, BOOL_1, ATOM_OUT),
    FORMS("fetch_sub", COUNTERS, builtin_emit_atomic_subtraction, 0, GEN, ATOM_OUT, GEN),
    UPDATE("fetch_add", COUNTERS, ADD),
    UPDATE("fetch_and", COUNTERS, AND),
    UPDATE("fetch_or", COUNTERS, OR),
    UPDATE("fetch_xor", COUNTERS, XOR),
    UPDATE("fetch_min", COUNTERS, MINIMUM),
    UPDATE("fetch_max", COUNTERS, MAXIMUM),
    UPDATE("exchange", WORDS, EXCHANGE),
    SWAPS("strong"),
    SWAPS("weak"),
    {0},
};
