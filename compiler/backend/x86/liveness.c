/* Finds where each register is live, by following the flow graph back from its uses to its
 * definitions. The holes in its life are what lets variables share a place with their sources. */
#include "compiler/backend/x86/code.h"

#include <stdlib.h>
#include <string.h>

/* Blocks to visit in all. Past that, values are taken to live all through the loops they are in. */
enum { BUDGET = 2000000 };

struct edge {
    uint32_t from;
    struct edge *next;
};

struct block {
    uint32_t start, end; /* positions */
    struct segment loop; /* the outermost that it is in, or else itself */
    struct edge *predecessors;
    /* Each of these holds for the register that it names. */
    operand defines, is_live_in, is_live_out;
    uint32_t last_definition;
};

struct mention {
    uint32_t position, next;
};

struct analysis {
    struct function_code *code;
    struct block *blocks;
    uint32_t block_count, *block_of; /* by instruction */
    struct mention *mentions;
    uint32_t *first_mention; /* by register */
    uint32_t *pending, pending_count;
    struct segment *found;
    size_t found_count, visits;
};

static void add_edge(const struct analysis *analysis, uint32_t from, uint32_t to) {
    struct edge *edge = ARENA_NEW(analysis->code->arena, struct edge);
    *edge = (struct edge){from, analysis->blocks[to].predecessors};
    analysis->blocks[to].predecessors = edge;
}

static bool is_jump(const struct instruction *at) {
    return at->operation == X_JUMP || at->operation == X_JUMP_IF;
}

/* Control falls through within a section. A barrier's jump is followed by where it resumes. */
static void find_blocks(struct analysis *analysis, uint32_t *block_of_label) {
    enum { NOBODY = -1 };
    const struct function_code *code = analysis->code;
    int64_t falling[SECTION_COUNT] = {NOBODY, NOBODY, NOBODY, NOBODY};
    for (uint32_t i = 0; i < code->count; i++) {
        const struct instruction *at = &code->instructions[i];
        if (i == 0 || at->operation == X_LABEL || is_jump(at - 1)) {
            analysis->blocks[analysis->block_count].start = 2 * i;
            if (falling[at->section] != NOBODY)
                add_edge(analysis, (uint32_t)falling[at->section], analysis->block_count);
            falling[at->section] = analysis->block_count++;
        }
        uint32_t number = analysis->block_of[i] = analysis->block_count - 1;
        struct block *block = &analysis->blocks[number];
        block->end = 2 * i + 1;
        block->loop = (struct segment){block->start, block->end};
        if (at->operation == X_LABEL)
            block_of_label[(uint32_t)at->immediate - code->first_label] = number;
        if (at->operation == X_JUMP && at[-1].operation != X_BARRIER)
            falling[at->section] = NOBODY;
    }
}

static void follow_jumps(const struct analysis *analysis, const uint32_t *block_of_label) {
    const struct function_code *code = analysis->code;
    struct segment loop = {UINT32_MAX, 0};
    for (uint32_t number = analysis->block_count; number-- > 0;) {
        struct block *block = &analysis->blocks[number];
        const struct instruction *last = &code->instructions[block->end / 2];
        uint32_t target = is_jump(last)
                              ? block_of_label[(uint32_t)last->immediate - code->first_label]
                              : number + 1;
        if (is_jump(last))
            add_edge(analysis, number, target);
        if (target <= number && block->end < loop.start)
            loop = (struct segment){analysis->blocks[target].start, block->end};
        if (block->start >= loop.start)
            block->loop = loop;
    }
}

/* Links each register's mentions in order. */
static void find_mentions(const struct analysis *analysis) {
    struct function_code *code = analysis->code;
    uint32_t count = 1;
    for (uint32_t i = (uint32_t)code->count; i-- > 0;) {
        struct instruction *at = &code->instructions[i];
        for (unsigned j = 0; j <= READ_OPERANDS; j++) {
            operand number = j == 0 ? at->result : *read_operand(at, j - 1);
            struct virtual_register *value = &code->registers[number];
            if (number < FIRST_REGISTER || value->home == IN_POOL)
                continue;
            analysis->mentions[count] =
                (struct mention){2 * i + (j == 0), analysis->first_mention[number]};
            analysis->first_mention[number] = count++;
            float frequency = at->operation == X_DECLARE ? 0 : at->frequency;
            value->weight += frequency;
            value->frequency = frequency > value->frequency ? frequency : value->frequency;
        }
    }
}

static void note(struct analysis *analysis, uint32_t start, uint32_t end) {
    analysis->found[analysis->found_count++] = (struct segment){start, end};
}

static void note_live_in(struct analysis *analysis, operand number, uint32_t block, uint32_t end) {
    note(analysis, analysis->blocks[block].start, end);
    if (analysis->blocks[block].is_live_in != number)
        analysis->pending[analysis->pending_count++] = block;
    analysis->blocks[block].is_live_in = number;
}

static void visit_mentions(struct analysis *analysis, operand number) {
    for (uint32_t i = analysis->first_mention[number]; i; i = analysis->mentions[i].next) {
        uint32_t position = analysis->mentions[i].position;
        struct block *block = &analysis->blocks[analysis->block_of[position / 2]];
        bool is_definition = position % 2;
        if (is_definition) {
            block->defines = number;
            block->last_definition = position;
        }
        if (block->defines != number)
            note_live_in(analysis, number, analysis->block_of[position / 2], position);
        else if (analysis->code->instructions[position / 2].operation != X_DECLARE)
            note(analysis, block->last_definition, position);
    }
}

/* Nothing lives before its first mention, even if some path leaves it undefined. */
static void visit_predecessors(struct analysis *analysis, operand number, uint32_t first) {
    while (analysis->pending_count > 0) {
        const struct edge *edge =
            analysis->blocks[analysis->pending[--analysis->pending_count]].predecessors;
        for (; edge; edge = edge->next, analysis->visits++) {
            struct block *block = &analysis->blocks[edge->from];
            if (block->is_live_out == number || block->end < first)
                continue;
            block->is_live_out = number;
            if (block->defines == number)
                note(analysis, block->last_definition, block->end);
            else
                note_live_in(analysis, number, edge->from, block->end);
        }
    }
}

static void assume_the_worst(struct analysis *analysis, uint32_t first) {
    uint32_t last = analysis->found[analysis->found_count - 1].end;
    struct segment loop = analysis->blocks[analysis->block_of[last / 2]].loop;
    note(analysis, first, loop.end);
    analysis->pending_count = 0;
}

static int by_start(const void *left, const void *right) {
    const struct segment *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void set_segments(struct arena *arena, struct virtual_register *value, struct segment *segments,
                  size_t count) {
    qsort(segments, count, sizeof *segments, by_start);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (segments[i].start > segments[last].end + 1)
            segments[++last] = segments[i];
        segments[last].end = (uint32_t)larger_of(segments[last].end, segments[i].end);
    }
    value->segment_count = (uint32_t)last + 1;
    value->segments = memcpy(arena_array(arena, last + 1, sizeof *segments), segments,
                             (last + 1) * sizeof *segments);
}

void find_liveness(struct function_code *code, size_t label_count) {
    struct arena *arena = code->arena;
    size_t most_blocks = 1, most_mentions = 1;
    for (size_t i = 0; i < code->count; i++)
        most_blocks +=
            code->instructions[i].operation == X_LABEL || is_jump(&code->instructions[i]);
    for (operand i = FIRST_REGISTER; i < code->register_count; i++)
        most_mentions += code->registers[i].use_count;
    most_mentions += code->count;
    struct analysis analysis = {
        code,
        arena_array(arena, most_blocks, sizeof(struct block)),
        .block_of = arena_array(arena, code->count, sizeof(uint32_t)),
        .mentions = arena_array(arena, most_mentions, sizeof(struct mention)),
        .first_mention = arena_array(arena, code->register_count, sizeof(uint32_t)),
        .pending = arena_array(arena, most_blocks, sizeof(uint32_t)),
        .found = arena_array(arena, most_mentions + most_blocks, sizeof(struct segment)),
    };
    uint32_t *block_of_label =
        arena_array(arena, label_count - code->first_label, sizeof(uint32_t));
    find_blocks(&analysis, block_of_label);
    follow_jumps(&analysis, block_of_label);
    find_mentions(&analysis);
    for (operand number = FIRST_REGISTER; number < code->register_count; number++) {
        uint32_t first = analysis.mentions[analysis.first_mention[number]].position;
        analysis.found_count = 0;
        visit_mentions(&analysis, number);
        if (analysis.visits > BUDGET && analysis.pending_count > 0)
            assume_the_worst(&analysis, first);
        visit_predecessors(&analysis, number, first);
        if (analysis.found_count > 0)
            set_segments(arena, &code->registers[number], analysis.found, analysis.found_count);
    }
}
