/* Register allocation by priority, after Chow and Hennessy (1990). A value lives from its first
 * mention to its last, or to the end of any loop that it is used in but not made in. Those that are
 * used most densely choose first. The rest stay in memory all their lives, which costs little on a
 * processor whose instructions take an operand from there. */
#include "compiler/backend/x86/code.h"

#include <math.h>
#include <stdlib.h>

enum {
    GENERAL_REGISTERS = 0xffff & ~(1 << RAX | 1 << RDX | 1 << RSP),
    VECTOR_REGISTERS = 0x3fff << 16,
    FRAME_HEADER = 8, /* where the chunk resumes */
    READ_OPERANDS = 5,
};

struct allocator {
    struct function_code *code;
    size_t position_count;
    register_set *tree; /* the union of each two nodes' sets; its leaves are the positions */
    float *calls;       /* by instruction: how often those before it call */
    uint32_t *barriers; /* likewise */
};

static void list_reads(struct instruction *instruction, operand *reads[READ_OPERANDS]) {
    reads[0] = &instruction->a;
    reads[1] = &instruction->b;
    reads[2] = &instruction->c;
    reads[3] = &instruction->address.base;
    reads[4] = &instruction->address.index;
}

static void count_uses(struct function_code *code, struct instruction *instruction, int change) {
    operand *reads[READ_OPERANDS];
    list_reads(instruction, reads);
    for (unsigned i = 0; i < READ_OPERANDS; i++)
        code->registers[*reads[i]].use_count += (uint32_t)change;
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
            *at = (struct instruction){X_NOTHING};
        } else if (encoding->shape == SHAPE_COMPARE) {
            needs_flags = false;
        } else {
            needs_flags |= at->operation == X_JUMP_IF || encoding->traits & CONDITIONAL;
        }
    }
}

/* Lifetimes */

struct loop {
    uint32_t start, end;
};

static void mention(struct virtual_register *value, uint32_t position, float frequency,
                    const struct loop *loops, size_t depth) {
    value->start = value->start ? value->start : position;
    for (; depth > 0 && loops[depth - 1].start > value->start; depth--)
        position = loops[depth - 1].end;
    value->end = (uint32_t)larger_of(value->end, position);
    value->weight += frequency;
}

static void find_lifetimes(struct allocator *allocator) {
    struct function_code *code = allocator->code;
    struct loop *loops = arena_array(code->arena, code->count, sizeof *loops);
    size_t depth = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        struct instruction *at = &code->instructions[i];
        while (depth > 0 && loops[depth - 1].end < 2 * i)
            depth--;
        if (at->operation == X_LOOP)
            loops[depth++] = (struct loop){2 * i, 2 * (uint32_t)at->immediate + 1};
        operand *reads[READ_OPERANDS];
        list_reads(at, reads);
        for (unsigned j = 0; j < READ_OPERANDS; j++)
            if (*reads[j] >= FIRST_REGISTER)
                mention(&code->registers[*reads[j]], 2 * i, at->frequency, loops, depth);
        if (at->result >= FIRST_REGISTER)
            mention(&code->registers[at->result], 2 * i + 1,
                    at->operation == X_DECLARE ? 0 : at->frequency, loops, depth);
        allocator->calls[i + 1] =
            allocator->calls[i] + (at->operation == X_CALL ? at->frequency : 0);
        allocator->barriers[i + 1] = allocator->barriers[i] + (at->operation == X_BARRIER);
    }
}

static operand find_merged(const struct function_code *code, operand value) {
    while (code->registers[value].merged_into)
        value = code->registers[value].merged_into;
    return value;
}

/* A value that ends in a move to a variable can be made there, if the variable is left alone
 * meanwhile. That is what keeps a loop's sums in one register each. */
static void merge_moves(struct function_code *code) {
    uint32_t *last_mention = arena_array(code->arena, code->register_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < code->count; i++) {
        struct instruction *at = &code->instructions[i];
        struct virtual_register *from = &code->registers[at->a], *to = &code->registers[at->result];
        if (at->may_merge && from->home == IN_REGISTER && from->end == 2 * i &&
            last_mention[at->result] < from->start) {
            from->merged_into = at->result;
            to->start = (uint32_t)smaller_of(to->start, from->start);
            to->weight += from->weight - 2 * at->frequency;
        }
        operand *reads[READ_OPERANDS];
        list_reads(at, reads);
        for (unsigned j = 0; j < READ_OPERANDS; j++)
            last_mention[*reads[j]] = 2 * i;
        last_mention[at->result] = 2 * i + 1;
    }
    for (struct instruction *at = code->instructions; at < code->instructions + code->count; at++) {
        operand *reads[READ_OPERANDS];
        list_reads(at, reads);
        for (unsigned j = 0; j < READ_OPERANDS; j++)
            *reads[j] = find_merged(code, *reads[j]);
        at->result = find_merged(code, at->result);
        operand source = at->operation < X_MOVE && x86_encodings[at->operation].shape == SHAPE_FMA
                             ? at->c
                             : at->a;
        if (at->result >= FIRST_REGISTER && source >= FIRST_REGISTER) {
            code->registers[at->result].partner = source;
            code->registers[source].partner =
                code->registers[source].end == code->registers[at->result].start - 1
                    ? at->result
                    : code->registers[source].partner;
        }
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
    uint32_t first = value->start / 2, last = value->end / 2;
    value->home = ON_STACK;
    if (first > code->resumable && allocator->barriers[last] > allocator->barriers[first]) {
        value->home = IN_FRAME;
        return;
    }
    register_set vacant = value->is_vector ? VECTOR_REGISTERS : GENERAL_REGISTERS;
    vacant &=
        ~(occupied_during(allocator, value->start, value->end) | (code->resumable ? 1U << RBP : 0));
    /* Each call saves and restores the registers that it may change. */
    float calls = allocator->calls[last] - allocator->calls[first];
    vacant = 2 * calls >= value->weight && calls > 0 ? vacant & CALLEE_SAVED : vacant;
    const struct virtual_register *partner = &code->registers[value->partner];
    vacant = prefer(vacant, calls > 0 ? CALLEE_SAVED : UINT32_MAX);
    if (partner->home == IN_REGISTER && partner->weight < 0)
        vacant = prefer(vacant, 1U << (partner->number + 16 * partner->is_vector));
    vacant = prefer(vacant, ~(register_set)CALLEE_SAVED);
    if (!vacant)
        return;
    value->home = IN_REGISTER;
    value->number = (uint8_t)(__builtin_ctz(vacant) % 16);
    value->weight = -1; /* which marks it as settled */
    occupy(allocator, value->start, value->end, vacant & (0 - vacant));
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
        if (value->end && !value->merged_into && value->home == IN_REGISTER)
            candidates[count++] = (struct candidate){
                value->weight / sqrtf((float)(value->end - value->start + 2)), i};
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
            value->partner = starting[value->start];
            starting[value->start] = i;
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
            value->partner = ending[value->end + 1];
            ending[value->end + 1] = i;
        }
    }
}

void allocate_registers(struct function_code *code) {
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
    find_lifetimes(&allocator);
    merge_moves(code);
    choose_homes(&allocator);
    place_in_memory(&allocator);
    code->frame_size = round_up(code->frame_size, 2 * VECTOR_SIZE);
    if (code->resumable)
        code->instructions[code->resumable].immediate = (int32_t)code->frame_size;
}
