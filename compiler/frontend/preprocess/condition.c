/* Evaluates the expression of #if and #elif, in 64 bits (C99 6.10.1). */
#include "compiler/frontend/literals.h"
#include "compiler/frontend/preprocess/preprocessor.h"

struct number {
    uint64_t bits;
    bool is_unsigned;
};

struct evaluator {
    struct preprocessor *preprocessor;
    struct location at;
    struct token token;
    unsigned depth;
    unsigned unevaluated; /* within an operand that && || or ?: passes over */
};

static struct number evaluate_conditional(struct evaluator *evaluator);

static _Noreturn void fail_with(struct evaluator *evaluator, const char *problem) {
    fail(evaluator->preprocessor->diagnostics, evaluator->at, "%s in the condition", problem);
}

static struct token advance(struct evaluator *evaluator) {
    struct token token = evaluator->token;
    evaluator->token = next_expanded(evaluator->preprocessor);
    return token;
}

static void deepen(struct evaluator *evaluator) {
    check_limit(evaluator->preprocessor->diagnostics, evaluator->at, LIMIT_NESTING,
                ++evaluator->depth);
}

static struct number truth(bool holds) {
    return (struct number){holds, false};
}

static struct number evaluate_defined(struct evaluator *evaluator) {
    struct preprocessor *preprocessor = evaluator->preprocessor;
    struct token name = next_unexpanded(preprocessor);
    bool is_enclosed = name.kind == TOKEN_OPEN_PAREN;
    if (is_enclosed)
        name = next_unexpanded(preprocessor);
    if (name.kind != TOKEN_IDENTIFIER ||
        (is_enclosed && next_unexpanded(preprocessor).kind != TOKEN_CLOSE_PAREN))
        fail_with(evaluator, "'defined' needs the name of a macro");
    advance(evaluator);
    return truth(find_macro(preprocessor, name.name) != NULL);
}

static struct number evaluate_primary(struct evaluator *evaluator) {
    struct diagnostics *diagnostics = evaluator->preprocessor->diagnostics;
    if (token_is_word(&evaluator->token, "defined"))
        return evaluate_defined(evaluator);
    struct token token = advance(evaluator);
    if (token.kind == TOKEN_IDENTIFIER)
        return truth(token_is_word(&token, "true"));
    if (token.kind == TOKEN_CHARACTER)
        return (struct number){(uint64_t)read_character_literal(diagnostics, &token), false};
    if (token.kind == TOKEN_NUMBER) {
        struct literal literal = read_number(diagnostics, &token, false);
        if (literal.element >= ELEMENT_FLOAT)
            fail_with(evaluator, "a floating-point number is not allowed");
        bool has_suffix = false;
        for (const char *c = token.name->text; *c; c++)
            has_suffix |= *c == 'u' || *c == 'U';
        return (struct number){literal.bits, has_suffix || literal.bits > INT64_MAX};
    }
    if (token.kind != TOKEN_OPEN_PAREN)
        fail_with(evaluator, "expected a value");
    struct number value = evaluate_conditional(evaluator);
    if (advance(evaluator).kind != TOKEN_CLOSE_PAREN)
        fail_with(evaluator, "expected ')'");
    return value;
}

static struct number evaluate_unary(struct evaluator *evaluator) {
    enum token_kind kind = evaluator->token.kind;
    if (kind != TOKEN_PLUS && kind != TOKEN_MINUS && kind != TOKEN_TILDE && kind != TOKEN_NOT)
        return evaluate_primary(evaluator);
    advance(evaluator);
    deepen(evaluator);
    struct number value = evaluate_unary(evaluator);
    evaluator->depth--;
    if (kind == TOKEN_NOT)
        return truth(!value.bits);
    if (kind != TOKEN_PLUS)
        value.bits = kind == TOKEN_MINUS ? -value.bits : ~value.bits;
    return value;
}

static uint64_t quotient(struct evaluator *evaluator, uint64_t a, uint64_t b, bool is_unsigned) {
    if (!b) {
        if (!evaluator->unevaluated)
            fail_with(evaluator, "division by zero");
        return 0;
    }
    if (is_unsigned)
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static struct number apply(struct evaluator *evaluator, enum token_kind kind, struct number left,
                           struct number right) {
    uint64_t a = left.bits, b = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    switch (kind) {
    case TOKEN_OR: return truth(a || b);
    case TOKEN_AND: return truth(a && b);
    case TOKEN_EQUAL: return truth(a == b);
    case TOKEN_NOT_EQUAL: return truth(a != b);
    case TOKEN_LESS: return truth(is_less);
    case TOKEN_LESS_EQUAL: return truth(is_less || a == b);
    case TOKEN_GREATER: return truth(!is_less && a != b);
    case TOKEN_GREATER_EQUAL: return truth(!is_less);
    case TOKEN_SHIFT_LEFT: return (struct number){a << b % 64, left.is_unsigned};
    case TOKEN_SHIFT_RIGHT:
        left.bits = left.is_unsigned ? a >> b % 64 : (uint64_t)((int64_t)a >> b % 64);
        return left;
    case TOKEN_BAR: a |= b; break;
    case TOKEN_CARET: a ^= b; break;
    case TOKEN_AMPERSAND: a &= b; break;
    case TOKEN_PLUS: a += b; break;
    case TOKEN_MINUS: a -= b; break;
    case TOKEN_STAR: a *= b; break;
    case TOKEN_SLASH: a = quotient(evaluator, a, b, is_unsigned); break;
    default: a -= quotient(evaluator, a, b, is_unsigned) * b; break;
    }
    return (struct number){a, is_unsigned};
}

static struct number evaluate_binary(struct evaluator *evaluator, unsigned weakest) {
    struct number left = evaluate_unary(evaluator);
    while (binary_precedence(evaluator->token.kind) >= weakest) {
        enum token_kind kind = advance(evaluator).kind;
        bool is_decided = (kind == TOKEN_AND && !left.bits) || (kind == TOKEN_OR && left.bits);
        evaluator->unevaluated += is_decided;
        struct number right = evaluate_binary(evaluator, binary_precedence(kind) + 1);
        evaluator->unevaluated -= is_decided;
        left = apply(evaluator, kind, left, right);
    }
    return left;
}

static struct number evaluate_branch(struct evaluator *evaluator, bool is_chosen) {
    evaluator->unevaluated += !is_chosen;
    struct number value = evaluate_conditional(evaluator);
    evaluator->unevaluated -= !is_chosen;
    return value;
}

static struct number evaluate_conditional(struct evaluator *evaluator) {
    deepen(evaluator);
    struct number value = evaluate_binary(evaluator, 1);
    if (evaluator->token.kind == TOKEN_QUESTION) {
        advance(evaluator);
        struct number first = evaluate_branch(evaluator, value.bits);
        if (advance(evaluator).kind != TOKEN_COLON)
            fail_with(evaluator, "expected ':'");
        struct number second = evaluate_branch(evaluator, !value.bits);
        value = (struct number){value.bits ? first.bits : second.bits,
                                first.is_unsigned || second.is_unsigned};
    }
    evaluator->depth--;
    return value;
}

bool evaluate_condition(struct preprocessor *preprocessor, struct location at) {
    struct token_buffer *line = read_line(preprocessor, &preprocessor->file->lexer);
    struct evaluator evaluator = {.preprocessor = preprocessor, .at = at};
    begin_isolated(preprocessor, line);
    advance(&evaluator);
    struct number value = evaluate_conditional(&evaluator);
    if (evaluator.token.kind != TOKEN_END)
        fail_with(&evaluator, "expected an operator");
    end_isolated(preprocessor);
    recycle_buffer(preprocessor, line);
    return value.bits != 0;
}
