/* Appending instructions. */
#include "compiler/backend/x86/select.h"

operand new_registers(struct selector *selector, bool is_vector, unsigned count) {
    struct function_code *code = &selector->code;
    for (unsigned i = 0; i < count; i++)
        ARENA_PUSH(code->arena, code->registers, code->register_count,
                   (struct virtual_register){.is_vector = is_vector});
    return (operand)code->register_count - count;
}

operand vector_constant(struct selector *selector, const void *bytes) {
    struct assembly *assembly = selector->assembly;
    size_t offset =
        dictionary_add(&assembly->pool, assembly->bytes.arena, bytes, VECTOR_SIZE) * VECTOR_SIZE;
    if (offset == assembly->pool_bytes.length)
        text_append(&assembly->pool_bytes, bytes, VECTOR_SIZE);
    operand number = new_registers(selector, true, 1);
    selector->code.registers[number].home = IN_POOL;
    selector->code.registers[number].offset = (int32_t)offset;
    return number;
}

operand constant(struct selector *selector, bool is_vector, uint64_t bits) {
    operand number = vector_constant(selector, (uint64_t[]){bits, bits, bits, bits});
    selector->code.registers[number].is_vector = is_vector;
    return number;
}

operand constant_32(struct selector *selector, uint32_t bits) {
    return constant(selector, true, (uint64_t)bits << 32 | bits);
}

operand lane_numbers(struct selector *selector, uint32_t first, uint32_t step) {
    uint32_t numbers[PACK];
    for (uint32_t i = 0; i < PACK; i++)
        numbers[i] = first + i * step;
    return vector_constant(selector, numbers);
}

uint32_t new_label(struct selector *selector) {
    struct assembly *assembly = selector->assembly;
    ARENA_PUSH(assembly->bytes.arena, assembly->labels, assembly->label_count, 0);
    return (uint32_t)assembly->label_count - 1;
}

operand add(struct selector *selector, struct instruction instruction) {
    struct function_code *code = &selector->code;
    instruction.section = (uint8_t)selector->section;
    instruction.frequency = selector->frequency;
    ARENA_PUSH(code->arena, code->instructions, code->count, instruction);
    return instruction.result;
}

operand vector(struct selector *selector, enum operation operation, operand a, operand b,
               int32_t immediate) {
    return add(selector, (struct instruction){operation, .result = new_registers(selector, true, 1),
                                              a, b, .immediate = immediate});
}

operand general(struct selector *selector, enum operation operation, bool is_wide, operand a,
                operand b) {
    return add(selector, (struct instruction){operation, .is_wide = is_wide,
                                              .result = new_registers(selector, false, 1), a, b});
}

operand general_by(struct selector *selector, enum operation operation, bool is_wide, operand a,
                   int32_t immediate) {
    struct instruction instruction = {operation, .is_wide = is_wide, .a = a,
                                      .immediate = immediate};
    enum shape shape = x86_encodings[operation].shape;
    instruction.a = shape == SHAPE_RM ? NONE : a;
    instruction.b = shape == SHAPE_RM ? a : shape == SHAPE_IN_PLACE ? NONE : IMMEDIATE;
    instruction.result = shape == SHAPE_COMPARE ? NONE : new_registers(selector, false, 1);
    return add(selector, instruction);
}

operand load_vector(struct selector *selector, enum operation operation, operand a,
                    struct address address, int32_t immediate) {
    return add(selector, (struct instruction){operation, .result = new_registers(selector, true, 1),
                                              a, MEMORY, NONE, address, immediate});
}

operand load_general(struct selector *selector, enum operation operation, bool is_wide,
                     struct address address) {
    return add(selector, (struct instruction){operation, .is_wide = is_wide,
                                              .result = new_registers(selector, false, 1), NONE,
                                              MEMORY, .address = address});
}

void store_from(struct selector *selector, enum operation operation, bool is_wide,
                struct address address, operand a, int32_t immediate) {
    add(selector, (struct instruction){operation, .is_wide = is_wide, .a = a, MEMORY, NONE, address,
                                       immediate});
}

void move(struct selector *selector, operand result, operand a) {
    add(selector, (struct instruction){X_MOVE, .result = result, a});
}

void mark(struct selector *selector, enum operation operation, uint32_t label) {
    add(selector, (struct instruction){operation, .immediate = (int32_t)label});
}

void jump_if(struct selector *selector, unsigned condition, uint32_t label) {
    add(selector, (struct instruction){X_JUMP_IF, (uint8_t)condition, .immediate = (int32_t)label});
}

struct detour begin_detour(struct selector *selector, uint32_t label) {
    struct detour detour = {new_label(selector), selector->section, selector->frequency};
    if (selector->section + 1 < SECTION_COUNT)
        selector->section++;
    else
        mark(selector, X_JUMP, detour.end);
    selector->frequency /= 16;
    mark(selector, X_LABEL, label);
    return detour;
}

void end_detour(struct selector *selector, struct detour detour) {
    if (selector->code.instructions[selector->code.count - 1].operation != X_JUMP)
        mark(selector, X_JUMP, detour.end);
    selector->section = detour.section;
    selector->frequency = detour.frequency;
    mark(selector, X_LABEL, detour.end);
}

void call(struct selector *selector, lane_function *function, uint32_t label,
          const operand *arguments, unsigned count) {
    enum { IN_REGISTERS = 6 };
    for (int i = 0; i < (int)count; i++)
        store_from(selector, X_STORE, true,
                   on_stack(i < IN_REGISTERS ? STACK_REGISTER_ARGUMENTS + 8 * i
                                             : STACK_ARGUMENTS + 8 * (i - IN_REGISTERS)),
                   arguments[i], 0);
    add(selector,
        (struct instruction){X_CALL, (uint8_t)count,
                             .b = function ? constant(selector, false, (uintptr_t)function) : NONE,
                             .immediate = (int32_t)label});
}
