/* Labels and the jumps to them. This finds out which lists have jumps that cannot be breaks. */
#include "compiler/frontend/parse/parser.h"

#include <stdlib.h>

void require_guards(struct parser *parser, struct statement *list) {
    list->uses_guards = parser->function->uses_guards = true;
}

static struct label *new_label(struct parser *parser, struct location at, struct label **chain) {
    struct label *label = ARENA_NEW(parser->checker.arena, struct label);
    label->at = at;
    label->function = parser->function;
    label->origin_depth = UINT32_MAX;
    label->next = *chain;
    return *chain = label;
}

static struct label *named_label(struct parser *parser) {
    const struct token *token = expect_token(parser, TOKEN_IDENTIFIER);
    struct name *name = token->name;
    if (parser->enclosure.is_expression)
        fail(parser->checker.diagnostics, token->at, "an expression cannot hold a goto or label");
    if (!name->label || name->label->function != parser->function) {
        name->label = new_label(parser, token->at, &parser->named_labels);
        name->label->name = name->text;
    }
    return name->label;
}

/* Called once a goto and its label have both been read, with the position of whichever came first.
 */
static void record_jump(struct parser *parser, struct label *label, size_t earlier,
                        bool is_backward) {
    struct open_list *common = parser->enclosure.list;
    while (common->start > earlier)
        common = common->outer;
    label->origin_depth = (uint32_t)smaller_of(label->origin_depth, common->list->depth);
    if (is_backward || common != parser->enclosure.list)
        require_guards(parser, common->list);
    /* A jump within one item, as from one branch of an if to the other, must enter it again. */
    if (is_backward || earlier >= common->item_start) {
        struct back_jump *jump = ARENA_NEW(parser->checker.arena, struct back_jump);
        *jump = (struct back_jump){label, common->item_count, common->list->back_jumps};
        common->list->back_jumps = jump;
    }
}

struct label *parse_goto_label(struct parser *parser) {
    size_t position = token_position(parser);
    struct label *label = named_label(parser);
    parser->function->goto_count++;
    if (label->number)
        record_jump(parser, label, label->position, true);
    else
        ARENA_PUSH(parser->checker.compilation->scratch, label->early_gotos,
                   label->early_goto_count, position);
    return label;
}

static struct label *parse_named_label(struct parser *parser) {
    size_t position = token_position(parser);
    struct label *label = named_label(parser);
    if (label->number)
        fail(parser->checker.diagnostics, parser->token[-1].at, "the label '%s' is already defined",
             label->name);
    label->position = position;
    for (size_t i = 0; i < label->early_goto_count; i++)
        record_jump(parser, label, label->early_gotos[i], false);
    return label;
}

static uint64_t parse_case_value(struct parser *parser) {
    uint64_t value = (uint64_t)parse_integer_constant(parser);
    return size_of_type(parser->enclosure.selection->expression->type) == 8 ? value
                                                                            : (uint32_t)value;
}

/* A case's place among the values of the switch's type, from the least. */
static uint64_t rank_of(const struct statement *selection, uint64_t value) {
    const struct type *type = selection->expression->type;
    return value ^ (uint64_t)is_signed(type) << (8 * size_of_type(type) - 1);
}

static struct label *parse_case_label(struct parser *parser) {
    struct diagnostics *diagnostics = parser->checker.diagnostics;
    struct statement *selection = parser->enclosure.selection;
    const struct token *word = parser->token++;
    bool is_default = word->kind == TOKEN_DEFAULT;
    if (!selection)
        fail(diagnostics, word->at, "'%s' is not in a switch", token_text(word));
    if (is_default && selection->label)
        fail(diagnostics, word->at, "the switch already has a default");
    if (parser->enclosure.list->list != selection->body)
        require_guards(parser, selection->body);
    uint64_t first = is_default ? 0 : parse_case_value(parser), last = first;
    if (!is_default && accept_token(parser, TOKEN_ELLIPSIS))
        last = parse_case_value(parser);
    struct label *unreachable = NULL, **chain = is_default ? &selection->label : &selection->cases;
    if (rank_of(selection, last) < rank_of(selection, first)) {
        warn(diagnostics, word->at, "the range of this case is empty");
        chain = &unreachable;
    }
    struct label *label = new_label(parser, word->at, chain);
    label->value = first;
    label->span = rank_of(selection, last) - rank_of(selection, first);
    label->origin_depth = selection->body->depth;
    return label;
}

bool starts_label(const struct parser *parser) {
    return peek(parser, TOKEN_CASE) || peek(parser, TOKEN_DEFAULT) ||
           (peek(parser, TOKEN_IDENTIFIER) && parser->token[1].kind == TOKEN_COLON);
}

void add_label(struct parser *parser) {
    struct function *function = parser->function;
    struct statement *statement = new_statement(parser, STATEMENT_LABEL, parser->token->at);
    statement->label =
        peek(parser, TOKEN_IDENTIFIER) ? parse_named_label(parser) : parse_case_label(parser);
    ARENA_PUSH(parser->checker.arena, function->labels, function->label_count, statement->label);
    statement->label->number = function->label_count;
    expect_token(parser, TOKEN_COLON);
    add_statement(parser, statement);
}

static int compare_cases(const void *first, const void *second, void *selection) {
    const struct label *a = *(struct label *const *)first, *b = *(struct label *const *)second;
    if (a->value != b->value)
        return rank_of(selection, a->value) < rank_of(selection, b->value) ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void sort_cases(struct parser *parser, struct statement *selection) {
    struct label **cases = NULL;
    size_t count = 0;
    for (struct label *label = selection->cases; label; label = label->next)
        ARENA_PUSH(parser->checker.compilation->scratch, cases, count, label);
    if (!count)
        return;
    qsort_r(cases, count, sizeof *cases, compare_cases, selection);
    selection->cases = cases[0];
    for (size_t i = 0; i < count; i++) {
        cases[i]->next = i + 1 < count ? cases[i + 1] : NULL;
        if (i && rank_of(selection, cases[i]->value) - rank_of(selection, cases[i - 1]->value) <=
                     cases[i - 1]->span)
            report(parser->checker.diagnostics, cases[i]->at, "the switch already has this case");
    }
}
