/* Statements (C99 6.8). This also finds out whether every jump of a function can be a break. */
#include "compiler/frontend/parse/parser.h"

#include <stdlib.h>

/* Each run of labels in a list nests the IR one level deeper, unless the labels are sought. */
enum { MOST_NESTED_LABELS = 128 };

static struct statement *parse_statement(struct parser *parser);

struct statement *new_statement(struct parser *parser, enum statement_kind kind,
                                struct location at) {
    struct statement *statement = ARENA_NEW(parser->checker.arena, struct statement);
    statement->kind = kind;
    statement->at = at;
    statement->first_label = statement->end_label = parser->function->label_count + 1;
    struct footprint *footprint = &parser->function->footprint;
    footprint->operations++;
    footprint->depth = larger_of(footprint->depth, parser->checker.nesting + 1);
    return statement;
}

static struct statement *finish(struct parser *parser, struct statement *statement) {
    statement->end_label = parser->function->label_count + 1;
    return statement;
}

void add_statement(struct parser *parser, struct statement *statement) {
    struct open_list *open = parser->enclosure.list;
    *open->end = statement;
    open->end = &statement->next;
    bool is_label = statement->kind == STATEMENT_LABEL;
    open->list->has_labels |= is_label;
    open->label_groups += is_label && !open->ends_in_label;
    open->ends_in_label = is_label;
    parser->function->seeks_labels |= open->label_groups > MOST_NESTED_LABELS;
}

static size_t position(const struct parser *parser) {
    return (size_t)(parser->token - parser->first);
}

/* Makes a list of the statements that `fill` adds. */
static struct statement *parse_list(struct parser *parser, struct statement *list,
                                    void (*fill)(struct parser *parser)) {
    struct open_list open = {.list = list, .end = &list->body, .start = position(parser)};
    struct open_list *outer = parser->enclosure.list;
    parser->enclosure.list = &open;
    fill(parser);
    parser->enclosure.list = outer;
    return finish(parser, list);
}

static struct statement *new_list(struct parser *parser) {
    return new_statement(parser, STATEMENT_LIST, parser->token->at);
}

static struct statement *parse_scoped_list(struct parser *parser, struct statement *list,
                                           void (*fill)(struct parser *parser)) {
    open_scope(parser);
    parse_list(parser, list, fill);
    close_scope(parser);
    return list;
}

static struct label *new_label(struct parser *parser, struct location at, struct label **chain) {
    struct label *label = ARENA_NEW(parser->checker.arena, struct label);
    label->at = at;
    label->function = parser->function;
    label->next = *chain;
    return *chain = label;
}

static struct label *named_label(struct parser *parser) {
    const struct token *token = expect_token(parser, TOKEN_IDENTIFIER);
    struct name *name = token->name;
    if (!name->label || name->label->function != parser->function) {
        name->label = new_label(parser, token->at, &parser->named_labels);
        name->label->name = name->text;
    }
    return name->label;
}

static struct label *parse_named_label(struct parser *parser) {
    struct label *label = named_label(parser);
    if (label->number)
        fail(parser->checker.diagnostics, parser->token[-1].at, "the label '%s' is already defined",
             label->name);
    /* A goto from outside this list jumps into it. */
    if (label->first_goto && label->first_goto < parser->enclosure.list->start)
        parser->function->seeks_labels = true;
    return label;
}

static struct label *parse_case_label(struct parser *parser) {
    struct diagnostics *diagnostics = parser->checker.diagnostics;
    struct statement *selection = parser->enclosure.selection;
    const struct token *word = parser->token++;
    if (!selection)
        fail(diagnostics, word->at, "'%s' is not in a switch", token_text(word));
    parser->function->seeks_labels |= parser->enclosure.list->list != selection->body;
    if (word->kind == TOKEN_DEFAULT && selection->label)
        fail(diagnostics, word->at, "the switch already has a default");
    if (word->kind == TOKEN_DEFAULT)
        return new_label(parser, word->at, &selection->label);
    uint64_t value = (uint64_t)parse_integer_constant(parser);
    struct label *label = new_label(parser, word->at, &selection->cases);
    label->value = size_of_type(selection->expression->type) == 8 ? value : (uint32_t)value;
    return label;
}

static bool starts_label(const struct parser *parser) {
    return peek(parser, TOKEN_CASE) || peek(parser, TOKEN_DEFAULT) ||
           (peek(parser, TOKEN_IDENTIFIER) && parser->token[1].kind == TOKEN_COLON);
}

static void add_label(struct parser *parser) {
    struct statement *statement = new_statement(parser, STATEMENT_LABEL, parser->token->at);
    statement->label =
        peek(parser, TOKEN_IDENTIFIER) ? parse_named_label(parser) : parse_case_label(parser);
    statement->label->number = ++parser->function->label_count;
    expect_token(parser, TOKEN_COLON);
    add_statement(parser, finish(parser, statement));
}

static void add_labelled_statement(struct parser *parser) {
    while (starts_label(parser))
        add_label(parser);
    add_statement(parser, parse_statement(parser));
}

/* Attributes can start a declaration, or a statement such as a loop to be unrolled. */
static bool starts_declaration(struct parser *parser) {
    const struct token *start = parser->token;
    while (accept_token(parser, TOKEN_ATTRIBUTE))
        skip_parentheses(parser);
    bool result = starts_type(parser, parser->token) || peek(parser, TOKEN_STATIC_ASSERT);
    /* Two names in a row can only be a declaration, whose type is misspelled. */
    result |= peek(parser, TOKEN_IDENTIFIER) && parser->token[1].kind == TOKEN_IDENTIFIER &&
              !parser->token->name->symbol;
    parser->token = start;
    return result;
}

static void add_block_item(struct parser *parser) {
    if (starts_label(parser))
        add_label(parser);
    else if (starts_declaration(parser))
        parse_declaration(parser);
    else
        add_statement(parser, parse_statement(parser));
}

static void add_block_items(struct parser *parser) {
    expect_token(parser, TOKEN_OPEN_BRACE);
    while (!peek(parser, TOKEN_CLOSE_BRACE) && !peek(parser, TOKEN_END))
        parse_with_recovery(parser, add_block_item);
    expect_token(parser, TOKEN_CLOSE_BRACE);
}

struct statement *parse_body(struct parser *parser) {
    return parse_list(parser, new_list(parser), add_block_items);
}

static struct expression *parse_condition(struct parser *parser) {
    expect_token(parser, TOKEN_OPEN_PAREN);
    struct expression *condition = check_condition(&parser->checker, parse_expression(parser));
    expect_token(parser, TOKEN_CLOSE_PAREN);
    return condition;
}

/* A chain of `else if` is read in a loop, as it may be of any length. */
static struct statement *parse_if(struct parser *parser) {
    struct statement *first = NULL, **link = &first;
    bool has_else;
    do {
        struct statement *branch = new_statement(parser, STATEMENT_IF, parser->token++->at);
        branch->expression = parse_condition(parser);
        branch->body = parse_statement(parser);
        *link = branch;
        link = &branch->otherwise;
        has_else = accept_token(parser, TOKEN_ELSE);
    } while (has_else && peek(parser, TOKEN_IF));
    if (has_else)
        *link = parse_statement(parser);
    return finish(parser, first);
}

static void parse_loop_body(struct parser *parser, struct statement *loop) {
    struct statement *outer = parser->enclosure.loop;
    parser->enclosure.loop = loop;
    loop->body = parse_statement(parser);
    parser->enclosure.loop = outer;
    finish(parser, loop);
}

static struct statement *parse_while(struct parser *parser) {
    struct statement *loop = new_statement(parser, STATEMENT_LOOP, parser->token++->at);
    loop->expression = parse_condition(parser);
    parse_loop_body(parser, loop);
    return loop;
}

static struct statement *parse_do(struct parser *parser) {
    struct statement *loop = new_statement(parser, STATEMENT_LOOP, parser->token++->at);
    loop->tests_last = true;
    parse_loop_body(parser, loop);
    expect_token(parser, TOKEN_WHILE);
    loop->expression = parse_condition(parser);
    expect_token(parser, TOKEN_SEMICOLON);
    return loop;
}

static struct statement *parse_expression_statement(struct parser *parser) {
    struct statement *statement = new_statement(parser, STATEMENT_EXPRESSION, parser->token->at);
    if (!peek(parser, TOKEN_SEMICOLON))
        statement->expression = check_discarded(&parser->checker, parse_expression(parser));
    expect_token(parser, TOKEN_SEMICOLON);
    return statement;
}

/* Adds the first clause, then the loop. */
static void add_for(struct parser *parser) {
    struct statement *loop = new_statement(parser, STATEMENT_LOOP, parser->token++->at);
    expect_token(parser, TOKEN_OPEN_PAREN);
    if (starts_declaration(parser))
        parse_declaration(parser);
    else
        add_statement(parser, parse_expression_statement(parser));
    if (!peek(parser, TOKEN_SEMICOLON))
        loop->expression = check_condition(&parser->checker, parse_expression(parser));
    expect_token(parser, TOKEN_SEMICOLON);
    if (!peek(parser, TOKEN_CLOSE_PAREN))
        loop->step = check_discarded(&parser->checker, parse_expression(parser));
    expect_token(parser, TOKEN_CLOSE_PAREN);
    parse_loop_body(parser, loop);
    add_statement(parser, loop);
}

static int compare_cases(const void *first, const void *second) {
    const struct label *a = *(struct label *const *)first, *b = *(struct label *const *)second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* Puts the cases in order of value, which brings any duplicates together. */
static void sort_cases(struct parser *parser, struct statement *selection) {
    struct label **cases = NULL;
    size_t count = 0;
    for (struct label *label = selection->cases; label; label = label->next)
        ARENA_PUSH(parser->checker.compilation->scratch, cases, count, label);
    if (!count)
        return;
    qsort(cases, count, sizeof *cases, compare_cases);
    selection->cases = cases[0];
    for (size_t i = 0; i < count; i++) {
        cases[i]->next = i + 1 < count ? cases[i + 1] : NULL;
        if (i && cases[i]->value == cases[i - 1]->value)
            report(parser->checker.diagnostics, cases[i]->at, "the switch already has this case");
    }
}

static struct statement *parse_switch(struct parser *parser) {
    struct checker *checker = &parser->checker;
    struct statement *selection = new_statement(parser, STATEMENT_SWITCH, parser->token++->at);
    expect_token(parser, TOKEN_OPEN_PAREN);
    struct expression *value = check_value(checker, parse_expression(parser));
    if (!is_scalar_integer(value->type))
        fail(checker->diagnostics, value->at, "a switch needs an integer, not '%s'",
             show_type(checker, value->type));
    selection->expression = promote_integer(checker, value);
    expect_token(parser, TOKEN_CLOSE_PAREN);

    struct statement *outer = parser->enclosure.selection;
    parser->enclosure.selection = selection;
    selection->body = new_list(parser);
    parse_scoped_list(parser, selection->body,
                      peek(parser, TOKEN_OPEN_BRACE) ? add_block_items : add_labelled_statement);
    parser->enclosure.selection = outer;
    sort_cases(parser, selection);
    return finish(parser, selection);
}

static void parse_goto_label(struct parser *parser, struct statement *statement) {
    struct label *label = statement->label = named_label(parser);
    parser->function->has_goto = true;
    parser->function->seeks_labels |= label->number != 0;
    if (!label->first_goto)
        label->first_goto = position(parser);
}

static void parse_returned_value(struct parser *parser, struct statement *statement) {
    struct checker *checker = &parser->checker;
    struct function *function = parser->function;
    const struct type *type = function->type->target;
    struct expression *value = peek(parser, TOKEN_SEMICOLON) ? NULL : parse_expression(parser);
    function->return_count++;
    if (!value && !is_void(type))
        fail(checker->diagnostics, statement->at, "'%s' must return a value", function->name);
    if (value && is_void(type) && !is_void(value->type))
        fail(checker->diagnostics, statement->at, "'%s' cannot return a value", function->name);
    if (value)
        statement->expression = is_void(type) ? check_discarded(checker, value)
                                              : check_conversion(checker, value, type);
}

static struct statement *parse_jump(struct parser *parser, enum statement_kind kind) {
    const struct enclosure *enclosure = &parser->enclosure;
    const struct token *word = parser->token++;
    struct statement *statement = new_statement(parser, kind, word->at);
    if (kind == STATEMENT_GOTO)
        parse_goto_label(parser, statement);
    else if (kind == STATEMENT_RETURN)
        parse_returned_value(parser, statement);
    else if (enclosure->loop)
        enclosure->loop->has_continue |= kind == STATEMENT_CONTINUE;
    else if (kind == STATEMENT_CONTINUE || !enclosure->selection)
        fail(parser->checker.diagnostics, word->at, "'%s' is not in a loop%s", token_text(word),
             kind == STATEMENT_BREAK ? " or switch" : "");
    expect_token(parser, TOKEN_SEMICOLON);
    return statement;
}

static struct statement *parse_unlabelled(struct parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_OPEN_BRACE: return parse_scoped_list(parser, new_list(parser), add_block_items);
    case TOKEN_IF: return parse_if(parser);
    case TOKEN_WHILE: return parse_while(parser);
    case TOKEN_DO: return parse_do(parser);
    case TOKEN_FOR: return parse_scoped_list(parser, new_list(parser), add_for);
    case TOKEN_SWITCH: return parse_switch(parser);
    case TOKEN_BREAK: return parse_jump(parser, STATEMENT_BREAK);
    case TOKEN_CONTINUE: return parse_jump(parser, STATEMENT_CONTINUE);
    case TOKEN_GOTO: return parse_jump(parser, STATEMENT_GOTO);
    case TOKEN_RETURN: return parse_jump(parser, STATEMENT_RETURN);
    default: return parse_expression_statement(parser);
    }
}

static struct statement *parse_statement(struct parser *parser) {
    enter_nesting(parser);
    parse_attributes(parser, &(struct attributes){0});
    struct statement *statement = starts_label(parser)
                                      ? parse_list(parser, new_list(parser), add_labelled_statement)
                                      : parse_unlabelled(parser);
    leave_nesting(parser);
    return statement;
}
