/* Register allocation by priority, after Chow and Hennessy (1990). The values that are used most
 * densely choose first. The rest stay in memory all their lives, which costs little on a processor
 * whose instructions take an operand from there. */
#include "compiler/backend/x86/code.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    GENERAL_REGISTERS = 0xffff & ~(1 << RAX | 1 << RDX | 1 << RSP),
    VECTOR_REGISTERS = 0x3fff << 16,
    FRAME_HEADER = 8, /* where the chunk resumes */
    MOST_MERGED_SEGMENTS = 128,
};

struct allocator {
    struct function_code *code;
    size_t position_count;
    register_set *tree; /* the union of each two nodes' sets; its leaves are the positions */
    float *calls;       /* by instruction: how often those before it call */
    uint32_t *barriers; /* likewise */
};

static void count_uses(struct function_code *code, struct instruction *instruction, int change) {
    for (unsigned i = 0; i < READ_OPERANDS; i++)
        code->registers[*read_operand(instruction, i)].use_count += (uint32_t)change;
}

/* Selection makes whatever a value's users might want, and leaves the rest to this. */
static void remove_dead_instructions(struct function_code *code) {
    for (size_t i = 0; i < code->count; i++)
        count_uses(code, &code->instructions[i], 1);
    bool needs_flags = false;
    for (struct instruction *at = code->instructions + code->count; at-- > code->instructions;) {
        const struct encoding *encoding =
            &x86_encodings[at->operation < X_MOVE ? at->operation : 0];
        bool is_dead = encoding->shape == SHAPE_COMPARE
                           ? !needs_flags
                           : at->result >= FIRST_REGISTER && !code->registers[at->result].use_count;
        if (is_dead) {
            count_uses(code, at, -1);
            *at = (struct instruction){X_NOTHING, .section = at->section};
        } else if (encoding->shape == SHAPE_COMPARE) {
            needs_flags = false;
        } else {
            needs_flags |= at->operation == X_JUMP_IF || encoding->traits & CONDITIONAL;
        }
    }
}

/* Merging */

static uint32_t start_of(const struct virtual_register *value) {
    return value->segments[0].start;
}

static uint32_t end_of(const struct virtual_register *value) {
    return value->segments[value->segment_count - 1].end;
}

static bool is_in_resumable(const struct function_code *code,
                            const struct virtual_register *value) {
    return start_of(value) / 2 > code->resumable;
}

static bool interfere(const struct virtual_register *x, const struct virtual_register *y) {
    const struct segment *a = x->segments, *b = y->segments;
    while (a < x->segments + x->segment_count && b < y->segments + y->segment_count) {
        if (a->end < b->start)
            a++;
        else if (b->end < a->start)
            b++;
        else
            return true;
    }
    return false;
}

static operand find_merged(const struct function_code *code, operand value) {
    operand root = value;
    while (code->registers[root].merged_into)
        root = code->registers[root].merged_into;
    if (root != value)
        code->registers[value].merged_into = root;
    return root;
}

/* Before homes are chosen, only values that are as hot as the move merge: a loop's sum should not
 * need its register outside the loop too. Afterwards, those that share a home in memory do. */
static void merge(struct function_code *code, const struct instruction *move) {
    operand result = find_merged(code, move->result);
    struct virtual_register *to = &code->registers[result],
                            *from = &code->registers[find_merged(code, move->a)];
    size_t count = (size_t)to->segment_count + from->segment_count;
    if (to == from || !to->segments || !from->segments || count > MOST_MERGED_SEGMENTS ||
        to->home != from->home || to->home == IN_REGISTER ||
        is_in_resumable(code, to) != is_in_resumable(code, from))
        return;
    if ((to->home == UNDECIDED_HOME &&
         4 * move->frequency < fmaxf(to->frequency, from->frequency)) ||
        interfere(to, from))
        return;
    struct segment both[MOST_MERGED_SEGMENTS];
    memcpy(mempcpy(both, to->segments, to->segment_count * sizeof *both), from->segments,
           from->segment_count * sizeof *both);
    set_segments(code->arena, to, both, count);
    to->weight += from->weight - 2 * move->frequency;
    to->frequency = fmaxf(to->frequency, from->frequency);
    *from = (struct virtual_register){.merged_into = result};
}

static void merge_moves(struct function_code *code) {
    struct instruction *end = code->instructions + code->count;
    for (const struct instruction *at = code->instructions; at < end; at++)
        if (at->operation == X_MOVE)
            merge(code, at);
    for (struct instruction *at = code->instructions; at < end; at++) {
        for (unsigned i = 0; i < READ_OPERANDS; i++)
            *read_operand(at, i) = find_merged(code, *read_operand(at, i));
        at->result = find_merged(code, at->result);
    }
}

/* Many instructions overwrite an operand, which is then best in the result's register. */
static void find_partners(const struct function_code *code) {
    for (const struct instruction *at = code->instructions; at < code->instructions + code->count;
         at++) {
        bool is_fma = at->operation < X_MOVE && x86_encodings[at->operation].shape == SHAPE_FMA;
        operand source = is_fma ? at->c : at->a;
        struct virtual_register *from = &code->registers[source];
        if (at->result < FIRST_REGISTER || !from->segments || source == at->result)
            continue;
        code->registers[at->result].partner = source;
        if (end_of(from) / 2 == (size_t)(at - code->instructions))
            from->partner = at->result;
    }
}

/* Choosing */

static register_set occupied_during(const struct allocator *allocator, size_t start, size_t end) {
    register_set set = 0;
    start += allocator->position_count;
    end += allocator->position_count + 1;
    for (; start < end; start /= 2, end /= 2) {
        set |= start & 1 ? allocator->tree[start++] : 0;
        set |= end & 1 ? allocator->tree[--end] : 0;
    }
    return set;
}

static void occupy(struct allocator *allocator, size_t start, size_t end, register_set set) {
    start += allocator->position_count;
    end += allocator->position_count;
    for (; start > 0; start /= 2, end /= 2)
        for (size_t i = start; i <= end; i++)
            allocator->tree[i] |= set;
    allocator->code->used |= set;
}

static register_set prefer(register_set set, register_set better) {
    return set & better ? set & better : set;
}

static void choose_home(struct allocator *allocator, struct virtual_register *value) {
    const struct function_code *code = allocator->code;
    const struct segment *end = value->segments + value->segment_count;
    register_set vacant = value->is_vector ? VECTOR_REGISTERS : GENERAL_REGISTERS;
    float calls = 0;
    bool meets_barrier = false;
    vacant &= code->resumable ? ~(1U << RBP) : UINT32_MAX;
    for (const struct segment *part = value->segments; part < end; part++) {
        vacant &= ~occupied_during(allocator, part->start, part->end);
        calls += allocator->calls[part->end / 2] - allocator->calls[part->start / 2];
        meets_barrier |= allocator->barriers[part->end / 2] > allocator->barriers[part->start / 2];
    }
    /* Each call saves and restores the registers that it may change. */
    vacant = 2 * calls >= value->weight && calls > 0 ? vacant & CALLEE_SAVED : vacant;
    const struct virtual_register *partner = &code->registers[value->partner];
    vacant = prefer(vacant, calls > 0 ? CALLEE_SAVED : UINT32_MAX);
    if (partner->home == IN_REGISTER)
        vacant = prefer(vacant, 1U << (partner->number + 16 * partner->is_vector));
    vacant = prefer(vacant, ~(register_set)CALLEE_SAVED);
    value->home = meets_barrier && is_in_resumable(code, value) ? IN_FRAME
                  : vacant                                      ? IN_REGISTER
                                                                : ON_STACK;
    if (value->home != IN_REGISTER)
        return;
    value->number = (uint8_t)(__builtin_ctz(vacant) % 16);
    for (const struct segment *part = value->segments; part < end; part++)
        occupy(allocator, part->start, part->end, vacant & (0 - vacant));
}

struct candidate {
    float density;
    operand value;
};

static int by_density(const void *left, const void *right) {
    const struct candidate *a = left, *b = right;
    if (a->density != b->density)
        return a->density > b->density ? -1 : 1;
    return a->value < b->value ? -1 : 1;
}

static void choose_homes(struct allocator *allocator) {
    struct function_code *code = allocator->code;
    struct candidate *candidates =
        arena_array(code->arena, code->register_count, sizeof *candidates);
    size_t count = 0;
    for (operand i = FIRST_REGISTER; i < code->register_count; i++) {
        const struct virtual_register *value = &code->registers[i];
        uint32_t length = 2;
        for (uint32_t j = 0; j < value->segment_count; j++)
            length += value->segments[j].end - value->segments[j].start;
        if (value->segments)
            candidates[count++] = (struct candidate){value->weight / sqrtf((float)length), i};
    }
    qsort(candidates, count, sizeof *candidates, by_density);
    for (size_t i = 0; i < count; i++)
        choose_home(allocator, &code->registers[candidates[i].value]);
}

/* A place in memory is used again once its value is dead. Values are linked through `partner`. */
static void place_in_memory(struct allocator *allocator) {
    struct function_code *code = allocator->code;
    operand *starting = arena_array(code->arena, allocator->position_count, sizeof(operand));
    operand *ending = arena_array(code->arena, allocator->position_count + 1, sizeof(operand));
    operand vacant[2][2] = {{NONE}};
    for (operand i = FIRST_REGISTER; i < code->register_count; i++) {
        struct virtual_register *value = &code->registers[i];
        if (value->home == ON_STACK || value->home == IN_FRAME) {
            value->partner = starting[start_of(value)];
            starting[start_of(value)] = i;
        }
    }
    for (size_t position = 0; position < allocator->position_count; position++) {
        for (operand i = ending[position], next; i; i = next) {
            struct virtual_register *value = &code->registers[i];
            next = value->partner;
            value->partner = vacant[value->home == IN_FRAME][value->is_vector];
            vacant[value->home == IN_FRAME][value->is_vector] = i;
        }
        for (operand i = starting[position], next; i; i = next) {
            struct virtual_register *value = &code->registers[i];
            operand *earlier = &vacant[value->home == IN_FRAME][value->is_vector];
            uint64_t *used = value->home == IN_FRAME ? &code->frame_size : &code->stack_size;
            uint64_t size = value->is_vector ? VECTOR_SIZE : sizeof(uint64_t);
            if (!*earlier)
                *used = round_up(*used, size) + size;
            value->offset = *earlier ? code->registers[*earlier].offset : (int32_t)(*used - size);
            *earlier = *earlier ? code->registers[*earlier].partner : NONE;
            next = value->partner;
            value->partner = ending[end_of(value) + 1];
            ending[end_of(value) + 1] = i;
        }
    }
}

void allocate_registers(struct function_code *code, size_t label_count) {
    struct allocator allocator = {
        .code = code,
        .position_count = 2 * code->count,
        .tree = arena_array(code->arena, 4 * code->count, sizeof(register_set)),
        .calls = arena_array(code->arena, code->count + 1, sizeof(float)),
        .barriers = arena_array(code->arena, code->count + 1, sizeof(uint32_t)),
    };
    code->occupied = allocator.tree + allocator.position_count;
    code->used = code->resumable ? 1U << RBP : 0;
    code->stack_size = STACK_SPILLS;
    code->frame_size = code->resumable ? FRAME_HEADER : 0;
    remove_dead_instructions(code);
    for (size_t i = 0; i < code->count; i++) {
        const struct instruction *at = &code->instructions[i];
        allocator.calls[i + 1] = allocator.calls[i] + (at->operation == X_CALL ? at->frequency : 0);
        allocator.barriers[i + 1] = allocator.barriers[i] + (at->operation == X_BARRIER);
    }
    find_liveness(code, label_count);
    merge_moves(code);
    find_partners(code);
    choose_homes(&allocator);
    merge_moves(code);
    place_in_memory(&allocator);
    code->frame_size = round_up(code->frame_size, 2 * VECTOR_SIZE);
    if (code->resumable)
        code->instructions[code->resumable].immediate = (int32_t)code->frame_size;
}
