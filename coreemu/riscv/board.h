/* One QEMU, as a stand-in for a board: harts that run the firmware, and a doorbell each way. */
#ifndef MANYCL_COREEMU_RISCV_BOARD_H
#define MANYCL_COREEMU_RISCV_BOARD_H

#include "common/basics.h"
#include "coreemu/riscv/protocol.h"

enum { BOARD_MOST_HARTS = 512, BOARD_FOREVER = -1 };

struct board;

/* Returns once every hart has answered, or NULL. Calls must not overlap. */
struct board *board_start(unsigned hart_count, char problem[PROBLEM_SIZE]);
void board_stop(struct board *board);

struct mailbox *board_mailboxes(const struct board *board);

/* Has the harts look at their mailboxes. */
void board_ring(const struct board *board);

/* Waits until a hart has answered, the board has died, or board_interrupt has been called. */
void board_wait(const struct board *board, int milliseconds);
void board_interrupt(const struct board *board);

bool board_is_dead(const struct board *board);

/* Whether a mailbox's `instructions` is a true count. */
bool board_counts_instructions(const struct board *board);

#endif
