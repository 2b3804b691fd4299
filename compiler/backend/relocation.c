/* The relocations of position-independent code in the small code model, from the ELF supplements
 * for x86-64 and AArch64. Calls go through the stub, since the callee may be any distance away. */
#include "compiler/backend/relocation.h"

#include <elf.h>
#include <string.h>

#if defined(__x86_64__)
const unsigned host_machine = EM_X86_64;
#define JUMP 0xff, 0x25, 2, 0, 0, 0, 0xcc, 0xcc /* jmp *2(%rip) */
#elif defined(__aarch64__)
const unsigned host_machine = EM_AARCH64;
#define JUMP 0x50, 0, 0, 0x58, 0, 0x02, 0x1f, 0xd6 /* ldr x16, .+8; br x16 */
#else
const unsigned host_machine = EM_NONE;
#define JUMP 0
#endif

enum target { SYMBOL, PLT_ENTRY, GOT_ENTRY };
enum formula { ABSOLUTE, RELATIVE, PAGE_RELATIVE, PAGE_OFFSET };

/* The value, less its `shift` low bits, goes into `width` bits that start at bit `position`. */
static const struct rule {
    uint32_t type;
    enum target target;
    enum formula formula;
    unsigned shift, position, width;
} rules[] = {
#ifdef __aarch64__
    {R_AARCH64_ABS64, SYMBOL, ABSOLUTE, 0, 0, 64},
    {R_AARCH64_PREL32, SYMBOL, RELATIVE, 0, 0, 32},
    {R_AARCH64_CALL26, PLT_ENTRY, RELATIVE, 2, 0, 26},
    {R_AARCH64_JUMP26, PLT_ENTRY, RELATIVE, 2, 0, 26},
    {R_AARCH64_CONDBR19, SYMBOL, RELATIVE, 2, 5, 19},
    {R_AARCH64_ADR_PREL_PG_HI21, SYMBOL, PAGE_RELATIVE, 14, 5, 19},
    {R_AARCH64_ADR_GOT_PAGE, GOT_ENTRY, PAGE_RELATIVE, 14, 5, 19},
    {R_AARCH64_LD64_GOT_LO12_NC, GOT_ENTRY, PAGE_OFFSET, 3, 10, 12},
    {R_AARCH64_ADD_ABS_LO12_NC, SYMBOL, PAGE_OFFSET, 0, 10, 12},
    {R_AARCH64_LDST8_ABS_LO12_NC, SYMBOL, PAGE_OFFSET, 0, 10, 12},
    {R_AARCH64_LDST16_ABS_LO12_NC, SYMBOL, PAGE_OFFSET, 1, 10, 12},
    {R_AARCH64_LDST32_ABS_LO12_NC, SYMBOL, PAGE_OFFSET, 2, 10, 12},
    {R_AARCH64_LDST64_ABS_LO12_NC, SYMBOL, PAGE_OFFSET, 3, 10, 12},
    {R_AARCH64_LDST128_ABS_LO12_NC, SYMBOL, PAGE_OFFSET, 4, 10, 12},
#else
    {R_X86_64_64, SYMBOL, ABSOLUTE, 0, 0, 64},
    {R_X86_64_PC32, SYMBOL, RELATIVE, 0, 0, 32},
    {R_X86_64_PLT32, PLT_ENTRY, RELATIVE, 0, 0, 32},
    {R_X86_64_GOTPCREL, GOT_ENTRY, RELATIVE, 0, 0, 32},
    {R_X86_64_GOTPCRELX, GOT_ENTRY, RELATIVE, 0, 0, 32},
    {R_X86_64_REX_GOTPCRELX, GOT_ENTRY, RELATIVE, 0, 0, 32},
#endif
};

/* AArch64's adrp counts in pages of 4 KiB, whatever the system's are. It keeps the count's two low
 * bits apart from the rest. */
enum { PAGE_BITS = 12, PAGE_MASK = (1 << PAGE_BITS) - 1, ADRP_LOW_POSITION = 29 };

struct stub make_stub(uint64_t address) {
    return (struct stub){{JUMP}, address};
}

static void set_bits(char *place, unsigned position, unsigned width, uint64_t value) {
    uint64_t word = 0, mask = UINT64_MAX >> (64 - width) << position;
    size_t size = width > 32 ? sizeof(uint64_t) : sizeof(uint32_t);
    memcpy(&word, place, size);
    word = (word & ~mask) | (value << position & mask);
    memcpy(place, &word, size);
}

static bool apply_rule(const struct rule *rule, char *place, uint64_t value) {
    switch (rule->formula) {
    case ABSOLUTE: break;
    case RELATIVE: value -= (uintptr_t)place; break;
    case PAGE_OFFSET: value &= PAGE_MASK; break;
    case PAGE_RELATIVE:
        value = (value | PAGE_MASK) - ((uintptr_t)place | PAGE_MASK);
        set_bits(place, ADRP_LOW_POSITION, 2, value >> PAGE_BITS);
    }
    set_bits(place, rule->position, rule->width, value >> rule->shift);
    int64_t sign = (int64_t)value >> (rule->shift + rule->width - 1);
    return rule->formula == PAGE_OFFSET || sign == 0 || sign == -1;
}

bool apply_relocation(uint32_t type, char *place, const struct stub *symbol, int64_t addend) {
    const uint64_t targets[] = {[SYMBOL] = symbol->address,
                                [PLT_ENTRY] = (uintptr_t)symbol->jump,
                                [GOT_ENTRY] = (uintptr_t)&symbol->address};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].type == type)
            return apply_rule(&rules[i], place, targets[rules[i].target] + (uint64_t)addend);
    return false;
}
