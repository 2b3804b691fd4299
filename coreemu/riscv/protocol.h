/* What the host and the firmware agree on: the memory map and the mailboxes. docs/porting.md
 * describes the exchange. This file is also pasted in front of the firmware.
 *
 * Each word has one writer, so the two sides need no atomic operation in common. */
#ifndef MANYCL_COREEMU_RISCV_PROTOCOL_H
#define MANYCL_COREEMU_RISCV_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

/* Kernels can reach the heap and their own stack, and nothing else. */
#define RAM_START 0x80000000U /* harts start here, in the firmware */
#define BOOT_RECORD 0x8000F000U
#define SYSTEM_START 0x80010000U /* mailboxes and stacks */
#define HEAP_START 0x90000000U
#define HEAP_END 0xBF000000U /* QEMU puts its device tree after it */
#define RAM_END 0xC0000000U

#define MAILBOX_SIZE 1024
#define KERNEL_STACK_SIZE (256 << 10)

/* It holds while an array starts. */
struct boot_record {
    uint32_t mailboxes, hart_count;
};

enum order {
    ORDER_RUN,    /* call `entry` on the work-groups */
    ORDER_FETCH,  /* the host has written code from `entry` to `code_end` */
    ORDER_RESUME, /* go on after ANSWER_CALL */
};

enum answer {
    ANSWER_DONE,    /* also to the first order, which no host sends: to start */
    ANSWER_CALL,    /* `cause` is a host function's number, and `address` its request */
    ANSWER_TRAP,    /* `cause` is mcause, and `address` is mtval */
    ANSWER_STOPPED, /* as `stop` asked */
};

struct mailbox {
    /* The host's. It counts `sent` up after writing an order, and may set `stop` at any time. */
    _Atomic uint32_t sent, stop;
    uint32_t order, stack_top;
    uint32_t entry, code_end, launch, pe_context;
    uint64_t first_group, end_group;

    /* The hart's. It copies `sent` to `taken` as it begins, and to `answered` after its answer. */
    _Alignas(64) _Atomic uint32_t taken;
    _Atomic uint32_t answered;
    uint32_t answer, cause, address;
    uint64_t instructions; /* that the last ORDER_RUN took */

    _Alignas(64) char firmware_stack[MAILBOX_SIZE - 128];
};

_Static_assert(sizeof(struct mailbox) == MAILBOX_SIZE, "both sides lay it out alike");

#endif
