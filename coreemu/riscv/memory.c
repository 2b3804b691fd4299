#include "coreemu/riscv/memory.h"

#include "common/fork.h"
#include "coreemu/riscv/protocol.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { RAM_SIZE = RAM_END - RAM_START };

static struct lock lock;
static struct ram ram;

static bool map_file(char *window, int file, int flags) {
    return mmap(window + RAM_START, RAM_SIZE, PROT_READ | PROT_WRITE, MAP_FIXED | flags, file, 0) !=
           MAP_FAILED;
}

/* The child would otherwise write to its parent's buffers. */
static void leave_parent(void) {
    if (!ram.window || ram.is_copy)
        return;
    ram.is_copy = true;
    ram.heap.advice = ram.system.advice = MADV_DONTNEED;
    map_file(ram.window, ram.file, MAP_PRIVATE | MAP_NORESERVE);
}

GUARD_AGAINST_FORK(lock, RANK_LEAF, leave_parent)

/* Growing a file past the process's limit would raise SIGXFSZ. */
static bool may_grow_file(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur >= RAM_SIZE;
}

static void create_ram(void) {
    int file = may_grow_file() ? memfd_create("manycl-ram", MFD_CLOEXEC) : -1;
    char *window = file >= 0 && ftruncate(file, RAM_SIZE) == 0 ? window_reserve() : NULL;
    if (window && map_file(window, file, MAP_SHARED))
        ram = (struct ram){file,
                           window,
                           {window, {HEAP_START, HEAP_END}, .advice = MADV_REMOVE},
                           .system = {window, {SYSTEM_START, HEAP_START}, .advice = MADV_REMOVE}};
    else
        close(file);
}

struct ram *riscv_ram(void) {
    lock_acquire(&lock);
    if (!ram.window)
        create_ram();
    struct ram *result = ram.window ? &ram : NULL;
    lock_release(&lock);
    return result;
}
