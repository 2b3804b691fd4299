/* A form is a pure operation on particular types: a row of forms.def, or of math.def for F32 or
 * F64. Pointers count as I64. */
#ifndef MANYCL_COMPILER_IR_FORMS_H
#define MANYCL_COMPILER_IR_FORMS_H

#include "compiler/ir/ir.h"

enum ir_form_index {
#define FORM(name, ...) FORM_##name,
#include "compiler/ir/forms.def"
#undef FORM
#define MATH(opcode, function, ...) FORM_##opcode##_f32, FORM_##opcode##_f64,
#include "compiler/ir/math.def"
#undef MATH
    FORM_COUNT
};

enum ir_form_style { FORM_STYLE_PLAIN, FORM_STYLE_CALLED, FORM_STYLE_LIBRARY };

struct ir_form {
    const char *name;
    const char *expression; /* NULL for the library's */
    enum ir_opcode opcode;
    enum ir_form_style style;
    enum ir_type result, first_operand;
};

extern const struct ir_form ir_forms[FORM_COUNT];

/* NULL if the node is not an arithmetic operation, or its types do not suit its opcode. */
const struct ir_form *ir_form_of(const struct ir_node *node);

/* The next a, b or c in an expression from `at` on, or else the expression's end. */
const char *ir_next_operand(const char *expression, const char *at);

/* Computes a form that has an expression. Values are bits, extended with zeros. */
uint64_t ir_evaluate(const struct ir_form *form, const uint64_t operands[3]);

#endif
