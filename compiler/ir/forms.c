#include "compiler/ir/forms.h"

#include "compiler/ir/scalar.h"

#include <pthread.h>

#define TYPE_flag IR_BOOL
#define TYPE_u32 IR_I32
#define TYPE_u64 IR_I64
#define TYPE_f32 IR_F32
#define TYPE_f64 IR_F64

const struct ir_form ir_forms[FORM_COUNT] = {
#define FORM(name, opcode, style, count, result, first, rest, expression)                          \
    {#name, #expression, IR_##opcode, FORM_STYLE_##style, TYPE_##result, TYPE_##first},
#include "compiler/ir/forms.def"
#undef FORM
#define MATH(opcode, function, ...)                                                                \
    {#opcode "_f32", NULL, IR_##opcode, FORM_STYLE_LIBRARY, IR_F32, IR_F32},                       \
        {#opcode "_f64", NULL, IR_##opcode, FORM_STYLE_LIBRARY, IR_F64, IR_F64},
#include "compiler/ir/math.def"
#undef MATH
};

/* The table above by opcode, result and first operand: one more than the row's index. */
static uint16_t rows[IR_OPCODE_COUNT][IR_POINTER][IR_POINTER];
static pthread_once_t rows_once = PTHREAD_ONCE_INIT;

static void index_rows(void) {
    for (unsigned i = 0; i < FORM_COUNT; i++)
        rows[ir_forms[i].opcode][ir_forms[i].result][ir_forms[i].first_operand] = (uint16_t)(i + 1);
}

static enum ir_type as_number(enum ir_type type) {
    return type == IR_POINTER ? IR_I64 : type;
}

const struct ir_form *ir_form_of(const struct ir_node *node) {
    if (!node->operands[0])
        return NULL;
    pthread_once(&rows_once, index_rows);
    enum ir_opcode opcode = node->opcode == IR_OFFSET ? IR_ADD : node->opcode;
    unsigned row = rows[opcode][as_number(node->type)][as_number(node->operands[0]->type)];
    return row ? &ir_forms[row - 1] : NULL;
}

static bool is_name_character(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

const char *ir_next_operand(const char *expression, const char *at) {
    while (*at && (*at < 'a' || *at > 'c' || is_name_character(at[1]) ||
                   (at > expression && is_name_character(at[-1]))))
        at++;
    return at;
}

#define DECODE_flag(bits) ((flag)(bits))
#define DECODE_u32(bits) ((u32)(bits))
#define DECODE_u64(bits) (bits)
#define DECODE_f32(bits) f32_from_bits((u32)(bits))
#define DECODE_f64(bits) f64_from_bits(bits)
#define ENCODE_flag(value) (value)
#define ENCODE_u32(value) (value)
#define ENCODE_u64(value) (value)
#define ENCODE_f32(value) f32_to_bits(value)
#define ENCODE_f64(value) f64_to_bits(value)

#define FORM(name, opcode, style, count, result, first, rest, expression)                          \
    static uint64_t evaluate_##name(const uint64_t operands[3]) {                                  \
        first a = DECODE_##first(operands[0]);                                                     \
        __attribute__((unused)) rest b = DECODE_##rest(operands[1]);                               \
        __attribute__((unused)) rest c = DECODE_##rest(operands[2]);                               \
        return ENCODE_##result((result)(expression));                                              \
    }
#include "compiler/ir/forms.def"
#undef FORM

uint64_t ir_evaluate(const struct ir_form *form, const uint64_t operands[3]) {
    static uint64_t (*const evaluators[])(const uint64_t operands[3]) = {
#define FORM(name, ...) evaluate_##name,
#include "compiler/ir/forms.def"
#undef FORM
    };
    return evaluators[form - ir_forms](operands);
}
