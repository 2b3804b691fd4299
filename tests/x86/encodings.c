/* Each row of instructions.def is encoded with many operands, and objdump must read back the same
 * mnemonic, registers, address, immediate and operand size. */
#include "compiler/backend/x86/code.h"
#include "tests/check.h"

#include <ctype.h>
#include <sys/mman.h>
#include <unistd.h>

enum { R12 = 12, R13, R14, R15, NO_INDEX = -1, BYTE = 0x55, WORD = 0x12345678 };

static const char *const names[X_MOVE] = {
    "",
#define INSTRUCTION(name, ...) #name,
#include "compiler/backend/x86/instructions.def"
#undef INSTRUCTION
};

/* One instruction, and its text with "%n" for any register numbered n. */
struct sample {
    struct instruction instruction;
    const char *text;
    bool is_found;
};

static struct arena arena;
static struct function_code code = {.arena = &arena};
static struct sample *samples;
static size_t sample_count;

/* Making samples */

struct argument {
    operand operand;
    const char *text;
    struct address address;
    int32_t immediate;
};

static operand new_value(struct virtual_register value) {
    ARENA_PUSH(&arena, code.registers, code.register_count, value);
    return (operand)code.register_count - 1;
}

static struct argument in_register(int number) {
    return (struct argument){new_value((struct virtual_register){.home = IN_REGISTER, number % 16}),
                             .text = arena_format(&arena, "%%%d", number % 16)};
}

static struct argument in_memory(int base, int index, unsigned shift, int32_t displacement) {
    struct text text = {.arena = &arena};
    text_format(&text, "[%%%d", base);
    if (index != NO_INDEX)
        text_format(&text, "+%%%d*%d", index, 1 << shift);
    if (displacement || base % 8 == RBP)
        text_format(&text, "%c0x%x", displacement < 0 ? '-' : '+', (unsigned)abs(displacement));
    text_add(&text, "]");
    return (struct argument){MEMORY, text.data,
                             .address = {in_register(base).operand,
                                         index == NO_INDEX ? NONE : in_register(index).operand,
                                         displacement, (uint8_t)shift}};
}

static struct argument spilled(int32_t offset) {
    return (struct argument){
        new_value((struct virtual_register){.home = ON_STACK, .offset = offset}),
        .text = in_memory(RSP, NO_INDEX, 0, offset).text};
}

static bool is_named(const struct instruction *at, const char *part) {
    return strstr(names[at->operation], part) != NULL;
}

static void add_sample(struct instruction at, const char *order, const char *operands) {
    static const char *const conditions[] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                             "s", "ns", "p", "np", "l", "ge", "le", "g"};
    const struct encoding *encoding = &x86_encodings[at.operation];
    struct text text = {.arena = &arena};
    at.condition = sample_count % COUNT_OF(conditions);
    text_format(&text, "%s%s%s", encoding->mnemonic, order,
                encoding->traits & CONDITIONAL ? conditions[at.condition] : "");
    if (*order || strcmp(encoding->mnemonic, "vcmp") == 0)
        text_add(&text, is_named(&at, "PS") ? "ps" : "pd");
    text_format(&text, " %s", operands);
    if (encoding->traits & (IMMEDIATE_8 | IMMEDIATE_32)) {
        at.immediate = encoding->traits & IMMEDIATE_8 ? BYTE : WORD;
        text_format(&text, ",0x%x", (unsigned)at.immediate);
    }
    ARENA_PUSH(&arena, samples, sample_count, ((struct sample){at, .text = text.data}));
}

/* Joins those that are not NULL. */
static const char *list(const char *first, const char *second, const char *third,
                        const char *fourth) {
    struct text text = {.arena = &arena};
    const char *parts[] = {first, second, third, fourth};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i])
            text_format(&text, "%s%s", text.length ? "," : "", parts[i]);
    return text.data;
}

/* The other operands are registers that differ from `number` and from each other. */
static void add_shape(struct instruction at, int number, struct argument b) {
    struct argument r = in_register(number + 3), a = in_register(number + 6), c = {0};
    enum shape shape = x86_encodings[at.operation].shape;
    if (shape == SHAPE_FMA || is_named(&at, "BLENDV") || is_named(&at, "MASKMOVD_OUT"))
        c = in_register(number + 13);
    at.result = r.operand, at.a = a.operand, at.b = b.operand, at.c = c.operand;
    at.address = b.address, at.immediate = b.immediate;
    switch (shape) {
    case SHAPE_RM:
    case SHAPE_VM: at.a = NONE, add_sample(at, "", list(r.text, b.text, NULL, NULL)); break;
    case SHAPE_RVM:
        add_sample(at, "",
                   is_named(&at, "LX") || is_named(&at, "RX")
                       ? list(r.text, b.text, a.text, NULL)
                       : list(r.text, a.text, b.text, c.text));
        break;
    case SHAPE_MR:
        at.result = b.operand == MEMORY ? NONE : b.operand;
        add_sample(at, "", list(b.text, c.text, a.text, NULL));
        break;
    case SHAPE_FMA:
        at.result = at.c, add_sample(at, "231", list(c.text, a.text, b.text, NULL));
        at.result = at.a;
        if (*b.text == '[')
            add_sample(at, "132", list(a.text, c.text, b.text, NULL));
        else
            add_sample(at, "213", list(a.text, b.text, c.text, NULL));
        break;
    case SHAPE_GATHER:
        at.c = in_register(R15).operand, add_sample(at, "", list(r.text, b.text, "%15", NULL));
        break;
    case SHAPE_TWO: at.result = at.a, add_sample(at, "", list(a.text, b.text, NULL, NULL)); break;
    case SHAPE_IN_PLACE: at.result = at.a, at.b = NONE, add_sample(at, "", a.text); break;
    case SHAPE_RAX_RDX: add_sample(at, "", b.text); break;
    case SHAPE_COMPARE: add_sample(at, "", list(a.text, b.text, NULL, NULL)); break;
    case SHAPE_SET: add_sample(at, "", "%0"); break;
    }
}

static void add_addresses(struct instruction at) {
    static const int bases[] = {RCX, RSP, RBP, R8, R12, R13};
    static const int indices[] = {NO_INDEX, RBX, RBP, R12, R13};
    static const int32_t displacements[] = {0, 127, -128, 128, -129, WORD, 8};
    bool gathers = x86_encodings[at.operation].shape == SHAPE_GATHER;
    for (unsigned i = 0; i < COUNT_OF(bases) * COUNT_OF(indices) * COUNT_OF(displacements); i++) {
        /* The counts have no common factor, so this meets every combination. */
        int base = bases[i % COUNT_OF(bases)], index = indices[i % COUNT_OF(indices)];
        int32_t displacement = displacements[i % COUNT_OF(displacements)];
        if (!gathers)
            add_shape(at, (int)i, in_memory(base, index, i / 2 % 4, displacement));
        else if (i % 14 != i / 14 % 14) /* its index is a vector, and is not its result */
            add_shape(at, (int)(i % 14) + 13, in_memory(base, (int)(i / 14 % 14), 0, displacement));
    }
}

static void add_row(struct instruction at) {
    const struct encoding *encoding = &x86_encodings[at.operation];
    enum shape shape = encoding->shape;
    bool needs_memory = at.operation == X_LEA || is_named(&at, "MASKMOV") || shape == SHAPE_GATHER;
    bool takes_memory = !(encoding->traits & NO_MEMORY) && shape != SHAPE_VM;
    bool is_arithmetic = (shape == SHAPE_TWO || shape == SHAPE_COMPARE) && encoding->map == 0 &&
                         encoding->opcode < 0x40;
    for (int i = 0; i < 16 && !needs_memory; i++) {
        add_shape(at, i, in_register(i));
        if (takes_memory && shape != SHAPE_MR)
            add_shape(at, i, spilled(16 * i));
        if (is_arithmetic)
            add_shape(at, i,
                      (struct argument){IMMEDIATE, arena_format(&arena, "0x%x", 120U + i),
                                        .immediate = 120 + i});
    }
    if (takes_memory && shape <= SHAPE_GATHER)
        add_addresses(at);
}

/* The size in bits that ends a name such as STORE_8, or 0. */
static unsigned size_in_name(const struct instruction *at) {
    const char *end = strrchr(names[at->operation], '_');
    return end ? (unsigned)strtoul(end + 1, NULL, 10) : 0;
}

static bool is_vector(const struct instruction *at) {
    return *x86_encodings[at->operation].mnemonic == 'v';
}

/* Reading them back */

/* Gives the size in bits of the register or memory that a word names, or else 0. */
static unsigned classify(const char *word, int *number) {
    static const char *const first_eight[][8] = {
        {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"},
        {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"},
        {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi"},
        {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi"}};
    static const char *const memory[] = {"BYTE", "WORD", "DWORD", "QWORD", "XMMWORD", "YMMWORD"};
    static const char suffixes[] = "bwd";
    for (unsigned i = 0; i < 32; i++)
        if (strcmp(word, first_eight[i / 8][ *number = (int)i % 8]) == 0)
            return 8U << i / 8;
    *number = -1;
    for (unsigned i = 0; i < COUNT_OF(memory); i++)
        if (strcmp(word, memory[i]) == 0)
            return 8U << i;
    bool is_general = word[0] == 'r' && isdigit(word[1]);
    if (!is_general && strncmp(word + 1, "mm", 2) != 0)
        return 0;
    char *end;
    *number = (int)strtol(word + (is_general ? 1 : 3), &end, 10);
    return is_general ? 8U << (strchr(suffixes, *end) - suffixes) : *word == 'y' ? 256 : 128;
}

/* Puts a line in the form of a sample's text, and gives the sum of its operands' distinct sizes. */
static unsigned normalise(const char *line, char *text) {
    unsigned sizes = 0;
    bool is_in_address = false;
    line += strncmp(line, "rex ", 4) == 0 ? 4 : 0;
    size_t length = strcspn(line, " ");
    text += sprintf(text, "%.*s ", (int)length, line);
    for (line += length; *line != '\n'; line += length) {
        for (length = 1; isalnum(*line) && isalnum(line[length]);)
            length++;
        char word[32] = "";
        memcpy(word, line, smaller_of(length, sizeof word - 1));
        int number;
        unsigned size = classify(word, &number);
        is_in_address = *word == '[' || (is_in_address && *word != ']');
        sizes |= is_in_address ? 0 : size;
        if (number >= 0)
            text += sprintf(text, "%%%d", number);
        else if (!size && *word != ' ' && strcmp(word, "PTR") != 0)
            text = stpcpy(text, word);
    }
    return sizes;
}

static bool has_right_sizes(const struct instruction *at, unsigned sizes) {
    const struct encoding *encoding = &x86_encodings[at->operation];
    unsigned widest = is_vector(at) ? (encoding->traits & WHOLE_REGISTER ? 256 : 128)
                      : at->is_wide || encoding->traits & SETS_W ? 64
                                                                 : 32;
    if (encoding->shape == SHAPE_SET || (encoding->shape == SHAPE_MR && size_in_name(at)))
        return sizes == (size_in_name(at) ? size_in_name(at) : 8);
    return sizes / widest == 1 && (sizes & size_in_name(at)) == size_in_name(at);
}

/* Some shapes add moves, so a sample's text need only be among the lines after its label. */
static void disassemble(const struct assembly *assembly) {
    int file = memfd_create("code", 0);
    CHECK_EQUAL(write(file, assembly->bytes.data, assembly->bytes.length), assembly->bytes.length);
    FILE *listing = popen(arena_format(&arena,
                                       "objdump -D -b binary -m i386:x86-64 -M intel "
                                       "--no-show-raw-insn /dev/fd/%d",
                                       file),
                          "r");
    CHECK(listing != NULL);
    size_t current = 0;
    for (char line[256], text[256], *rest; fgets(line, sizeof line, listing);) {
        unsigned long offset = strtoul(line, &rest, 16);
        if (strncmp(rest, ":\t", 2) != 0 || offset < assembly->labels[0])
            continue;
        for (; current < sample_count && offset >= assembly->labels[current + 1]; current++) {
            if (!samples[current].is_found)
                fprintf(stderr, "%s: expected \"%s\", but the last line was \"%s\"\n",
                        names[samples[current].instruction.operation], samples[current].text, text);
            CHECK(samples[current].is_found);
            CHECK_EQUAL(offset, assembly->labels[current + 1]);
        }
        unsigned sizes = normalise(rest + 2, text);
        if (current < sample_count && strcmp(text, samples[current].text) == 0)
            samples[current].is_found = has_right_sizes(&samples[current].instruction, sizes);
    }
    CHECK_EQUAL(pclose(listing), 0);
    CHECK_EQUAL(current, sample_count);
}

int main(void) {
    while (code.register_count < FIRST_REGISTER)
        new_value((struct virtual_register){0});
    for (unsigned operation = X_NOTHING + 1; operation < X_MOVE; operation++) {
        struct instruction at = {.operation = (uint8_t)operation};
        add_row(at);
        at.is_wide = true;
        if (!is_vector(&at) && !size_in_name(&at) && operation != X_SET)
            add_row(at);
    }
    for (size_t i = 0; i <= sample_count; i++) {
        ARENA_PUSH(&arena, code.instructions, code.count,
                   ((struct instruction){X_LABEL, .immediate = (int32_t)i}));
        if (i < sample_count)
            ARENA_PUSH(&arena, code.instructions, code.count, samples[i].instruction);
    }
    struct assembly assembly = {.bytes.arena = &arena,
                                .labels = arena_array(&arena, sample_count + 2, sizeof(uint32_t))};
    encode_function(&assembly, &code, (uint32_t)sample_count + 1);
    disassemble(&assembly);
    printf("%zu instructions\n", sample_count);
    arena_release(&arena);
    return 0;
}
