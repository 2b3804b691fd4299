/* Turns allocated instructions into bytes. An operand that is in memory where the processor wants a
 * register goes through a scratch register: rax and rdx, or ymm14 and ymm15. */
#include "compiler/backend/x86/code.h"

#include <string.h>

const struct encoding x86_encodings[X_MOVE] = {
    {0},
#define INSTRUCTION(name, mnemonic, shape, prefix, map, opcode, digit, traits)                     \
    {mnemonic, SHAPE_##shape, prefix, map, opcode, digit, traits},
#include "compiler/backend/x86/instructions.def"
#undef INSTRUCTION
};

enum { NO_INDEX = -1, POOL_BASE = -1, FIRST_VECTOR_SCRATCH = 14, SECOND_VECTOR_SCRATCH };

/* A real register, or memory. */
struct place {
    bool is_memory;
    int number, index; /* the first is the base, in memory */
    unsigned shift;
    int32_t displacement;
};

/* What one instruction is made of. */
struct fields {
    struct encoding encoding;
    bool is_wide;
    int reg, vvvv;
    struct place rm;
    int32_t immediate;
};

struct encoder {
    struct assembly *assembly;
    const struct function_code *code;
};

static struct place in_register(int number) {
    return (struct place){.number = number, .index = NO_INDEX};
}

static struct place in_memory(int base, int32_t displacement) {
    return (struct place){true, base, NO_INDEX, 0, displacement};
}

static bool is_register(struct place place, int number) {
    return !place.is_memory && place.number == number;
}

/* Bytes */

static uint8_t *put_number(uint8_t *at, int32_t value, size_t size) {
    return mempcpy(at, &value, size);
}

static uint8_t *put_opcode(uint8_t *at, const struct fields *fields) {
    const struct encoding *encoding = &fields->encoding;
    unsigned w = fields->is_wide || encoding->traits & SETS_W, r = fields->reg >> 3;
    unsigned x = fields->rm.index >= 8, b = fields->rm.number >= 8;
    if (encoding->traits & VEX) {
        unsigned prefix = encoding->prefix == 0x66   ? 1
                          : encoding->prefix == 0xf3 ? 2
                          : encoding->prefix         ? 3
                                                     : 0;
        unsigned last = (~(unsigned)fields->vvvv & 15) << 3 |
                        (encoding->traits & WHOLE_REGISTER ? 4 : 0) | prefix;
        bool is_short = !w && !x && !b && encoding->map == 1;
        *at++ = is_short ? 0xc5 : 0xc4;
        if (!is_short)
            *at++ = (uint8_t)((~(r << 2 | x << 1 | b) & 7) << 5 | encoding->map);
        *at++ = (uint8_t)((is_short ? !r : w) << 7 | last);
    } else {
        if (encoding->prefix)
            *at++ = encoding->prefix;
        if (w || r || x || b || encoding->traits & BYTE_REGISTER)
            *at++ = (uint8_t)(0x40 | w << 3 | r << 2 | x << 1 | b);
        if (encoding->map)
            *at++ = 0x0f;
    }
    *at++ = encoding->opcode;
    return at;
}

static uint8_t *put_operands(uint8_t *at, int reg, struct place rm) {
    enum { USES_SIB = 4, RELATIVE = 5 };
    unsigned field = (unsigned)(reg & 7) << 3, base = rm.number & 7;
    if (!rm.is_memory) {
        *at++ = (uint8_t)(0xc0 | field | base);
        return at;
    }
    if (rm.number == POOL_BASE) {
        *at++ = (uint8_t)(field | RELATIVE);
        return put_number(at, 0, 4);
    }
    size_t size = rm.displacement != (int8_t)rm.displacement ? 4 : rm.displacement || base == RBP;
    bool has_sib = rm.index != NO_INDEX || base == RSP;
    *at++ = (uint8_t)(smaller_of(size, 2) << 6 | field | (has_sib ? USES_SIB : base));
    if (has_sib)
        *at++ = (uint8_t)(rm.shift << 6 |
                          (unsigned)(rm.index == NO_INDEX ? RSP : rm.index & 7) << 3 | base);
    return put_number(at, rm.displacement, size);
}

static void refer(struct assembly *assembly, size_t bytes_after, uint32_t target, bool is_in_pool) {
    uint32_t end = (uint32_t)assembly->bytes.length;
    struct reference reference = {end - (uint32_t)bytes_after - 4, end, target, is_in_pool};
    ARENA_PUSH(assembly->bytes.arena, assembly->references, assembly->reference_count, reference);
}

static void put(const struct encoder *encoder, struct fields fields) {
    uint8_t bytes[16];
    unsigned traits = fields.encoding.traits;
    size_t immediate_size = traits & IMMEDIATE_32 ? 4 : (traits & IMMEDIATE_8) != 0;
    uint8_t *end = put_operands(put_opcode(bytes, &fields), fields.reg, fields.rm);
    end = put_number(end, fields.immediate, immediate_size);
    text_append(&encoder->assembly->bytes, (char *)bytes, (size_t)(end - bytes));
    if (fields.rm.is_memory && fields.rm.number == POOL_BASE)
        refer(encoder->assembly, immediate_size, (uint32_t)fields.rm.displacement, true);
}

static void put_plain(const struct encoder *encoder, enum operation operation, bool is_wide,
                      int reg, struct place rm) {
    put(encoder, (struct fields){x86_encodings[operation], is_wide, reg, .rm = rm});
}

/* An opcode that ends in the distance to a label. */
static void put_relative(const struct encoder *encoder, const char *opcode, int32_t label) {
    text_add(&encoder->assembly->bytes, opcode);
    text_append(&encoder->assembly->bytes, "\0\0\0", 4);
    refer(encoder->assembly, 0, (uint32_t)label, false);
}

/* Operands */

static const struct virtual_register *value_of(const struct encoder *encoder, operand value) {
    return &encoder->code->registers[value];
}

static struct place place_of(const struct encoder *encoder, operand number) {
    static const int bases[] = {[ON_STACK] = RSP, [IN_FRAME] = RBP, [IN_POOL] = POOL_BASE};
    const struct virtual_register *value = value_of(encoder, number);
    return value->home == IN_REGISTER ? in_register(value->number)
                                      : in_memory(bases[value->home], value->offset);
}

static void load(const struct encoder *encoder, bool is_vector, int number, struct place from) {
    if (!is_register(from, number))
        put_plain(encoder, is_vector ? X_VLOAD : X_MOV, !is_vector, number, from);
}

static void store(const struct encoder *encoder, bool is_vector, struct place to, int number) {
    if (!is_register(to, number))
        put_plain(encoder, is_vector ? X_VSTORE : X_STORE, !is_vector, number, to);
}

static int scratch_for(const struct encoder *encoder, operand value, bool is_second) {
    if (value_of(encoder, value)->is_vector)
        return is_second ? SECOND_VECTOR_SCRATCH : FIRST_VECTOR_SCRATCH;
    return is_second ? RDX : RAX;
}

/* The register that the value is in, or is now loaded into. */
static int fetch(const struct encoder *encoder, operand value, bool is_second) {
    struct place place = place_of(encoder, value);
    if (!place.is_memory)
        return place.number;
    load(encoder, value_of(encoder, value)->is_vector, scratch_for(encoder, value, is_second),
         place);
    return scratch_for(encoder, value, is_second);
}

/* The register to compute a result in. */
static int target_of(const struct encoder *encoder, operand result) {
    struct place place = place_of(encoder, result);
    return place.is_memory ? scratch_for(encoder, result, false) : place.number;
}

static void deliver(const struct encoder *encoder, operand result, int number) {
    store(encoder, value_of(encoder, result)->is_vector, place_of(encoder, result), number);
}

/* It leaves the first scratch registers free. */
static struct place resolve_b(const struct encoder *encoder, const struct instruction *at) {
    if (at->b != MEMORY)
        return place_of(encoder, at->b);
    struct place place =
        in_memory(fetch(encoder, at->address.base, true), at->address.displacement);
    if (!at->address.index)
        return place;
    place.index = fetch(encoder, at->address.index, place.number != RDX);
    place.shift = at->address.shift;
    if (place.index != RAX)
        return place;
    put_plain(encoder, X_LEA, true, RDX, place);
    return in_memory(RDX, 0);
}

/* Shapes */

static struct fields fields_of(const struct instruction *at) {
    struct fields fields = {x86_encodings[at->operation], at->is_wide, .immediate = at->immediate};
    fields.encoding.opcode += fields.encoding.traits & CONDITIONAL ? at->condition : 0;
    return fields;
}

/* RM, RVM and VM. */
static void encode_direct(const struct encoder *encoder, const struct instruction *at) {
    struct fields fields = fields_of(at);
    bool is_vm = fields.encoding.shape == SHAPE_VM;
    int target = target_of(encoder, at->result);
    fields.rm = fields.encoding.traits & NO_MEMORY || is_vm
                    ? in_register(fetch(encoder, at->b, true))
                    : resolve_b(encoder, at);
    fields.reg = is_vm ? fields.encoding.digit : target;
    fields.vvvv = is_vm ? target : at->a ? fetch(encoder, at->a, false) : 0;
    if (at->c) {
        fields.encoding.traits |= IMMEDIATE_8;
        fields.immediate = fetch(encoder, at->c, true) << 4;
    }
    put(encoder, fields);
    deliver(encoder, at->result, target);
}

static void encode_outward(const struct encoder *encoder, const struct instruction *at) {
    struct fields fields = fields_of(at);
    fields.rm = at->result ? in_register(target_of(encoder, at->result)) : resolve_b(encoder, at);
    fields.reg = fetch(encoder, at->a, false);
    fields.vvvv = at->c ? fetch(encoder, at->c, true) : 0;
    put(encoder, fields);
    if (at->result)
        deliver(encoder, at->result, fields.rm.number);
}

/* The result overwrites one of the operands, and the opcode says which. */
static void encode_fma(const struct encoder *encoder, const struct instruction *at) {
    enum { ORDER_132 = 0, ORDER_213 = 0x10, ORDER_231 = 0x20 };
    struct fields fields = fields_of(at);
    struct place c = place_of(encoder, at->c), b = resolve_b(encoder, at);
    fields.reg = target_of(encoder, at->result);
    bool overwrites_a = is_register(place_of(encoder, at->a), fields.reg);
    if (!is_register(c, fields.reg) && (overwrites_a || is_register(b, fields.reg))) {
        struct place other = overwrites_a ? b : place_of(encoder, at->a);
        fields.encoding.opcode += other.is_memory ? ORDER_132 : ORDER_213;
        fields.vvvv = other.is_memory ? fetch(encoder, at->c, true) : other.number;
        fields.rm = other.is_memory ? other : c;
    } else {
        load(encoder, true, fields.reg, c);
        fields.encoding.opcode += ORDER_231;
        fields.vvvv = fetch(encoder, at->a, true);
        fields.rm = b;
    }
    put(encoder, fields);
    deliver(encoder, at->result, fields.reg);
}

/* It needs three different registers and destroys its mask. An index in memory borrows ymm0. */
static void encode_gather(const struct encoder *encoder, const struct instruction *at) {
    struct fields fields = fields_of(at);
    struct place index = place_of(encoder, at->address.index);
    struct place borrowed = in_memory(RSP, STACK_SAVED_VECTORS);
    fields.vvvv = SECOND_VECTOR_SCRATCH;
    fields.reg = target_of(encoder, at->result);
    fields.reg = index.is_memory || index.number == fields.reg ? FIRST_VECTOR_SCRATCH : fields.reg;
    fields.rm = in_memory(fetch(encoder, at->address.base, true), at->address.displacement);
    fields.rm.index = index.is_memory ? 0 : index.number;
    load(encoder, true, fields.vvvv, place_of(encoder, at->c));
    if (index.is_memory) {
        store(encoder, true, borrowed, 0);
        load(encoder, true, 0, index);
    }
    put(encoder, (struct fields){x86_encodings[X_VPXOR], false, fields.reg, fields.reg,
                                 .rm = in_register(fields.reg)});
    put(encoder, fields);
    if (index.is_memory)
        load(encoder, true, 0, borrowed);
    deliver(encoder, at->result, fields.reg);
}

/* `first` op b. Arithmetic with an immediate has an opcode of its own, and uses the digit. */
static void put_arithmetic(const struct encoder *encoder, const struct instruction *at, int first,
                           struct place b) {
    struct fields fields = fields_of(at);
    fields.reg = first;
    fields.rm = b;
    if (at->b == IMMEDIATE || at->b == NONE) {
        fields.reg = fields.encoding.digit;
        fields.rm = in_register(first);
    }
    if (at->b == IMMEDIATE) {
        bool is_small = at->immediate == (int8_t)at->immediate;
        fields.encoding.opcode = is_small ? 0x83 : 0x81;
        fields.encoding.traits = is_small ? IMMEDIATE_8 : IMMEDIATE_32;
    }
    put(encoder, fields);
}

/* TWO and IN_PLACE. */
static void encode_in_place(const struct encoder *encoder, const struct instruction *at) {
    struct place a = place_of(encoder, at->a), b = place_of(encoder, at->b);
    int target = target_of(encoder, at->result);
    if (at->operation == X_ADD && at->b == IMMEDIATE && !a.is_memory && a.number != target) {
        put_plain(encoder, X_LEA, at->is_wide, target, in_memory(a.number, at->immediate));
    } else {
        if (at->b >= STACK_POINTER && is_register(b, target) && !is_register(a, target))
            target = RAX;
        load(encoder, false, target, a);
        put_arithmetic(encoder, at, target, b);
    }
    deliver(encoder, at->result, target);
}

static void encode_in_rax_and_rdx(const struct encoder *encoder, const struct instruction *at) {
    load(encoder, false, RAX, place_of(encoder, at->a));
    if (at->operation == X_DIV)
        put_plain(encoder, X_XOR, false, RDX, in_register(RDX));
    if (at->operation == X_IDIV) /* cqo or cdq */
        text_add(&encoder->assembly->bytes, at->is_wide ? "\x48\x99" : "\x99");
    put_plain(encoder, at->operation, at->is_wide, x86_encodings[at->operation].digit,
              place_of(encoder, at->b));
    deliver(encoder, at->result, at->operation == X_DIV || at->operation == X_IDIV ? RAX : RDX);
}

static void encode_set(const struct encoder *encoder, const struct instruction *at) {
    struct fields fields = fields_of(at);
    fields.rm = in_register(RAX);
    put(encoder, fields);
    put_plain(encoder, X_MOVZX_8, false, target_of(encoder, at->result), fields.rm);
    deliver(encoder, at->result, target_of(encoder, at->result));
}

/* An operand that commutes goes where it costs least: from memory as b, or in place as a. */
static struct instruction commuted(const struct encoder *encoder, struct instruction at) {
    const struct encoding *encoding = &x86_encodings[at.operation];
    if (at.b < FIRST_REGISTER || !(encoding->traits & COMMUTES || encoding->shape == SHAPE_FMA))
        return at;
    bool swaps = encoding->shape == SHAPE_TWO
                     ? is_register(place_of(encoder, at.b), target_of(encoder, at.result))
                     : place_of(encoder, at.a).is_memory;
    operand a = at.a;
    at.a = swaps ? at.b : a;
    at.b = swaps ? a : at.b;
    return at;
}

static void encode_operation(const struct encoder *encoder, struct instruction at) {
    switch (x86_encodings[at.operation].shape) {
    case SHAPE_MR: encode_outward(encoder, &at); break;
    case SHAPE_FMA: encode_fma(encoder, &at); break;
    case SHAPE_GATHER: encode_gather(encoder, &at); break;
    case SHAPE_TWO:
    case SHAPE_IN_PLACE: encode_in_place(encoder, &at); break;
    case SHAPE_RAX_RDX: encode_in_rax_and_rdx(encoder, &at); break;
    case SHAPE_COMPARE:
        put_arithmetic(encoder, &at, fetch(encoder, at.a, false), place_of(encoder, at.b));
        break;
    case SHAPE_SET: encode_set(encoder, &at); break;
    default: encode_direct(encoder, &at);
    }
}

/* Calls and control */

static void save_or_restore(const struct encoder *encoder, register_set set, bool saves) {
    for (; set; set &= set - 1) {
        int number = __builtin_ctz(set) % 16;
        bool is_vector = __builtin_ctz(set) >= 16;
        struct place place = in_memory(RSP, is_vector ? STACK_SAVED_VECTORS + number * VECTOR_SIZE
                                                      : STACK_SAVED_GENERAL + number * 8);
        if (saves)
            store(encoder, is_vector, place, number);
        else
            load(encoder, is_vector, number, place);
    }
}

/* Code without AVX runs slowly while the upper halves of the registers are in use. */
static void clear_upper_halves(const struct encoder *encoder) {
    text_add(&encoder->assembly->bytes, "\xc5\xf8\x77");
}

static void encode_call(const struct encoder *encoder, const struct instruction *at) {
    static const struct encoding indirect = {.opcode = 0xff, .digit = 2};
    static const int arguments[] = {RDI, RSI, RDX, RCX, R8, R9};
    register_set live = encoder->code->occupied[2 * (at - encoder->code->instructions)] &
                        ~(register_set)CALLEE_SAVED;
    save_or_restore(encoder, live, true);
    for (int i = 0; i < (int)smaller_of(at->condition, COUNT_OF(arguments)); i++)
        load(encoder, false, arguments[i], in_memory(RSP, STACK_REGISTER_ARGUMENTS + 8 * i));
    clear_upper_halves(encoder);
    if (at->b)
        put(encoder,
            (struct fields){indirect, .reg = indirect.digit, .rm = place_of(encoder, at->b)});
    else
        put_relative(encoder, "\xe8", at->immediate);
    store(encoder, false, in_memory(RSP, STACK_RESULT), RAX);
    save_or_restore(encoder, live, false);
}

static void encode_move(const struct encoder *encoder, const struct instruction *at) {
    struct place to = place_of(encoder, at->result);
    if (!to.is_memory)
        load(encoder, value_of(encoder, at->result)->is_vector, to.number,
             place_of(encoder, at->a));
    else if (at->result != at->a)
        deliver(encoder, at->result, fetch(encoder, at->a, false));
}

static void encode(const struct encoder *encoder, const struct instruction *at) {
    static const struct encoding indirect_jump = {.opcode = 0xff, .digit = 4};
    struct assembly *assembly = encoder->assembly;
    switch (at->operation) {
    case X_NOTHING:
    case X_DECLARE:
    case X_BARRIER: break;
    case X_MOVE: encode_move(encoder, at); break;
    case X_LABEL: assembly->labels[at->immediate] = (uint32_t)assembly->bytes.length; break;
    case X_JUMP: put_relative(encoder, "\xe9", at->immediate); break;
    case X_JUMP_IF:
        put_relative(encoder, (char[]){0x0f, (char)(0x80 + at->condition), 0}, at->immediate);
        break;
    case X_SET_RESUME:
        put_relative(encoder, "\x48\x8d\x05", at->immediate); /* lea rax */
        store(encoder, false, in_memory(RBP, 0), RAX);
        break;
    case X_CALL: encode_call(encoder, at); break;
    case X_RESUME:
        put(encoder,
            (struct fields){indirect_jump, .reg = indirect_jump.digit, .rm = in_memory(RBP, 0)});
        break;
    default: encode_operation(encoder, commuted(encoder, *at));
    }
}

static void begin_function(const struct encoder *encoder) {
    load(encoder, false, RAX, in_register(RSP));
    struct instruction adjust = {X_SUB, .is_wide = true, .b = IMMEDIATE,
                                 .immediate = (int32_t)encoder->code->stack_size};
    put_arithmetic(encoder, &adjust, RSP, in_register(0));
    adjust.operation = X_AND;
    adjust.immediate = -2 * VECTOR_SIZE;
    put_arithmetic(encoder, &adjust, RSP, in_register(0));
    store(encoder, false, in_memory(RSP, STACK_CALLER), RAX);
    store(encoder, false, in_memory(RSP, STACK_LAUNCH), RDI);
    store(encoder, false, in_memory(RSP, STACK_PE), RSI);
    save_or_restore(encoder, encoder->code->used & CALLEE_SAVED, true);
}

static void end_function(const struct encoder *encoder) {
    save_or_restore(encoder, encoder->code->used & CALLEE_SAVED, false);
    load(encoder, false, RSP, in_memory(RSP, STACK_CALLER));
    clear_upper_halves(encoder);
    text_add(&encoder->assembly->bytes, "\xc3");
}

void encode_function(struct assembly *assembly, const struct function_code *code, uint32_t label) {
    struct encoder encoder = {assembly, code};
    assembly->labels[label] = (uint32_t)assembly->bytes.length;
    begin_function(&encoder);
    for (unsigned section = 0; section < SECTION_COUNT; section++) {
        for (size_t i = 0; i < code->count; i++)
            if (code->instructions[i].section == section)
                encode(&encoder, &code->instructions[i]);
        if (section == 0)
            end_function(&encoder);
    }
}

void finish_assembly(struct assembly *assembly) {
    while (assembly->bytes.length % VECTOR_SIZE)
        text_add(&assembly->bytes, "\xcc");
    uint32_t pool = (uint32_t)assembly->bytes.length;
    text_append(&assembly->bytes, assembly->pool_bytes.data, assembly->pool_bytes.length);
    for (size_t i = 0; i < assembly->reference_count; i++) {
        const struct reference *reference = &assembly->references[i];
        uint32_t target =
            reference->is_in_pool ? pool + reference->target : assembly->labels[reference->target];
        put_number((uint8_t *)assembly->bytes.data + reference->at,
                   (int32_t)(target - reference->end), 4);
    }
}
