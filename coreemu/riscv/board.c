/* QEMU's standard input and output are pipes, and are the board's UART. It has no other device, and
 * no monitor. A thread of ours waits for it, and it ends if that thread does. */
#include "coreemu/riscv/board.h"

#include "common/log.h"
#include "common/process/process.h"
#include "common/thread.h"
#include "coreemu/riscv/memory.h"
#include "coreemu/riscv/toolchain.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
enum { BOOT_SECONDS = 120, POLL_MILLISECONDS = 100 };

struct board {
    unsigned hart_count;
    struct mailbox *mailboxes; /* after the stacks, in one block */
    /* The host keeps both ends of each, so a write never raises SIGPIPE. */
    int to_harts[2], from_harts[2];
    int messages;
    char path[PATH_MAX], arguments[512];
    struct program_run qemu;
    pthread_t keeper;
    bool has_keeper;
    atomic_bool is_in_use, is_dead;
};

static size_t stacks_size(const struct board *board) {
    return (size_t)board->hart_count * KERNEL_STACK_SIZE;
}

static size_t block_size(const struct board *board) {
    return stacks_size(board) + (size_t)board->hart_count * MAILBOX_SIZE;
}

/* One unread byte is enough, and QEMU is slow to take each. */
static void ring(const int pipe[2]) {
    int unread = 0;
    if (ioctl(pipe[READ_END], FIONREAD, &unread) != 0 || unread == 0)
        write_all(pipe[WRITE_END], "", 1);
}

void board_ring(const struct board *board) {
    ring(board->to_harts);
}

void board_interrupt(const struct board *board) {
    ring(board->from_harts);
}

void board_wait(const struct board *board, int milliseconds) {
    char rings[4096];
    struct pollfd bell = {board->from_harts[READ_END], POLLIN, 0};
    if (poll(&bell, 1, milliseconds) > 0)
        while (read(bell.fd, rings, sizeof rings) == sizeof rings)
            continue;
}

bool board_is_dead(const struct board *board) {
    return board->is_dead;
}

struct mailbox *board_mailboxes(const struct board *board) {
    return board->mailboxes;
}

/* With several harts, QEMU's count would be of them all, and they could not run in parallel. */
bool board_counts_instructions(const struct board *board) {
    return board->hart_count == 1;
}

static void *keep_qemu(void *argument) {
    struct board *board = argument;
    thread_adopt("manycl-qemu");
    run_program(&board->qemu);
    if (board->is_in_use)
        log_fault("QEMU has ended, so the device can run no more kernels");
    board->is_dead = true;
    board_interrupt(board);
    return NULL;
}

/* The first order, to start, counts as sent. */
static bool prepare_memory(struct board *board, struct ram *ram) {
    char *block = window_allocate(&ram->system, block_size(board), WINDOW_PAGE_SIZE);
    if (!block)
        return false;
    board->mailboxes = (struct mailbox *)(block + stacks_size(board));
    for (unsigned i = 0; i < board->hart_count; i++)
        board->mailboxes[i] = (struct mailbox){
            .sent = 1, .stack_top = window_address(block) + (i + 1) * KERNEL_STACK_SIZE};
    *(struct boot_record *)(ram->window + BOOT_RECORD) =
        (struct boot_record){window_address(board->mailboxes), board->hart_count};
    return true;
}

static bool start_qemu(struct board *board, const struct ram *ram) {
    board->messages = memfd_create("manycl-messages", MFD_CLOEXEC);
    if (board->messages < 0 || pipe2(board->to_harts, O_CLOEXEC | O_NONBLOCK) != 0 ||
        pipe2(board->from_harts, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    snprintf(board->arguments, sizeof board->arguments,
             "-M virt,memory-backend=ram -cpu rv32,d=false -smp %u -bios none%s "
             "-object memory-backend-file,id=ram,size=%u,share=on,mem-path=/proc/self/fd/%d "
             "-nodefaults -no-user-config -display none "
             "-chardev stdio,id=bell,signal=off -serial chardev:bell",
             board->hart_count, board_counts_instructions(board) ? " -icount shift=0" : "",
             RAM_END - RAM_START, PROCESS_RESULT);
    board->qemu = (struct program_run){
        board->path,
        board->arguments,
        {board->to_harts[READ_END], board->from_harts[WRITE_END], board->messages, ram->file},
        .is_tied = true};
    board->has_keeper = thread_start(&board->keeper, keep_qemu, board);
    return board->has_keeper;
}

static bool await_harts(const struct board *board, char problem[PROBLEM_SIZE]) {
    uint64_t deadline = time_now() + (uint64_t)BOOT_SECONDS * 1000 * MILLISECOND;
    unsigned ready = 0;
    while (ready < board->hart_count && !board->is_dead && time_now() < deadline) {
        if (board->mailboxes[ready].answered)
            ready++;
        else
            board_wait(board, POLL_MILLISECONDS);
    }
    if (ready == board->hart_count)
        return true;
    struct bytes text = read_whole_file(board->messages);
    const char *cause = text.size ? text.data : "no message";
    snprintf(problem, PROBLEM_SIZE, "QEMU did not start the harts: %.*s",
             (int)smaller_of(strcspn(cause, "\n"), 160), cause);
    free(text.data);
    return false;
}

static bool boot(struct board *board, char problem[PROBLEM_SIZE]) {
    snprintf(problem, PROBLEM_SIZE, "it has %u PEs, and QEMU runs at most %d harts",
             board->hart_count, BOARD_MOST_HARTS);
    if (board->hart_count > BOARD_MOST_HARTS ||
        !find_tool("qemu-system-riscv32", "qemu-system-misc", board->path, sizeof board->path,
                   problem))
        return false;
    struct ram *ram = riscv_ram();
    if (!ram || ram->is_copy) {
        snprintf(problem, PROBLEM_SIZE, "%s",
                 ram ? "the harts' memory belongs to the process that this one was forked from"
                     : "the process has no room for the harts' memory");
        return false;
    }
    if (!load_firmware(problem))
        return false;
    snprintf(problem, PROBLEM_SIZE, "no memory, descriptors or threads for %u harts",
             board->hart_count);
    return prepare_memory(board, ram) && start_qemu(board, ram) && await_harts(board, problem);
}

struct board *board_start(unsigned hart_count, char problem[PROBLEM_SIZE]) {
    struct board *board = malloc(sizeof *board);
    if (!board)
        return NULL;
    *board = (struct board){hart_count, .to_harts = {-1, -1}, .from_harts = {-1, -1}, -1};
    board->is_in_use = boot(board, problem);
    if (board->is_in_use)
        return board;
    board_stop(board);
    return NULL;
}

/* QEMU dies a moment after its go-between. Until its end of the pipe closes, harts may still write
 * to their memory. */
static void end_qemu(struct board *board) {
    while (!board->is_dead) {
        pid_t process = board->qemu.go_between;
        if (process > 0)
            kill(process, SIGKILL);
        board_wait(board, POLL_MILLISECONDS);
    }
    thread_join(board->keeper);
    close(board->from_harts[WRITE_END]);
    board->from_harts[WRITE_END] = -1;
    poll(&(struct pollfd){.fd = board->from_harts[READ_END]}, 1, 10 * POLL_MILLISECONDS);
}

void board_stop(struct board *board) {
    board->is_in_use = false;
    bool is_parents = board->mailboxes && riscv_ram()->is_copy;
    if (board->has_keeper && !is_parents)
        end_qemu(board);
    if (board->mailboxes)
        window_free(&riscv_ram()->system, (char *)board->mailboxes - stacks_size(board),
                    block_size(board));
    for (int end = READ_END; end <= WRITE_END; end++) {
        close(board->to_harts[end]);
        close(board->from_harts[end]);
    }
    close(board->messages);
    free(board);
}
