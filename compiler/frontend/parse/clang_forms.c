/* _Generic, and those of clang's built-ins that are syntax more than functions. Each reader starts
 * at the opening parenthesis. */
#include "compiler/frontend/parse/parser.h"

#include <string.h>

struct form {
    struct parser *parser;
    struct checker *checker;
    const char *name;
    struct location at;
    enum element_kind element;
};

static _Noreturn void fail_form(const struct form *form, const char *wanted) {
    fail(form->checker->diagnostics, form->at, "'%s' takes %s", form->name, wanted);
}

static struct expression **parse_values(const struct form *form, size_t fewest, size_t most) {
    size_t count = 0;
    struct expression **values = parse_arguments(form->parser, &count);
    if (count < fewest || count > most)
        fail_form(form, count < fewest ? "more arguments" : "fewer arguments");
    for (size_t i = 0; i < count; i++)
        values[i] = check_value(form->checker, values[i]);
    return values;
}

static struct expression *number(const struct form *form, enum element_kind element,
                                 uint64_t bits) {
    return new_constant(form->checker, scalar_of(element), bits, form->at);
}

static struct expression *apply(const struct form *form, enum token_kind operation,
                                struct expression *left, struct expression *right) {
    return check_binary(form->checker, &(struct token){.kind = operation, .at = form->at}, left,
                        right);
}

/* Hints */

static struct expression *nothing(const struct form *form) {
    return check_cast(form->checker, number(form, ELEMENT_INT, 0), scalar_of(ELEMENT_VOID),
                      form->at);
}

static struct expression *parse_assumption(const struct form *form) {
    expect_token(form->parser, TOKEN_OPEN_PAREN);
    parse_unevaluated(form->parser, parse_assignment);
    expect_token(form->parser, TOKEN_CLOSE_PAREN);
    return nothing(form);
}

static struct expression *parse_hint(const struct form *form) {
    size_t count = 0;
    struct expression **operands = parse_arguments(form->parser, &count), *all = nothing(form);
    while (count > 0)
        all = check_comma(form->checker, operands[--count], all, form->at);
    return all;
}

static struct expression *parse_first_operand(const struct form *form) {
    size_t count = 0;
    struct expression **operands = parse_arguments(form->parser, &count);
    if (count == 0)
        fail_form(form, "more arguments");
    struct expression *first = check_value(form->checker, operands[0]);
    for (size_t i = 1; i < count; i++)
        if (!operands[i]->is_constant)
            first = check_comma(form->checker, operands[i], first, form->at);
    return first;
}

static struct expression *parse_expectation(const struct form *form) {
    struct expression *value = parse_first_operand(form);
    /* So that a condition is still plainly one. */
    if (is_widened_bool(value))
        value = value->left;
    return check_conversion(form->checker, value, scalar_of(ELEMENT_LONG));
}

static struct expression *parse_load(const struct form *form) {
    return check_value(form->checker,
                       check_dereference(form->checker, parse_values(form, 1, 1)[0], form->at));
}

static struct expression *parse_store(const struct form *form) {
    struct expression **values = parse_values(form, 2, 2);
    return check_assignment(form->checker, &(struct token){.kind = TOKEN_ASSIGN, .at = form->at},
                            check_dereference(form->checker, values[1], form->at), values[0]);
}

/* Constants */

static struct expression *parse_infinity(const struct form *form) {
    parse_values(form, 0, 0);
    return number(form, form->element,
                  form->element == ELEMENT_FLOAT ? 0x7f800000 : 0x7ffULL << 52);
}

static struct expression *parse_nan(const struct form *form) {
    parse_values(form, 1, 1);
    return number(form, form->element,
                  form->element == ELEMENT_FLOAT ? 0x7fc00000 : 0xfffULL << 51);
}

static struct expression *parse_constant_test(const struct form *form) {
    expect_token(form->parser, TOKEN_OPEN_PAREN);
    struct expression *operand = parse_unevaluated(form->parser, parse_assignment);
    expect_token(form->parser, TOKEN_CLOSE_PAREN);
    return number(form, ELEMENT_INT, check_value(form->checker, operand)->is_constant);
}

static struct expression *parse_offset(const struct form *form) {
    struct parser *parser = form->parser;
    struct checker *checker = form->checker;
    expect_token(parser, TOKEN_OPEN_PAREN);
    const struct type *pointer = pointer_to(checker, parse_type_name(parser));
    expect_token(parser, TOKEN_COMMA);
    struct expression *place =
        check_dereference(checker, new_constant(checker, pointer, 0, form->at), form->at);
    do {
        place = check_member(checker, place, expect_token(parser, TOKEN_IDENTIFIER));
        while (accept_token(parser, TOKEN_OPEN_BRACKET)) {
            place = check_index(checker, place, parse_expression(parser), form->at);
            expect_token(parser, TOKEN_CLOSE_BRACKET);
        }
    } while (accept_token(parser, TOKEN_DOT));
    expect_token(parser, TOKEN_CLOSE_PAREN);
    return check_cast(checker, check_address(checker, place, form->at), size_type(checker),
                      form->at);
}

/* Choices */

static bool are_compatible(const struct type *a, const struct type *b) {
    if (!types_equal(a, b))
        return false;
    for (; is_pointer(a); a = a->target, b = b->target)
        if (a->target->qualifiers.is_const != b->target->qualifiers.is_const ||
            a->target->qualifiers.is_volatile != b->target->qualifiers.is_volatile)
            return false;
    return true;
}

static struct expression *parse_type_test(const struct form *form) {
    expect_token(form->parser, TOKEN_OPEN_PAREN);
    const struct type *first = parse_type_name(form->parser);
    expect_token(form->parser, TOKEN_COMMA);
    const struct type *second = parse_type_name(form->parser);
    expect_token(form->parser, TOKEN_CLOSE_PAREN);
    return number(form, ELEMENT_INT, are_compatible(first, second));
}

/* At the closing parenthesis: goes back to read the chosen operand. It may be a function's name. */
static struct expression *parse_chosen(struct parser *parser, const struct token *chosen) {
    expect_token(parser, TOKEN_CLOSE_PAREN);
    const struct token *end = parser->token;
    bool is_name = chosen->kind == TOKEN_IDENTIFIER &&
                   (chosen[1].kind == TOKEN_COMMA || chosen[1].kind == TOKEN_CLOSE_PAREN);
    if (is_name && peek(parser, TOKEN_OPEN_PAREN))
        return parse_call(parser, chosen);
    parser->token = chosen;
    struct expression *result = parse_assignment(parser);
    if (!peek(parser, TOKEN_COMMA))
        expect_token(parser, TOKEN_CLOSE_PAREN);
    parser->token = end;
    return result;
}

static struct expression *parse_choice(const struct form *form) {
    struct parser *parser = form->parser;
    expect_token(parser, TOKEN_OPEN_PAREN);
    bool holds = parse_integer_constant(parser) != 0;
    const struct token *first = expect_token(parser, TOKEN_COMMA) + 1;
    skip_item(parser);
    const struct token *second = expect_token(parser, TOKEN_COMMA) + 1;
    skip_item(parser);
    return parse_chosen(parser, holds ? first : second);
}

static struct expression *parse_generic_selection(const struct form *form) {
    struct parser *parser = form->parser;
    expect_token(parser, TOKEN_OPEN_PAREN);
    const struct type *type = parse_unevaluated(parser, parse_assignment)->type;
    if (type->kind == TYPE_ARRAY)
        type = pointer_to(form->checker, type->target);
    const struct token *chosen = NULL, *otherwise = NULL;
    while (accept_token(parser, TOKEN_COMMA)) {
        const struct type *offered =
            accept_token(parser, TOKEN_DEFAULT) ? NULL : parse_type_name(parser);
        expect_token(parser, TOKEN_COLON);
        if (!offered)
            otherwise = parser->token;
        else if (!chosen && !offered->qualifiers.is_const && !offered->qualifiers.is_volatile &&
                 are_compatible(offered, type))
            chosen = parser->token;
        skip_item(parser);
    }
    if (!chosen && !otherwise)
        fail(form->checker->diagnostics, form->at, "_Generic has no case for '%s'",
             show_type(form->checker, type));
    return parse_chosen(parser, chosen ? chosen : otherwise);
}

/* Vectors */

/* Reads (value, type). */
static struct expression *parse_value_and_type(const struct form *form, const struct type **type) {
    expect_token(form->parser, TOKEN_OPEN_PAREN);
    struct expression *value = check_value(form->checker, parse_assignment(form->parser));
    expect_token(form->parser, TOKEN_COMMA);
    *type = parse_type_name(form->parser);
    expect_token(form->parser, TOKEN_CLOSE_PAREN);
    if (!is_arithmetic(*type) || (*type)->element == ELEMENT_BOOL)
        fail_form(form, "an arithmetic type");
    *type = basic_type((*type)->element, (*type)->width);
    return value;
}

static struct expression *parse_reinterpretation(const struct form *form) {
    const struct type *type;
    struct expression *value = parse_value_and_type(form, &type);
    return check_reinterpretation(form->checker, value, type, form->at);
}

static struct expression *parse_vector_conversion(const struct form *form) {
    const struct type *type;
    struct expression *value = parse_value_and_type(form, &type);
    if (!is_vector(type) || value->type->width != type->width)
        fail_form(form, "a vector, and a type of as many components");
    return convert_value(form->checker, value, type);
}

static struct expression *parse_shuffle(const struct form *form) {
    struct checker *checker = form->checker;
    size_t count = 0;
    struct expression **operands = parse_arguments(form->parser, &count), *again[2];
    if (count < 2 || !is_vector_width(count - 2) || !is_vector(operands[0]->type) ||
        !types_equal(operands[0]->type, operands[1]->type))
        fail_form(form, "two vectors of one type, and 2, 3, 4, 8 or 16 indices");
    for (size_t i = 0; i < 2; i++) {
        operands[i] = check_value(checker, operands[i]);
        again[i] = save_value(checker, &operands[i]);
    }
    int64_t width = operands[0]->type->width;
    for (size_t i = 2; i < count; i++) {
        int64_t index = require_integer(checker, operands[i]);
        if (index < -1 || index >= 2 * width)
            fail_form(form, "indices within its two vectors, or -1");
        uint8_t component = index < 0 ? 0 : (uint8_t)(index % width);
        operands[i] = select_components(checker, again[index >= width], &component, 1, form->at);
    }
    const struct type *type = basic_type(operands[0]->type->element, (unsigned)count - 2);
    struct expression *result =
        check_vector(checker, type, operands + 2, count - 2, false, form->at);
    return check_comma(checker, check_comma(checker, operands[0], operands[1], form->at), result,
                       form->at);
}

/* Memory */

static uint64_t part_size(const struct type *type) {
    type = innermost_type(type);
    return type->record ? smaller_of(larger_of(type->record->alignment, 1), sizeof(uint32_t))
                        : element_size(type);
}

static struct expression *point_to(const struct form *form, struct expression *pointer,
                                   enum element_kind element) {
    struct qualifiers qualifiers = pointer->type->target->qualifiers;
    qualifiers.is_volatile = false;
    const struct type *target =
        qualified_type(form->checker->arena, scalar_of(element), qualifiers);
    return convert_value(form->checker, pointer, pointer_to(form->checker, target));
}

/* The first `pointer_count` of three operands are pointers, and the last is a size. */
static struct expression *call_on_words(const struct form *form, const char *helper,
                                        size_t pointer_count, uint64_t largest_word) {
    struct expression **values = parse_values(form, 3, 3);
    uint64_t word = 1;
    for (size_t i = 0; i < pointer_count; i++) {
        if (!is_pointer(values[i]->type))
            fail_form(form, pointer_count == 1 ? "a pointer first" : "two pointers first");
        word = larger_of(word, smaller_of(part_size(values[i]->type->target), largest_word));
    }
    int64_t size;
    if (!fold_integer(form->checker, values[2], &size))
        size = 1;
    while ((uint64_t)size % word != 0)
        word /= 2;
    /* Each size has a signed element and then an unsigned one. */
    for (size_t i = 0; i < pointer_count; i++)
        values[i] = point_to(form, values[i], ELEMENT_UCHAR + 2 * __builtin_ctzll(word));
    struct expression *result = call_helper(form->checker, helper, form->at, values, 3);
    return is_pointer(result->type) ? point_to(form, result, ELEMENT_VOID) : result;
}

static struct expression *parse_memory_copy(const struct form *form) {
    return call_on_words(form, "__memcpy", 2, sizeof(uint64_t));
}

static struct expression *parse_memory_move(const struct form *form) {
    return call_on_words(form, "__memmove", 2, sizeof(uint64_t));
}

static struct expression *parse_memory_fill(const struct form *form) {
    return call_on_words(form, "__memset", 1, sizeof(uint64_t));
}

static struct expression *parse_memory_comparison(const struct form *form) {
    return call_on_words(form, "__memcmp", 2, 1);
}

/* NULL before 2.0, which does not have the function. */
static struct expression *narrow_pointer(const struct form *form, enum address_space space,
                                         const char *test) {
    struct checker *checker = form->checker;
    if (!is_2_0_or_later(form->parser))
        return NULL;
    struct expression **pointer = parse_values(form, 1, 1);
    if (!is_pointer((*pointer)->type) ||
        (*pointer)->type->target->qualifiers.space == SPACE_CONSTANT)
        fail_form(form, "a pointer that is not to constant memory");
    struct qualifiers qualifiers = (*pointer)->type->target->qualifiers;
    qualifiers.space = space;
    const struct type *type =
        pointer_to(checker, requalified_type(checker->arena, (*pointer)->type->target, qualifiers));
    struct expression *again = convert_value(checker, save_value(checker, pointer), type);
    return check_conditional(checker, call_helper(checker, test, form->at, pointer, 1), again,
                             new_constant(checker, type, 0, form->at), form->at);
}

static struct expression *parse_to_global(const struct form *form) {
    return narrow_pointer(form, SPACE_GLOBAL, "__is_global");
}

static struct expression *parse_to_local(const struct form *form) {
    return narrow_pointer(form, SPACE_LOCAL, "__is_local");
}

static struct expression *parse_to_private(const struct form *form) {
    return narrow_pointer(form, SPACE_PRIVATE, "__is_private");
}

/* Checked arithmetic */

static struct expression *call_checked(const struct form *form, const char *helper) {
    struct checker *checker = form->checker;
    struct expression **values = parse_values(form, 3, 3);
    struct expression **halves = arena_array(checker->arena, 5, sizeof *halves);
    for (size_t i = 0; i < 2; i++) {
        if (form->element != ELEMENT_VOID)
            values[i] = check_conversion(checker, values[i], scalar_of(form->element));
        if (!is_scalar_integer(values[i]->type))
            fail_form(form, "two integers first");
        struct expression *again = save_value(checker, &values[i]),
                          *zero = number(form, ELEMENT_INT, 0);
        halves[2 * i] = values[i];
        halves[2 * i + 1] = apply(form, TOKEN_MINUS, zero, apply(form, TOKEN_LESS, again, zero));
    }
    halves[4] = values[2];
    return call_helper(checker, helper, form->at, halves, 5);
}

static struct expression *parse_checked_sum(const struct form *form) {
    return call_checked(form, "__add_overflow");
}

static struct expression *parse_checked_difference(const struct form *form) {
    return call_checked(form, "__sub_overflow");
}

static struct expression *parse_checked_product(const struct form *form) {
    return call_checked(form, "__mul_overflow");
}

struct expression *parse_clang_form(struct parser *parser, const struct token *name) {
    static const struct {
        const char *name;
        struct expression *(*parse)(const struct form *form);
        enum element_kind element;
    } forms[] = {
#define FORM(name, function, element) {name, function, ELEMENT_##element},
#include "compiler/frontend/clang_forms.def"
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (name->name->text[0] == forms[i].name[0] && !strcmp(name->name->text, forms[i].name))
            return forms[i].parse(&(struct form){parser, &parser->checker, forms[i].name, name->at,
                                                 forms[i].element});
    return NULL;
}
