/* All that runs on a hart besides kernels. The driver compiles it when an array starts.
 *
 * A hart sleeps until its mailbox has an order, and runs a kernel in user mode, so that the kernel
 * can harm neither the firmware nor the devices. Any way out of a kernel is a trap. The UART is the
 * doorbell in both directions; hart 0 hears it, and interrupts the harts that it is for. */
#ifndef MANYCL_COREEMU_RISCV_PROTOCOL_H
#include "coreemu/riscv/protocol.h"
#endif

/* The devices of QEMU's `virt` board. */
#define WORDS(address) ((volatile uint32_t *)(address))
#define SOFTWARE_INTERRUPTS WORDS(0x2000000)
#define PLIC_PRIORITIES WORDS(0xC000000)
#define PLIC_ENABLE WORDS(0xC002000)
#define PLIC_CLAIM WORDS(0xC200004)
#define UART ((volatile uint8_t *)0x10000000)
enum { UART_DATA = 0, UART_INTERRUPTS = 1, UART_STATUS = 5, UART_HAS_DATA = 1, UART_LINE = 10 };

enum { SOFTWARE_INTERRUPT = 1 << 3, EXTERNAL_INTERRUPT = 1 << 11, FPU_ON = 1 << 13 };
enum { CAUSE_FETCH_FAULT = 1, CAUSE_USER_CALL = 8 };
enum { PMP_READ_WRITE = 3, PMP_EXECUTE = 4, PMP_RANGE = 8 };

/* A kernel returns to here, where nothing can be fetched. */
enum { RETURN_ADDRESS = 0x7FFFFFF0 };

#define READ(csr)                                                                                  \
    __extension__({                                                                                \
        uint32_t value;                                                                            \
        __asm__ volatile("csrr %0, " #csr : "=r"(value));                                          \
        value;                                                                                     \
    })
#define WRITE(csr, value) __asm__ volatile("csrw " #csr ", %0" : : "r"(value) : "memory")
#define FENCE() __asm__ volatile("fence" : : : "memory")
#define QUOTED(text) #text
#define TEXT(macro) QUOTED(macro)

/* mscratch holds the top of the hart's stack, which is the end of its mailbox. The trap entry saves
 * the registers that a C function may change; the firmware uses no floats. */
#define EACH_SAVED(instruction)                                                                    \
    ".set place, 0\n"                                                                              \
    ".irp register, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7\n" instruction  \
    " \\register, place(sp)\n"                                                                     \
    ".set place, place + 4\n"                                                                      \
    ".endr\n"
/* clang-format off */
__asm__(".text\n"
        ".global manycl_entry\n"
        "manycl_entry:\n"
        "  csrr a0, mhartid\n"
        "  li t0, " TEXT(BOOT_RECORD) "\n"
        "  lw sp, 0(t0)\n"
        "  lw a1, 4(t0)\n"
        "  addi t0, a0, 1\n"
        "  li t1, " TEXT(MAILBOX_SIZE) "\n"
        "  mul t0, t0, t1\n"
        "  add sp, sp, t0\n"
        "  csrw mscratch, sp\n"
        "  la t0, trap\n"
        "  csrw mtvec, t0\n"
        "  tail boot\n"
        ".balign 4\n"
        "trap:\n"
        "  csrrw sp, mscratch, sp\n"
        "  addi sp, sp, -64\n" EACH_SAVED("sw")
        "  addi a2, sp, 64 - " TEXT(MAILBOX_SIZE) "\n"
        "  call handle_trap\n" EACH_SAVED("lw")
        "  addi sp, sp, 64\n"
        "  csrrw sp, mscratch, sp\n"
        "  mret\n"
        "serve_afresh:\n"
        "  addi sp, a0, " TEXT(MAILBOX_SIZE) "\n"
        "  csrw mscratch, sp\n"
        "  tail serve\n"
        "enter_kernel:\n"
        "  mv sp, a6\n"
        "  mv ra, a7\n"
        "  mret\n");
/* clang-format on */

_Noreturn void serve_afresh(struct mailbox *box);
_Noreturn void enter_kernel(uint32_t launch, uint32_t pe_context, uint64_t first_group,
                            uint64_t end_group, uint32_t stack_top, uint32_t return_address);
_Noreturn void boot(uint32_t hart, uint32_t hart_count);
_Noreturn void serve(struct mailbox *box);
void handle_trap(uint32_t a0, uint32_t a1, struct mailbox *box);

/* Only hart 0 has it. The bottom of the stack is the one place that is the hart's alone. */
static uint32_t *hart_count_of(struct mailbox *box) {
    return (uint32_t *)box->firmware_stack;
}

static void pass_doorbell_on(struct mailbox *boxes) {
    uint32_t line = *PLIC_CLAIM;
    while (UART[UART_STATUS] & UART_HAS_DATA)
        (void)UART[UART_DATA];
    *PLIC_CLAIM = line;
    FENCE();
    for (uint32_t hart = 1; hart < *hart_count_of(boxes); hart++) {
        const struct mailbox *box = &boxes[hart];
        if (box->sent != box->taken || (box->stop && box->sent != box->answered))
            SOFTWARE_INTERRUPTS[hart] = 1;
    }
}

/* The mailbox is read after this, so no order is missed. */
static void clear_interrupts(struct mailbox *box) {
    uint32_t pending = READ(mip);
    if (pending & SOFTWARE_INTERRUPT)
        SOFTWARE_INTERRUPTS[READ(mhartid)] = 0;
    if (pending & EXTERNAL_INTERRUPT)
        pass_doorbell_on(box);
    FENCE();
}

static void await_order(struct mailbox *box) {
    for (clear_interrupts(box); box->sent == box->taken; clear_interrupts(box))
        __asm__ volatile("wfi");
    box->taken = box->sent;
}

static void send_answer(struct mailbox *box, enum answer answer, uint32_t cause, uint32_t address) {
    box->answer = answer;
    box->cause = cause;
    box->address = address;
    box->answered = box->taken;
    FENCE();
    UART[UART_DATA] = 0;
}

static uint64_t count_instructions(void) {
    uint32_t high, low;
    do {
        high = READ(minstreth);
        low = READ(minstret);
    } while (high != READ(minstreth));
    return (uint64_t)high << 32 | low;
}

/* QEMU drops its translation of code only when a hart writes there. */
static void fetch_code(const struct mailbox *box) {
    for (volatile uint32_t *word = WORDS(box->entry); word < WORDS(box->code_end); word++)
        *word = *word;
}

static _Noreturn void run_kernel(struct mailbox *box) {
    WRITE(mepc, box->entry);
    WRITE(mstatus, FPU_ON);
    __asm__ volatile(".insn i MISC_MEM, 1, x0, x0, 0"); /* fence.i, which -march leaves out */
    box->instructions = count_instructions();
    enter_kernel(box->launch, box->pe_context, box->first_group, box->end_group, box->stack_top,
                 RETURN_ADDRESS);
}

void serve(struct mailbox *box) {
    for (;;) {
        await_order(box);
        if (box->order == ORDER_FETCH)
            fetch_code(box);
        else if (!box->stop)
            run_kernel(box);
        send_answer(box, box->stop ? ANSWER_STOPPED : ANSWER_DONE, 0, 0);
    }
}

static _Noreturn void leave_kernel(struct mailbox *box, enum answer answer) {
    box->instructions = count_instructions() - box->instructions;
    send_answer(box, answer, READ(mcause), READ(mtval));
    serve_afresh(box);
}

void handle_trap(uint32_t a0, uint32_t a1, struct mailbox *box) {
    int32_t cause = (int32_t)READ(mcause);
    if (cause == CAUSE_USER_CALL) {
        send_answer(box, ANSWER_CALL, a0, a1);
        await_order(box);
        WRITE(mepc, READ(mepc) + 4);
    } else if (cause < 0) {
        clear_interrupts(box);
    } else {
        bool has_returned = cause == CAUSE_FETCH_FAULT && READ(mepc) == RETURN_ADDRESS;
        leave_kernel(box, has_returned ? ANSWER_DONE : ANSWER_TRAP);
    }
    if (box->stop)
        leave_kernel(box, ANSWER_STOPPED);
}

static void protect_memory(const struct mailbox *box) {
    WRITE(pmpaddr0, (box->stack_top - KERNEL_STACK_SIZE) >> 2);
    WRITE(pmpaddr1, box->stack_top >> 2);
    WRITE(pmpaddr2, HEAP_START >> 2);
    WRITE(pmpaddr3, HEAP_END >> 2);
    WRITE(pmpcfg0, (PMP_RANGE | PMP_READ_WRITE) << 8 | (PMP_RANGE | PMP_READ_WRITE | PMP_EXECUTE)
                                                           << 24);
}

void boot(uint32_t hart, uint32_t hart_count) {
    struct mailbox *box = (struct mailbox *)READ(mscratch) - 1;
    protect_memory(box);
    if (hart == 0) {
        *hart_count_of(box) = hart_count;
        PLIC_PRIORITIES[UART_LINE] = 1;
        *PLIC_ENABLE = 1 << UART_LINE;
        UART[UART_INTERRUPTS] = UART_HAS_DATA;
    }
    WRITE(mie, SOFTWARE_INTERRUPT | EXTERNAL_INTERRUPT);
    box->taken = box->sent;
    send_answer(box, ANSWER_DONE, 0, 0);
    serve(box);
}
