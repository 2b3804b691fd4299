/* Statements (C99 6.8). */
#include "compiler/frontend/lower/lower.h"
#include "compiler/frontend/parse/parser.h"

/* Each run of labels in a list nests the IR one level deeper, unless the list uses guards. */
enum { MOST_NESTED_LABELS = 128 };

static struct statement *parse_statement(struct parser *parser);

struct statement *new_statement(struct parser *parser, enum statement_kind kind,
                                struct location at) {
    struct statement *statement = ARENA_NEW(parser->checker.arena, struct statement);
    statement->kind = kind;
    statement->at = at;
    statement->first_label = statement->end_label = parser->function->label_count + 1;
    statement->first_goto = statement->end_goto = parser->function->goto_count;
    const struct open_list *open = parser->enclosure.list;
    statement->depth = (open ? open->list->depth : 0) + (kind == STATEMENT_LIST);
    struct footprint *footprint = &parser->function->footprint;
    footprint->operations++;
    footprint->depth = larger_of(footprint->depth, parser->checker.nesting + 1);
    return statement;
}

static struct statement *finish(struct parser *parser, struct statement *statement) {
    statement->end_label = parser->function->label_count + 1;
    statement->end_goto = parser->function->goto_count;
    return statement;
}

void add_statement(struct parser *parser, struct statement *statement) {
    struct open_list *open = parser->enclosure.list;
    *open->end = finish(parser, statement);
    open->end = &statement->next;
    open->item_count++;
    open->item_start = token_position(parser);
    bool is_label = statement->kind == STATEMENT_LABEL;
    open->list->has_labels |= is_label;
    open->label_groups += is_label && !open->ends_in_label;
    open->ends_in_label = is_label;
    if (open->label_groups > MOST_NESTED_LABELS)
        require_guards(parser, open->list);
}

/* Labels and chains of `else if` nest in the IR, though not in the source. These two calls go round
 * such a construct, and add its levels to the function's nesting depth. */
static uint64_t begin_implicit_nesting(struct parser *parser) {
    uint64_t depth_before = parser->function->footprint.depth;
    parser->function->footprint.depth = 0;
    return depth_before;
}

static void end_implicit_nesting(struct parser *parser, uint64_t depth_before, uint64_t levels) {
    struct footprint *footprint = &parser->function->footprint;
    footprint->depth = larger_of(depth_before, footprint->depth + levels);
}

/* Makes a list of the statements that `fill` adds. */
static struct statement *parse_list(struct parser *parser, struct statement *list,
                                    void (*fill)(struct parser *parser)) {
    struct open_list open = {.outer = parser->enclosure.list,
                             .list = list,
                             .end = &list->body,
                             .start = token_position(parser),
                             .item_start = token_position(parser)};
    parser->enclosure.list = &open;
    uint64_t depth_before = begin_implicit_nesting(parser);
    fill(parser);
    end_implicit_nesting(parser, depth_before, smaller_of(open.label_groups, MOST_NESTED_LABELS));
    parser->enclosure.list = open.outer;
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

/* The last statement gives the value, if it is an expression. Only a return may jump out. */
struct expression *parse_statement_expression(struct parser *parser) {
    struct checker *checker = &parser->checker;
    struct location at = parser->token->at;
    if (!parser->enclosure.list)
        fail(checker->diagnostics, at, "statements can only be in a function");
    struct footprint *footprint = &parser->function->footprint;
    uint64_t outer_depth = footprint->depth;
    struct enclosure outer = parser->enclosure;
    footprint->depth = 0;
    parser->enclosure = (struct enclosure){.list = outer.list, .is_expression = true};
    struct statement *body = parse_scoped_list(parser, new_list(parser), add_block_items);
    parser->enclosure = outer;

    struct expression *statements =
        new_expression(checker, EXPRESSION_STATEMENTS, scalar_of(ELEMENT_VOID), at, NULL, NULL);
    statements->body = body;
    statements->depth = (uint32_t)(footprint->depth - checker->nesting);
    footprint->depth = larger_of(footprint->depth, outer_depth);
    struct statement *last = body->body;
    while (last && last->next)
        last = last->next;
    if (!last || last->kind != STATEMENT_EXPRESSION || !last->expression)
        return statements;
    struct expression *value = last->expression;
    last->expression = NULL;
    return check_comma(checker, statements, value, at);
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
    uint64_t depth_before = begin_implicit_nesting(parser), length = 0;
    bool has_else;
    do {
        length++;
        struct statement *branch = new_statement(parser, STATEMENT_IF, parser->token++->at);
        branch->expression = parse_condition(parser);
        branch->body = parse_statement(parser);
        *link = branch;
        link = &branch->otherwise;
        has_else = accept_token(parser, TOKEN_ELSE);
    } while (has_else && peek(parser, TOKEN_IF));
    if (has_else)
        *link = parse_statement(parser);
    end_implicit_nesting(parser, depth_before, length <= LONGEST_NESTED_CHAIN ? length - 1 : 1);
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
        statement->label = parse_goto_label(parser);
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
